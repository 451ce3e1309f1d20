// targets: dxil
// flags: -T ps_6_0
// flags: -T ps_6_0 -Gis
// dxil: fadd half
// dxil-not: half %1), !dx.precise
float main(min16float angle : ANGLE) : SV_Target {
    precise min16float wave = sin(angle) + angle;
    return wave;
}
