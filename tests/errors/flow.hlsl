float sign_of(float x) {
    if (x > 0) return 1;
} // error: control can reach the end of 'sign_of'

float endless() {
    while (true) { return 1; }
}

uint depth(uint n) { // error: recursive functions are not allowed
    return n ? depth(n - 1) : 0;
}

[numthreads(1, 1, 1)]
void main() {
    depth(3);
}
