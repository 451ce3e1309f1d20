//! The optimiser's hook: rewrites what DXIL has no single instruction for into its operations.
//!
//! An operation is an [`Op::Target`] whose code is the opcode and whose operands are those after the opcode. An absent
//! operand is `undef`, and an integer constant takes the width of its parameter. A struct result is a vector.
//!
//! Arithmetic, handles, and places in memory that LLVM can address stay as they are, for the emitter.

mod buffer;
mod math;
mod memory;
mod node;
mod ray;
mod stage_io;
mod synchronization;
mod texture;

use hlslc_ir::{Builder, Module, Op, Space, TargetOp, Value};
use hlslc_lang::layout::Layouts;
use hlslc_lang::{Effect, Operation, ResourceType, Type};
use hlslc_source::{Diagnostics, Names};

use crate::Options;
use crate::messages::Error;
use crate::opcode::{Memory, Opcode, Stages};
use crate::stage::{EntryInterface, Ports, describe_entry};
pub(crate) use math::direct_opcode;

/// The DXIL target of one compile.
pub struct Lowering<'a> {
    pub(crate) options: &'a Options,
    /// One for each of the module's entries.
    pub(crate) interfaces: Vec<EntryInterface>,
    pub(crate) layouts: Layouts,
    ports: Ports,
}

impl<'a> Lowering<'a> {
    /// Builds the signatures of the module's entry points, and reports what is wrong with them.
    pub(crate) fn new(
        module: &Module,
        names: &Names,
        options: &'a Options,
        diagnostics: &mut Diagnostics,
    ) -> Lowering<'a> {
        let mut ports = Ports::default();
        let describe = |entry| describe_entry(module, entry, names, options, &mut ports, diagnostics);
        let interfaces = (0..module.entries.len()).map(describe).collect();
        Lowering { options, interfaces, layouts: Layouts::default(), ports }
    }

    fn load(&mut self, b: &mut Builder, place: Value) -> Option<Value> {
        match (b.space(place), resource_at(b, place)) {
            (_, Some(resource)) => Some(self.load_from_buffer(b, resource, place)),
            (Space::Input | Space::Output, _) => Some(self.load_input(b, place)),
            _ => memory::load(b, place),
        }
    }

    fn store(&mut self, b: &mut Builder, place: Value, value: Value) -> Option<Value> {
        match (b.space(place), resource_at(b, place)) {
            (_, Some(resource)) => self.store_to_buffer(b, resource, place, value),
            (Space::Output, _) => self.store_output(b, place, value),
            _ => memory::store(b, place, value),
        }
        Some(Value::NONE)
    }

    fn operation(&mut self, b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
        use Operation::*;
        Some(match operation {
            _ if operation.reads_texture() => self.read_texture(b, operation, ty, operands),
            TextureStore => texture::store(b, operands),
            TextureSize | TextureLevels | TextureSamples | BufferSize => {
                texture::dimensions(b, operation, ty, operands)
            }
            WriteFeedback | WriteFeedbackBias | WriteFeedbackGrad | WriteFeedbackLevel => {
                texture::write_feedback(b, operation, operands)
            }
            Status => texture::status(b, operands[0]),
            BufferStride => self.buffer_stride(b, operands[0]),
            Atomic(atomic) => return self.atomic(b, atomic, ty, operands),
            IncrementCounter | DecrementCounter => {
                let step = b.int(Type::I32, if operation == IncrementCounter { 1 } else { -1 });
                call(b, Opcode::BufferUpdateCounter, ty, &[operands[0], step])
            }
            EvaluateAtSample | EvaluateCentroid | EvaluateSnapped | AttributeAtVertex => {
                self.evaluate(b, operation, ty, operands)
            }
            EmitVertex | RestartStrip => self.end_vertex(b, operation, operands[0]),
            MemoryBarrier(_) | Barrier => synchronization::barrier(b, operation, operands),
            Discard => {
                let always = b.bool(true);
                call(b, Opcode::Discard, ty, &[always])
            }
            Printf | Abort | DebugBreak => Value::NONE,
            _ if operation.effect() == Effect::CrossLane => return self.wave(b, operation, ty, operands),
            _ => {
                return math::lower(b, operation, ty, operands)
                    .or_else(|| ray::lower(b, operation, ty, operands))
                    .or_else(|| node::lower(b, operation, ty, operands));
            }
        })
    }
}

impl hlslc_opt::Target for Lowering<'_> {
    fn splits_lanes(&self) -> bool {
        true
    }

    fn keeps(&self, operation: Operation, operands: &[Type]) -> bool {
        math::keeps(operation, operands)
    }

    fn lower(&mut self, b: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match op {
            Op::Load => self.load(b, operands[0]),
            Op::Store => self.store(b, operands[0], operands[1]),
            Op::Do(operation) => self.operation(b, operation, ty, operands),
            _ => None,
        }
    }
}

/// The type of the resource that a place is in.
fn resource_at(b: &Builder, place: Value) -> Option<ResourceType> {
    let root = b.body.root(place);
    match b.body.op(root) {
        Op::Contents | Op::Element | Op::Bytes { .. } | Op::Texel => resource_type(b, b.body.operand(root, 0)),
        _ => None,
    }
}

fn resource_type(b: &Builder, handle: Value) -> Option<ResourceType> {
    b.module.types.as_resource(b.ty(handle))
}

/// Builds an operation, with the effect that its class and its first operand tell.
fn call(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
    let reads_constants =
        || operands.first().and_then(|first| resource_type(b, *first)).is_some_and(|ty| !ty.is_writable());
    let effect = match (opcode.class().memory(), opcode.stages()) {
        (_, Stages::Wave | Stages::Quad) => Effect::CrossLane,
        (_, Stages::Gradient) => Effect::Derivative,
        (Memory::Pure, _) => Effect::Pure,
        (Memory::Reads, _) if opcode == Opcode::GetDimensions || reads_constants() => Effect::Fetch,
        (Memory::Reads, _) => Effect::Read,
        _ => Effect::Write,
    };
    let result = b.emit(Op::Target(TargetOp { code: opcode as u16, detail: 0, effect }), ty, operands);
    if ty == Type::VOID { Value::NONE } else { result }
}

/// The opcode of an instruction that [`call`] built.
pub(crate) fn opcode_of(op: Op) -> Option<Opcode> {
    match op {
        Op::Target(target) => Opcode::from_number(target.code.into()),
        _ => None,
    }
}

/// Reports an error, and gives a value that stands in for the result.
#[cold]
fn fail(b: &mut Builder, error: Error, ty: Type) -> Value {
    b.error(error.to_string());
    if ty == Type::VOID { Value::NONE } else { b.zero(ty) }
}

/// The lanes of a value, or of none, followed by absent operands.
fn padded<const N: usize>(b: &mut Builder, value: Value) -> [Value; N] {
    let count = if value.is_none() { 0 } else { b.ty(value).lanes() as usize };
    std::array::from_fn(|lane| if lane < count { b.lane(value, lane as u32) } else { Value::NONE })
}

/// `sum + index * stride`, as a `uint`. The sum can be absent.
fn add_scaled(b: &mut Builder, sum: Value, index: Value, stride: u32) -> Value {
    let index = b.convert(index, hlslc_lang::Scalar::U32);
    let scaled = b.binary_with(Operation::Multiply, index, stride.into());
    if sum.is_none() { scaled } else { b.add(sum, scaled) }
}
