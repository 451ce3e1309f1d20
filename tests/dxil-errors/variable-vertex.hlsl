// targets: dxil
// flags: -T ps_6_1
float main(nointerpolation float height : HEIGHT, uint corner : CORNER) : SV_Target {
    return GetAttributeAtVertex(height, corner); // error: a constant from 0 to 2
}
