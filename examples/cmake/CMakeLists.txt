# cmake -G Ninja -S examples/cmake -B target/cmake -DHLSLC_EXECUTABLE=$PWD/target/release/hlslc
# cmake --build target/cmake
cmake_minimum_required(VERSION 3.20)
project(shaders LANGUAGES NONE)

include(../../cmake/Hlslc.cmake)

hlslc_add_shader(shaders SOURCE ../shaders/lit.hlsl PROFILE ps_6_6 DEFINES FOG=1 OUTPUT lit.dxil)
hlslc_add_shader(shaders SOURCE ../shaders/lit.hlsl PROFILE vs_6_6 ENTRY transform SPIRV OUTPUT transform.spv)
hlslc_add_shader(shaders SOURCE ../shaders/blur.hlsl PROFILE cs_6_6 OUTPUT blur.dxil)
