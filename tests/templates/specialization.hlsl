// input: 9
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> struct Lanes { static const uint count = 1; };
template <typename T, int N> struct Lanes<vector<T, N>> { static const uint count = N; };
template <typename T> static const uint lanes = Lanes<T>::count;

template <int N> struct Pick { typedef uint x; };
template <> struct Pick<1> { static const uint x = 20; };

template <typename T, uint Size = 2> struct Stack {
    T items[Size];
    T top();
    template <typename U> U as() { return (U)top(); }
};
template <typename T, uint Size> T Stack<T, Size>::top() { return items[Size - 1]; }
template <typename T> using Triple = Stack<T, 3>;

[numthreads(1, 1, 1)]
void main() {
    uint v = In[0];
    Out[0] = Factorial<5>::value; // expect: 120
    Out[1] = lanes<float3> * 10 + lanes<bool>; // expect: 31
    // The same tokens are a cast or a subtraction, as the specialisation decides.
    Out[2] = (Pick<0>::x)-v; // expect: -9
    Out[3] = (Pick<1>::x)-v; // expect: 11
    Triple<float> stack = {1, 2, v + 0.5};
    Out[4] = stack.as<uint>(); // expect: 9
}
