//! The structured SSA form of hlslc.
