RWStructuredBuffer<uint> Out : register(u0);

template <bool Holds, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { using type = T; };

template <typename T> typename enable_if<sizeof(T) == 4, uint>::type size(T) { return 1; }
template <typename T> typename enable_if<(sizeof(T) > 4), uint>::type size(T) { return 2; }

template <typename T, typename = void> struct has_id { static const bool value = false; };
template <typename T> struct has_id<T, typename enable_if<T::id != 0>::type> { static const bool value = true; };
struct Tagged { static const uint id = 3; };

[numthreads(1, 1, 1)]
void main() {
    Out[0] = size(1.0f) * 10 + size(uint2(1, 2)); // expect: 12
    Out[1] = has_id<Tagged>::value * 10 + has_id<float>::value; // expect: 10
}
