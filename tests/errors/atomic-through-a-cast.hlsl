RWBuffer<float> Depths;

[numthreads(1, 1, 1)]
void main() { InterlockedMax((uint)Depths[0], 1); } // error: needs a groupshared variable or a writable resource
