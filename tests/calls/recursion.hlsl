RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

uint odd(uint n);
uint even(uint n) { return n ? odd(n - 1) : 1; } // error: recursive
uint odd(uint n) { return n ? even(n - 1) : 0; }

[numthreads(1, 1, 1)]
void main() { Out[0] = even(In[0]); }
