RWStructuredBuffer<uint> Out : register(u0);

namespace paint {
    enum Flags { Wet = 1, Thick = Wet << 1, Matt };
    enum class Hue : uint { Red = 5, Green };
    namespace mix {
        uint weigh(Flags flags) { return 10 * flags; }
    }
    uint code(Hue hue) {
        switch (hue) {
        case Hue::Red: return 1;
        case Hue::Green: return 2;
        }
    }
}

enum Mask { None, All = 0xffffffff };

using paint::Hue;
typedef paint::Flags Flags;

[numthreads(1, 1, 1)]
void main() {
    using namespace paint::mix;
    Out[0] = weigh(paint::Wet | paint::Thick); // expect: 30
    Out[1] = (uint)Hue::Green + Flags::Matt; // expect: 9
    Out[2] = code(Hue::Green); // expect: 2
    Out[3] = asuint((float)All); // expect: 4294967296.0
    struct Layer { Mask mask; } layer = { All };
    Out[5] = (float)layer.mask > 0;
    Out[4] = All > 0; // expect: 0 1
}
