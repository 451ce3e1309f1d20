//! The HLSL parser of hlslc.
