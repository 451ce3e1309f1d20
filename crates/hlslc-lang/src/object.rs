//! The built-in types that are neither numbers nor resources.

use crate::Type;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Object {
    /// `InputPatch` or `OutputPatch`. After checking it acts as an array.
    Patch {
        is_output: bool,
        element: Type,
        length: u32,
    },
    Stream {
        topology: Topology,
        element: Type,
    },
    RayQuery {
        ray_flags: u32,
        query_flags: u32,
    },
    /// A work graph's input, output or records. The record of an empty node is `void`.
    Node {
        kind: NodeKind,
        record: Type,
    },
    /// `vk::BufferPointer`.
    BufferPointer {
        pointee: Type,
        alignment: u32,
    },
    /// `vk::SpirvType`, `vk::SpirvOpaqueType` or `vk::ext_type`: an index among the program's [`InlineType`]s.
    Inline(u32),
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`, and with `indexed` one of its elements.
    Heap {
        sampler: bool,
        indexed: bool,
    },
    String,
}

impl Object {
    pub(crate) fn element_mut(&mut self) -> Option<&mut Type> {
        match self {
            Object::Patch { element, .. }
            | Object::Stream { element, .. }
            | Object::Node { record: element, .. }
            | Object::BufferPointer { pointee: element, .. } => Some(element),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Topology {
    Point,
    Line,
    Triangle,
}

/// Named as in HLSL.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum NodeKind {
    DispatchNodeInputRecord,
    RWDispatchNodeInputRecord,
    GroupNodeInputRecords,
    RWGroupNodeInputRecords,
    ThreadNodeInputRecord,
    RWThreadNodeInputRecord,
    EmptyNodeInput,
    NodeOutput,
    NodeOutputArray,
    EmptyNodeOutput,
    EmptyNodeOutputArray,
    GroupNodeOutputRecords,
    ThreadNodeOutputRecords,
}

/// A SPIR-V type that the source spells out.
#[derive(Clone, PartialEq, Debug)]
pub struct InlineType {
    pub opcode: u32,
    pub size: u32,
    pub alignment: u32,
    pub operands: Vec<InlineOperand>,
    pub requirements: InlineRequirements,
}

#[derive(Clone, PartialEq, Debug)]
pub enum InlineOperand {
    Type(Type),
    /// Passed by id.
    Constant(crate::Constant),
    /// Passed in the instruction's own words.
    Literal(crate::Constant),
    String(String),
}

/// A function with `vk::ext_instruction`.
#[derive(Clone, PartialEq, Debug)]
pub struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set.
    pub set: Option<String>,
    /// A bit for each `vk::ext_literal` parameter.
    pub literals: u64,
    /// A bit for each `vk::ext_reference` parameter.
    pub references: u64,
    pub decorations: Vec<InlineDecoration>,
    pub requirements: InlineRequirements,
}

/// `vk::ext_decorate` and its `_id` and `_string` forms.
#[derive(Clone, PartialEq, Debug)]
pub struct InlineDecoration {
    pub decoration: u32,
    pub operands: Vec<InlineOperand>,
}

/// `vk::ext_capability` and `vk::ext_extension`.
#[derive(Clone, PartialEq, Default, Debug)]
pub struct InlineRequirements {
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}
