// Instructions keep their lines, and the calls at which they were inlined.
// flags: -T ps_6_0 -Zi
// targets: dxil
// dxil: inlinedAt: !
// dxil: ; line:11 col:12  ; Sin(value)
// dxil: ; line:15 col:23  ; Cos(value)
// dxil: !DISubprogram(scope:
// dxil: name: "wave"
// dxil: distinct !DILocation(line: 15, column: 12,
float wave(float x) {
    return sin(x);
}

float main(float x : X) : SV_Target {
    return wave(x) + (cos(x));
}
