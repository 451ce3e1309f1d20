// targets: spirv
#include <vk/spirv.h> // error: bundled headers are not supported
