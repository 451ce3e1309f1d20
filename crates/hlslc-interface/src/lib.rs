//! Bindings, signatures and root signatures for hlslc.
