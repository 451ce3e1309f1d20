int pair()[] { // error: incomplete
    int both[2] = { 1, 2 };
    return both;
}

[numthreads(1, 1, 1)]
void main() {}
