template <typename T> struct Pool {
    template <uint N> struct Block { T items[N]; };
    typename Pool<T>::Block<2> own;
};
template <typename T> struct User {
    typename Pool<T>::template Block<2> marked;
    typename Pool<uint>::Block<2> known;
    typename Pool<T>::Block<2> unmarked; // error: write 'template' before 'Block'
};

[numthreads(1, 1, 1)]
void main() { User<float> user; }
