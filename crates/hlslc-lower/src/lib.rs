//! Lowers the typed tree of hlslc to its IR.
