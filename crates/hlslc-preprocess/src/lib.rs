//! The HLSL preprocessor of hlslc.
