// input: 3
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Polynomial {
    uint2 terms;
    Polynomial operator+(Polynomial other) {
        Polynomial sum = {terms + other.terms};
        return sum;
    }
    bool operator<(Polynomial other) { return terms.y < other.terms.y; }
    uint operator[](uint index) { return terms[index]; }
    uint operator()(uint x) { return terms.x + terms.y * x; }
};

[numthreads(1, 1, 1)]
void main() {
    Polynomial a = {1, In[0]}, b = {4, 5};
    Out[0] = (a + b)[1]; // expect: 8
    Out[1] = a(10); // expect: 31
    Out[2] = a < b; // expect: 1
}
