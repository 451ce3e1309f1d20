// targets: spirv
// expect: 12 123 12 12 12
#include "argument-order.hlsli"
