// targets: dxil
// flags: -T as_6_5
struct Task {};
groupshared Task Shared;

[numthreads(1, 1, 1)]
void main() {
    DispatchMesh(2, 1, 1, Shared); // error: at least 4 bytes
}
