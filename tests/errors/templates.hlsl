template <typename T> T first(T value) {
    return value.x.missing; // error: not a valid swizzle of 'float'
}
template <int N> struct Checked {
    static_assert(N > 0, "needs a size"); // error: static_assert failed: "needs a size"
};
template <typename T> T unused(T value) { return value.anything; }

[numthreads(1, 1, 1)]
void main() {
    first(1.0f);
    Checked<0> checked;
    Checked<float> wrong; // error: template argument 1 of 'Checked' must be a number
}
