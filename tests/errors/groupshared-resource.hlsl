RWBuffer<float> Out;
groupshared RWBuffer<float> chosen;

[numthreads(1, 1, 1)]
void main() {
    chosen = Out; // error: a resource cannot be 'groupshared'
    chosen[0] = 1;
}
