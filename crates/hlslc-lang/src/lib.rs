//! The words that all stages of hlslc share: types, declarations, operations and constant arithmetic.

pub mod constant;
mod declaration;
mod entry;
pub mod intrinsic;
pub mod layout;
mod object;
mod operation;
mod profile;
mod resource;
mod scalar;
mod types;

pub use constant::Constant;
pub use declaration::*;
pub use entry::*;
pub use object::*;
pub use operation::*;
pub use profile::*;
pub use resource::*;
pub use scalar::*;
pub use types::*;
