// Each target has the order that DXC has for it. Operators and constructors go from left to right on both.
RWStructuredBuffer<uint> Out : register(u0);

static uint drawn;
uint draw() { return ++drawn; }
uint digits(uint tens, uint ones) { return 10 * tens + ones; }

struct Hundreds {
    uint count;
    uint with(uint tens, uint ones) { return 100 * count + digits(tens, ones); }
};
Hundreds hundreds() { return (Hundreds)draw(); }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = digits(draw(), draw());
    drawn = 0;
    Out[1] = hundreds().with(draw(), draw());
    drawn = 0;
    Out[2] = mad(draw(), 10, draw());
    drawn = 0;
    Out[3] = draw() * 10 + draw();
    drawn = 0;
    Out[4] = dot(uint2(draw(), draw()), uint2(10, 1));
}
