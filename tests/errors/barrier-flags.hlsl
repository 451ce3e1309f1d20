// flags: -T vs_6_8
// targets: dxil
void wait() {
    Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC); // error: names a thread group in a stage that has none
}

void main() {
    wait();
}
