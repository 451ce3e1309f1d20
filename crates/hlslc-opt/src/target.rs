//! What the optimiser asks of a back end, and what it hands over.
//!
//! When [`Target::lower`] sees an instruction, and when a back end walks the result:
//!
//! - Calls are inlined, except those of `[noinline]` functions and of functions without a definition.
//! - Operations that are "source only", `Precise`, `NonUniform` and those that the target does not keep are gone.
//! - No phi, select or variable holds a resource: every use names its `Handle` or `HeapHandle`, or a parameter or
//!   load in a function that is not inlined.
//! - Arrays and structs are not values, and loads and stores move one scalar, vector, matrix or object. The exceptions
//!   are the operands and results of calls and inline SPIR-V; and, unless lanes are split, a store of a constant
//!   aggregate to a variable, a `static` or `groupshared`.
//! - The first operand of `Evaluate*` and `AttributeAtVertex` is the place of a scalar or vector in an input.
//! - Elementwise operations and phis are never on matrices.
//!
//! If lanes are split, also:
//!
//! - Elementwise operations and phis are on scalars. Vectors and matrices are `Compose`d of scalars, or are results of
//!   loads and other operations, from which `Extract` takes them at constant indices.
//! - Variables, statics, tables and `groupshared` are scalars or flat arrays of scalars, unless an operation or call
//!   takes their place (a ray payload, a mesh payload). The globals that were split stay in the module, unused.

use hlslc_ir::{Builder, Op, Value};
use hlslc_lang::{Operation, Type};

pub trait Target {
    /// Whether the target computes on scalars only.
    fn splits_lanes(&self) -> bool;

    /// Whether the target has its own form of an operation that the optimiser could expand into others.
    /// `operands` are the types of the operands.
    fn keeps(&self, operation: Operation, operands: &[Type]) -> bool;

    /// Builds the target's form of an instruction, or gives nothing to keep it.
    ///
    /// This sees every instruction but markers, terminators, phis, `Compose` and `Extract`, with operands that are
    /// already lowered. What it builds is simplified and numbered, but not expanded, split or shown to it again. Give
    /// [`Value::NONE`] for an instruction without a result.
    fn lower(&mut self, builder: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        _ = (builder, op, ty, operands);
        None
    }
}
