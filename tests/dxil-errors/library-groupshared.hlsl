// The limit is for the whole library.
// targets: dxil
// flags: -T lib_6_3
groupshared uint First[8192];
groupshared uint Second[8192]; // error: a library's 'groupshared' memory

export uint first(uint i) { return First[i]++; }
export uint second(uint i) { return Second[i]++; }
