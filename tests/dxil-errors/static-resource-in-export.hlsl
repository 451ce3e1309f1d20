// flags: -T lib_6_6
// targets: dxil
Buffer<float> Weights;
static const Buffer<float> fixed = Weights;
static Buffer<float> current = Weights; // error: make it 'static const'

export float weight(uint index) { return fixed[index] + current[index]; }
