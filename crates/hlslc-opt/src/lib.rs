//! The optimiser of hlslc.
