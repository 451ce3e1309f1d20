float Supplied;
StructuredBuffer<uint> Table;
struct Pair { int a, b; };

[numthreads(1, 1, 1)]
void main() {
    const int fixed = 1;
    float3 v = 0;
    float items[2];
    Pair pair = {1}; // error: 'Pair' takes 2 value(s), but 1 are given
    fixed = 2; // error: it is a constant
    Supplied = 2; // error: supplied by the application
    Table[0] = 1; // error: the resource is read-only
    v.xx = 1; // error: names a component twice
    v.w = 1; // error: not a valid swizzle of 'float3'
    float4 wide = v; // error: cannot convert from 'float3' to 'float4'
    v = v > 0 ? v : 0; // error: use 'select'
    bool3 both = v && v; // error: use 'and'
    if (v) {} // error: use 'any' or 'all'
    v = v << 1; // error: '<<' does not apply to 'float3'
    items[-1] = 0; // error: out of bounds
}
