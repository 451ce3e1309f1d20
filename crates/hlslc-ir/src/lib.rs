//! The structured SSA form of hlslc.
//!
//! A [`Module`] holds what is declared, and a [`Body`] for each function. A body is a flat array of instructions in
//! program order; markers open and close the regions of [`Op::If`], [`Op::Switch`], [`Op::Loop`] and [`Op::Scope`].
//!
//! - A value is visible from its instruction to the end of the arm that holds it. It leaves a region only through the
//!   phis after the region's [`Op::End`]. What a loop's body defines is not visible in its continuing part.
//! - Every arm ends with exactly one terminator, and nothing follows that.
//! - A phi has one operand for each jump to its marker, in program order. A phi with one operand is a mere alias.
//! - Removed instructions are [`Op::Nop`], and can stand anywhere, also among phis.
//!
//! All code is made by the [`Builder`], which simplifies as it builds.

mod body;
mod builder;
mod constants;
mod module;
mod op;
mod place;
mod print;
mod verify;

pub use body::*;
pub use builder::*;
pub use constants::*;
pub use module::*;
pub use op::*;
pub use place::*;
pub use print::print;
pub use verify::verify;

/// A short list of values.
pub type Values = smallvec::SmallVec<[Value; 8]>;
