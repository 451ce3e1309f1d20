// input: 4
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Shape {
    uint sides;
    static const uint Most = 8;
    static uint twice(uint value) { return 2 * value; }
    uint corners() { return sides; }
    void grow();
};

void Shape::grow() { sides = min(sides + 1, Most); }

struct Solid : Shape {
    uint layers;
    uint corners() { return layers * Shape::corners(); }
};

uint sidesOf(Shape shape) { return shape.sides; }

[numthreads(1, 1, 1)]
void main() {
    Solid solid = {In[0], 2};
    solid.grow();
    Out[0] = solid.corners(); // expect: 10
    Out[1] = solid.Shape::corners(); // expect: 5
    Out[2] = sidesOf(solid) + Shape::twice(solid.Most); // expect: 21
    ((Shape)solid).sides = 3;
    Out[3] = solid.corners(); // expect: 6
}
