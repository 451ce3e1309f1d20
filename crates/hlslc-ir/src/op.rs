//! The kinds of instruction.

use hlslc_lang::{Effect, Operation};

use crate::{FunctionId, GlobalId, RegionId, ResourceId};

/// What an instruction does. The type of an instruction that gives a place is that of what is stored there.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Op {
    Nop,
    /// A parameter that is passed by value.
    Parameter(u32),

    /// The place of a parameter that is passed by reference.
    Reference(u32),
    /// The place of a local variable, whose contents are undefined each time that this runs.
    Variable,
    Global(GlobalId),
    /// `place, index`: a field, element, row or component. The index is a 32-bit integer, and constant for a field.
    Access,
    /// `handle`: the contents of a constant buffer or texture buffer. `pointer`: what a `vk::BufferPointer` points to.
    Contents,
    /// `handle, index`: an element of a structured buffer, or one of a node's records.
    Element,
    /// `handle, offset`: data in a raw buffer.
    Bytes {
        row_major: bool,
    },
    /// `address, alignment`: data at a 64-bit address.
    Address {
        row_major: bool,
    },
    /// `handle, coordinate, sample or nothing`: a texel, only as the target of an atomic operation.
    Texel,
    /// `place`.
    Load,
    /// `place, value`.
    Store,

    /// One operand for each field, element, row or component. This and `Extract` also stand for swizzles and inserts.
    Compose,
    /// `value, index`. After optimisation an index that is not constant is left only on vectors.
    Extract,

    /// `index, is non-uniform`: a resource of a range, by its index in the flattened array. The second operand is a
    /// constant `bool`. Before optimisation the type can be an array, which starts at `index`.
    Handle(ResourceId),
    /// `index, is non-uniform`: an element of a descriptor heap.
    HeapHandle {
        is_sampler: bool,
        globally_coherent: bool,
    },

    Do(Operation),
    /// An instruction that a back end made for itself.
    Target(TargetOp),
    /// One operand for each parameter.
    Call(FunctionId),
    /// `value`: the same value, all of whose computation is precise. Gone after optimisation.
    Precise,
    Phi,

    /// `condition`. Its arms end with an `Exit` from it, unless they jump further.
    If(RegionId),
    Else(RegionId),
    /// `selector`. Its cases follow at once. One of them is the default, and none falls through.
    Switch(RegionId),
    /// The operands are the constants that choose this case.
    Case {
        region: RegionId,
        is_default: bool,
    },
    /// Followed by phis of two operands: the first value, and the one at `Repeat`.
    Loop(RegionId),
    /// Followed by the phis of the loop's `Continue`s. No jump leaves the continuing part. Every loop has one.
    Continuing(RegionId),
    /// A region that runs once and can be left from any depth.
    Scope(RegionId),
    /// Followed by the phis of the region's `Exit`s, or by `Unreachable` if it has none.
    End(RegionId),

    Exit(RegionId),
    Continue(RegionId),
    /// Ends the continuing part and goes back to the top of the loop.
    Repeat(RegionId),
    /// `value`, if the function has a result. Only as the last instruction of a body.
    Return,
    Unreachable,
}

/// What `code` and `detail` mean is up to the back end. Results can be vectors, to be taken apart by `Extract`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TargetOp {
    pub code: u16,
    pub detail: u16,
    pub effect: Effect,
}

impl Op {
    pub const fn is_terminator(self) -> bool {
        matches!(self, Op::Exit(_) | Op::Continue(_) | Op::Repeat(_) | Op::Return | Op::Unreachable)
    }

    pub const fn is_place(self) -> bool {
        matches!(
            self,
            Op::Reference(_)
                | Op::Variable
                | Op::Global(_)
                | Op::Access
                | Op::Contents
                | Op::Element
                | Op::Bytes { .. }
                | Op::Address { .. }
                | Op::Texel
        )
    }

    /// The region that a marker or jump belongs to.
    #[inline]
    pub const fn region(self) -> Option<RegionId> {
        match self {
            Op::If(region)
            | Op::Else(region)
            | Op::Switch(region)
            | Op::Case { region, .. }
            | Op::Loop(region)
            | Op::Continuing(region)
            | Op::Scope(region)
            | Op::End(region)
            | Op::Exit(region)
            | Op::Continue(region)
            | Op::Repeat(region) => Some(region),
            _ => None,
        }
    }

    pub const fn opens_region(self) -> bool {
        matches!(self, Op::If(_) | Op::Switch(_) | Op::Loop(_) | Op::Scope(_))
    }

    /// The effect as far as the kind alone tells it: a load from constant memory is `Read` here.
    #[inline]
    pub const fn effect(self) -> Effect {
        match self {
            Op::Do(operation) => operation.effect(),
            Op::Target(target) => target.effect,
            Op::Load => Effect::Read,
            Op::Store | Op::Call(_) | Op::Return => Effect::Write,
            Op::HeapHandle { .. } => Effect::Fetch,
            _ => Effect::Pure,
        }
    }
}
