//! Source text, locations, interned names and diagnostics for hlslc.

mod diagnostic;
mod files;
mod location;
mod name;
mod predefined;
mod sources;
mod warning;

pub use diagnostic::{Diagnostic, Diagnostics, Note, Severity};
pub use files::{Disk, FileSystem, MemoryFiles, SourceText};
pub use location::Location;
pub use name::{Name, Names};
pub use sources::{FileId, MacroUse, Position, Sources};
pub use warning::{WarningChange, WarningLevel, WarningPolicy};
