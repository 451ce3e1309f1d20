RWBuffer<float> Out;
groupshared RWBuffer<float> chosen; // error: a resource cannot be 'groupshared'

[numthreads(1, 1, 1)]
void main() {
    chosen = Out;
    chosen[0] = 1;
}
