//! The types, constants and operations that all stages of hlslc share.
