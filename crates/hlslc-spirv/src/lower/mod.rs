//! Rewrites the IR where SPIR-V needs several instructions for one, so that the optimiser can share and drop them.

mod bits;
mod raw;
pub mod texture;

use hlslc_ir::{Builder, Op, TargetOp, Value};
use hlslc_lang::{Effect, Operation, Scalar, Type};
use hlslc_opt::Target;
use spirv::GlslStd450Op;

use crate::Options;
use crate::layout::{Layouts, true_matrix};
use crate::stage::StageVariables;

/// What the `detail` of a [`TargetOp`] says about its `code`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Native {
    /// A core opcode whose operands are all ids.
    Core,
    /// An instruction of `GLSL.std.450`.
    Glsl,
    /// `handle, index`: a word of a raw buffer.
    LoadWord,
    /// `handle, index, word`.
    StoreWord,
}

impl Native {
    pub fn of(op: TargetOp) -> Native {
        [Native::Core, Native::Glsl, Native::LoadWord, Native::StoreWord][op.detail as usize]
    }

    fn op(self, code: u32, effect: Effect) -> Op {
        Op::Target(TargetOp { code: code as u16, detail: self as u16, effect })
    }
}

fn glsl(builder: &mut Builder, instruction: GlslStd450Op, ty: Type, operands: &[Value]) -> Value {
    builder.emit(Native::Glsl.op(instruction as u32, Effect::Pure), ty, operands)
}

/// A cast between types with different numbers of lanes.
fn reinterpret(builder: &mut Builder, value: Value, ty: Type) -> Value {
    builder.emit(Native::Core.op(spirv::Op::Bitcast as u32, Effect::Pure), ty, &[value])
}

pub struct Vulkan<'a> {
    pub(crate) options: &'a Options,
    pub(crate) model_minor: u8,
    pub(crate) stage: &'a StageVariables,
    pub(crate) layouts: &'a mut Layouts,
}

impl Target for Vulkan<'_> {
    fn splits_lanes(&self) -> bool {
        false
    }

    fn keeps(&self, operation: Operation, operands: &[Type]) -> bool {
        use Operation::*;
        let is_float = |ty: &Type| ty.is_numeric() && ty.element().is_float();
        let is_float_matrix = |ty: &Type| is_float(ty) && true_matrix(*ty).is_some();
        let is_float_vector = |ty: &Type| is_float(ty) && ty.is_vector() && ty.lanes() > 1;
        match operation {
            Dot | Cross | Length | Distance | Normalize | Reflect | Refract | FaceForward => {
                is_float_vector(&operands[0])
            }
            MatrixMultiply => operands.iter().all(|ty| is_float_matrix(ty) || is_float_vector(ty)),
            Transpose | Determinant => is_float_matrix(&operands[0]),
            All | Any => operands[0].is_vector() && operands[0].element() == Scalar::Bool && operands[0].lanes() > 1,
            Mad | Sign | Lerp | Step | SmoothStep | Fmod => is_float(&operands[0]),
            IsFinite | IsNormal | Ldexp | Log10 | Rcp | Mantissa | Exponent | Dst | Lit | ColorToBytes | Msad4 => false,
            Dot4AddI8 | Dot4AddU8 => {
                self.options.environment.minor_version() >= 6 || self.options.allows("SPV_KHR_integer_dot_product")
            }
            AddUint64 | Dot2Add | Pack | PackClampSigned | PackClampUnsigned | Unpack => false,
            _ => true,
        }
    }

    fn lower(&mut self, builder: &mut Builder<'_>, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        match op {
            Op::Load => match self.stage.access(builder, operands[0]) {
                Some(access) => Some(access.load(builder, ty, self.options)),
                None => self.raw_place(builder, operands[0]).map(|place| place.load(builder, ty)),
            },
            Op::Store => {
                match self.stage.access(builder, operands[0]) {
                    Some(access) => access.store(builder, operands[1], self.options),
                    None => self.raw_place(builder, operands[0])?.store(builder, operands[1]),
                }
                Some(Value::NONE)
            }
            Op::Do(operation) => self.operation(builder, operation, ty, operands),
            _ => None,
        }
    }
}

impl Vulkan<'_> {
    fn operation(
        &mut self,
        builder: &mut Builder,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Option<Value> {
        use Operation::*;
        match operation {
            EvaluateAtSample | EvaluateCentroid | EvaluateSnapped | AttributeAtVertex => {
                self.interpolate(builder, operation, ty, operands)
            }
            BufferStride => {
                let buffer = builder.module.types.as_resource(builder.ty(operands[0]))?;
                let rule = self.options.layout.storage_rule();
                let stride = self.layouts.array_stride(builder.module, buffer.element, buffer.row_major, rule);
                Some(builder.int(ty, stride.into()))
            }
            Sign => {
                let sign = glsl(builder, GlslStd450Op::FSign, builder.ty(operands[0]), operands);
                Some(builder.convert(sign, ty.element()))
            }
            TextureStore => texture::store(builder, operands),
            Status => Some(texture::status(builder, ty, operands[0])),
            SamplePosition => Some(texture::sample_position(builder, ty, operands[0], operands[1])),
            SubpassLoad => texture::read(builder, operation, ty, operands, self.model_minor),
            _ if operation.reads_texture() => texture::read(builder, operation, ty, operands, self.model_minor),
            _ => bits::lower(builder, operation, ty, operands),
        }
    }

    fn interpolate(
        &mut self,
        builder: &mut Builder,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Option<Value> {
        let place = self.stage.access(builder, operands[0]).map_or(operands[0], |access| access.place(builder));
        let mut operands = hlslc_ir::Values::from_slice(operands);
        operands[0] = place;
        if operation == Operation::EvaluateSnapped {
            // The offset is in sixteenths of a pixel, and only its low four bits count.
            let offset = builder.convert(operands[1], Scalar::I32);
            let offset = builder.binary_with(Operation::ShiftLeft, offset, 28);
            let offset = builder.convert(offset, Scalar::F32);
            let scale = builder.float(builder.ty(offset), 0.5_f64.powi(32));
            operands[1] = builder.multiply(offset, scale);
        }
        let stored = builder.apply(operation, builder.ty(place), &operands);
        Some(crate::stage::access::reshape(builder, stored, ty))
    }
}
