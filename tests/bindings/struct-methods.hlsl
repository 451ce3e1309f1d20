// Methods reach the resources in a global struct: nested, in an array, through a base and in a copy.
// targets: dxil
// dxil: ; Board.Halves.0.Squares texture u32 buf T0 t0 1
// dxil: ; Board.Halves.1.Squares texture u32 buf T1 t1 1
// dxil: Board.Scored.Score UAV
struct Half {
    Buffer<uint> Squares;
    uint at(uint index) { return Squares[index]; }
};
struct Scored {
    RWBuffer<uint> Score;
    void note(uint points) { Score[0] = points; }
};
struct Game : Scored {
    Half Halves[2];
};
Game Board;

uint far_corner(Game game) { return game.Halves[1].at(31); }

[numthreads(1, 1, 1)]
void main() { Board.note(Board.Halves[0].at(0) + far_corner(Board)); }
