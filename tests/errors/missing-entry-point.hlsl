// error: did you mean 'mian'?
[numthreads(1, 1, 1)]
void mian() {}
