// The validator's order for more than 16 rows that share names and registers.
// targets: dxil
// flags: -T ps_6_0
// dxil: ; T 19 zw 9 NONE float
struct Pair { float2 a, b; };
struct Five { Pair a, b, c, d, e; };

float2 main(Five first : T0, Five second : T10) : SV_Target { return first.a.a + second.e.b; }
