//! The SPIR-V back end of hlslc.
