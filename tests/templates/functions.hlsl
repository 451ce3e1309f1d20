// input: 3
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

template <typename T> T twice(T value);
template <typename T, int N> T total(vector<T, N> lanes) { return dot(lanes, 1) + N * 100; }
template <typename T, uint N> T last(T items[N]) { return items[N - 1]; }
template <typename T> uint kind(T) { return 1; }
template <typename T> uint kind(vector<T, 2>) { return 2; }
template <> uint kind<bool>(bool) { return 3; }
uint kind(int) { return 4; }
template <uint By = 5> uint times(uint value) { return value * By; }

uint early(uint value) { return twice(value); }
template <typename T> T twice(T value) { return value + value; }

[numthreads(1, 1, 1)]
void main() {
    uint items[] = {1, 2, In[0]};
    Out[0] = early(In[0]); // expect: 6
    Out[1] = total(uint3(1, 2, In[0])); // expect: 306
    Out[2] = last(items); // expect: 3
    Out[3] = kind(1.0f) * 1000 + kind(int2(1, 1)) * 100 + kind(true) * 10 + kind(1); // expect: 1234
    Out[4] = times(In[0]) + times<2>(In[0]); // expect: 21
}
