// Modifiers that are also ordinary names, and variables that hide types.
// input: 2
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Light { uint sample, point; };

[numthreads(1, 1, 1)]
void main() {
    uint line = In[0], center = 3, payload = 4, indices = 5;
    Light Light = {line, center};
    Out[0] = (Light).sample * (payload) - indices + Light.point; // expect: 6
    if (uint left = line - 2) {
        Out[1] = left;
    } else {
        Out[1] = left + 1; // expect: 1
    }
}
