//! Source text, locations, interned names and diagnostics for hlslc.
