// targets: spirv
[numthreads(65536, 65536, 1)] void main() {} // error: 'numthreads' must make from 1 to
