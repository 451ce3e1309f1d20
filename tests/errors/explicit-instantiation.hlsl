template <typename T> struct Holder {
    enum T::Kind kind; // error: 'Kind' is not an enum
};
struct Good { enum Kind { One }; };
struct Bad { struct Kind {}; };
template struct Holder<Good>;
template struct Holder<Bad>;

[WaveSize(16)] // error: given again with other values
[WaveSize(8)]
[numthreads(1, 1, 1)]
void main() {}
