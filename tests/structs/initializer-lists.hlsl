// Braces mean nothing: the values are flattened, and fill the variable in order.
// input: 6
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Record {
    uint id;
    float2 place;
    uint tags[2];
};

[numthreads(1, 1, 1)]
void main() {
    uint3 three = uint3(In[0], 7, 8);
    Record record = {three, {9}, 10};
    uint flat[] = {record, record.id};
    Out[0] = asuint(record.place.y); // expect: 8.0
    Out[1] = flat[4] + flat[5]; // expect: 16
    uint2x2 square = {three, 1};
    Out[2] = square._m10 * 10 + square._12; // expect: 87
    Out[3] = ((Record)In[0]).tags[1]; // expect: 6
}
