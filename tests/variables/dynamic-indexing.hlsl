// input: 1 2
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);

struct Particle { uint2 at; uint history[3]; bool alive; };
static const uint2 Table[3] = { uint2(1, 2), uint2(3, 4), uint2(5, 6) };

[numthreads(1, 1, 1)]
void main() {
    uint one = In[0], two = In[1];
    Particle particles[3] = (Particle[3])0;
    particles[one].history[two] = 7;
    particles[two].at[one] = 5;
    particles[two].alive = true;
    Particle copy = particles[one];
    Out[0] = copy.history[2] + particles[2].at.y * 10 + particles[2].alive * 100 + particles[0].at.y; // expect: 157
    Out[1] = Table[two][one]; // expect: 6

    uint3x3 grid = uint3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);
    grid[one][two] = 0;
    grid[two] += 10;
    Out[2] = grid._m12 + grid[two][one] + grid[one].x; // expect: 22
}
