Texture2D Image;
SamplerComparisonState Shadow;
void set(out int value) { value = 1; }
void pick(int, float) {}
void pick(float, int) {}

[numthreads(1, 1, 1)]
void main() {
    int local;
    set(1); // error: no matching function for call to 'set(literal int)'
    pick(local, local); // error: is ambiguous
    Image.Sample(Shadow, 0.5); // error: no matching function for call to 'Sample(SamplerComparisonState, literal float)'
    InterlockedAdd(local, 1); // error: works only on 'groupshared' variables
}
