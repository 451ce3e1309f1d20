//! The DXIL back end of hlslc.
