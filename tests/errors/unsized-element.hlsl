StructuredBuffer<int[]> Rows; // error: incomplete

[numthreads(1, 1, 1)]
void main() {}
