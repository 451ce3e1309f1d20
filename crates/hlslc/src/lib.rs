//! A fast HLSL compiler for Direct3D 12 and Vulkan.
