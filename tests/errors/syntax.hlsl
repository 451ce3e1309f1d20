// After each fault, checking goes on with the next statement or declaration.
void first(float* pointer); // error: HLSL has no pointers
struct Pair { int a = 1; int b; }; // error: a field cannot have an initialiser

[numthreads(1, 1, 1)]
void main() {
    int a = (1 + ; // error: expected an expression, found ';'
    int b = 1 2; // error: expected ';'
    break; // error: allowed only in a loop or a 'switch'
    switch (1) { case 1: case 1: break; } // error: already has this label
    float c = 1.0q; // error: '1.0q' is not a valid number
}
