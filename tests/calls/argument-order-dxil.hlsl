// targets: dxil
// expect: 21 132 21 12 12
#include "argument-order.hlsli"
