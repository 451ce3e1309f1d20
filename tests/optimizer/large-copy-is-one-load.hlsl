// input: 0 0 0 0 11 0 0 0 1
// dxil-not: alloca
RWStructuredBuffer<uint> Out : register(u0);

struct Frame { uint4 rows[200]; };
cbuffer Constants : register(b2) { Frame frame; };

Frame getFrame() { return frame; }
uint pick(Frame copy, uint index) { return copy.rows[index].x; }

[numthreads(1, 1, 1)]
void main() {
    Frame local = getFrame();
    Out[0] = pick(local, local.rows[2].x); // expect: 11
}
