// A parameter's qualifier does not change how the input that is passed to it is interpolated.
// targets: dxil
// flags: -T ps_6_1
float corner(nointerpolation float value) {
    return GetAttributeAtVertex(value, 2); // error: 'nointerpolation'
}

float main(float value : VALUE) : SV_Target { return corner(value); }
