// targets: spirv
// flags: -T ps_6_1
float corner(nointerpolation float value) { return GetAttributeAtVertex(value, 2); }
float twice(nointerpolation float value) { return 2 * corner(value); }

float main(float smooth : A, nointerpolation float flat : B, nointerpolation bool flag : C) : SV_Target {
    float sum = twice(flat);
    sum += twice(smooth); // error: must be a 'nointerpolation' input
    return sum + GetAttributeAtVertex(flag, 1); // error: cannot read a 'bool'
}
