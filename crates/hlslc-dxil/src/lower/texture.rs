//! Samples, gathers, loads and stores of textures and typed buffers.

use hlslc_ir::{Builder, Op, Value, Values};
use hlslc_lang::{Dimension, Operation, ResourceKind, ResourceType, Scalar, TextureOperand, Type};

use super::buffer::{check_defined, join_words, split_words};
use super::{Lowering, call, fail, opcode_of, padded, resource_type};
use crate::messages::Error;
use crate::opcode::Opcode;

const OFFSET_RANGE: std::ops::RangeInclusive<i64> = -8..=7;
/// The lane of `GetDimensions` that counts mip levels or samples.
const LEVELS_LANE: u32 = 3;

/// The scalar that moves to and from a texel. A 64-bit scalar is two words.
fn texel_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool || scalar.bits() == 64 { Scalar::U32 } else { scalar }
}

/// The lanes of a value as 32-bit numbers, followed by absent operands.
fn widened<const N: usize>(b: &mut Builder, value: Value) -> [Value; N] {
    padded(b, value).map(|lane| match b.ty(lane) {
        Type::VOID | Type::I32 | Type::U32 | Type::F32 => lane,
        ty => b.convert(lane, if ty.element().is_float() { Scalar::F32 } else { Scalar::I32 }),
    })
}

impl Lowering<'_> {
    pub(super) fn read_texture(
        &mut self,
        b: &mut Builder,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        use Operation::*;
        use TextureOperand::{Clamp, Compare, Coordinate, GradientX, GradientY, Level, Offset, Sampler, Texture};
        let get = |operand: TextureOperand| operands[operand as usize];
        let Some(resource) = resource_type(b, get(Texture)).filter(|_| ty.is_numeric()) else {
            return fail(b, Error::TexelType, ty);
        };
        if operation == TextureLoad {
            return self.load_texel(b, resource, ty, operands);
        }
        let mut arguments = Values::from_slice(&[get(Texture), get(Sampler)]);
        if matches!(operation, CalculateLod | CalculateLodUnclamped) {
            let compares = |sampler: ResourceType| sampler.kind == ResourceKind::Sampler { comparison: true };
            if resource_type(b, get(Sampler)).is_some_and(compares) && !self.options.has_model(8) {
                return fail(b, Error::NeedsModel("the level of detail of a comparison sampler", 8), ty);
            }
            arguments.extend(widened::<3>(b, get(Coordinate)));
            arguments.push(b.bool(operation == CalculateLod));
            return call(b, Opcode::CalculateLOD, ty, &arguments);
        }
        let (opcode, rest): (_, &[TextureOperand]) = match operation {
            Sample => (Opcode::Sample, &[Clamp]),
            SampleBias => (Opcode::SampleBias, &[Level, Clamp]),
            SampleLevel => (Opcode::SampleLevel, &[Level]),
            SampleGrad => (Opcode::SampleGrad, &[GradientX, GradientY, Clamp]),
            SampleCmp => (Opcode::SampleCmp, &[Compare, Clamp]),
            SampleCmpBias => (Opcode::SampleCmpBias, &[Compare, Level, Clamp]),
            SampleCmpLevel => (Opcode::SampleCmpLevel, &[Compare, Level]),
            SampleCmpLevelZero => (Opcode::SampleCmpLevelZero, &[Compare]),
            SampleCmpGrad => (Opcode::SampleCmpGrad, &[Compare, GradientX, GradientY, Clamp]),
            Gather(_) => (Opcode::TextureGather, &[]),
            GatherCmp(_) => (Opcode::TextureGatherCmp, &[Compare]),
            _ => (Opcode::TextureGatherRaw, &[]),
        };
        let is_gather = matches!(operation, Gather(_) | GatherCmp(_) | GatherRaw);
        let is_sampled_format =
            |texel: Type| !texel.is_numeric() || texel.element().is_float() && texel.element() != Scalar::F64;
        if !is_gather && !is_sampled_format(resource.element) && (rest.contains(&Compare) || !self.options.has_model(7))
        {
            return fail(b, Error::SampleOfIntegers, ty);
        }
        arguments.extend(widened::<4>(b, get(Coordinate)));
        let mut offsets = if is_gather { widened(b, get(Offset)) } else { self.immediate_offsets(b, get(Offset)) };
        if let Some(shape) =
            resource.texture_shape().filter(|shape| shape.dimension != Dimension::Cube && get(Offset).is_none())
        {
            offsets[..shape.axes() as usize].fill(b.u32(0));
        }
        arguments.extend_from_slice(&offsets[..if is_gather { 2 } else { 3 }]);
        if let Gather(channel) | GatherCmp(channel) = operation {
            arguments.push(b.u32(channel as u32));
        }
        for &operand in rest {
            match operand {
                GradientX | GradientY => arguments.extend(widened::<3>(b, get(operand))),
                Level if matches!(operation, SampleBias | SampleCmpBias) => arguments.push(clamped_bias(b, get(Level))),
                _ => arguments.extend(widened::<1>(b, get(operand))),
            }
        }
        let scalar = if operation == GatherRaw { ty.element() } else { texel_scalar(ty.element()) };
        let texel = call(b, opcode, Type::vector(scalar, 4), &arguments);
        from_texel(b, texel, ty)
    }

    fn load_texel(&mut self, b: &mut Builder, resource: ResourceType, ty: Type, operands: &[Value]) -> Value {
        let get = |operand: TextureOperand| operands[operand as usize];
        let coordinate: [Value; 3] = widened(b, get(TextureOperand::Coordinate));
        let result = Type::vector(texel_scalar(ty.element()), 4);
        let texel = if let Some(shape) = resource.texture_shape() {
            let [mut level] = widened(b, get(TextureOperand::Level));
            if level.is_none() && (resource.has_levels() || shape.multisampled) {
                level = b.u32(0);
            }
            let offsets = self.immediate_offsets(b, get(TextureOperand::Offset));
            let arguments: Values = [operands[0], level].into_iter().chain(coordinate).chain(offsets).collect();
            call(b, Opcode::TextureLoad, result, &arguments)
        } else {
            call(b, Opcode::BufferLoad, result, &[operands[0], coordinate[0], Value::NONE])
        };
        from_texel(b, texel, ty)
    }

    /// Before shader model 6.7 the offsets of samples and loads are constants.
    fn immediate_offsets(&self, b: &mut Builder, offset: Value) -> [Value; 3] {
        let lanes = widened(b, offset);
        for lane in lanes.into_iter().filter(|lane| !lane.is_none()) {
            match b.as_scalar(lane).map(|constant| constant.to_int()) {
                Some(number) if !OFFSET_RANGE.contains(&number) => fail(b, Error::OffsetOutOfRange, Type::VOID),
                None if !self.options.has_model(7) => fail(b, Error::OffsetNotConstant, Type::VOID),
                _ => continue,
            };
        }
        lanes
    }
}

/// The validator refuses a constant bias that hardware would clamp.
fn clamped_bias(b: &mut Builder, bias: Value) -> Value {
    match b.as_scalar(bias) {
        Some(constant) => b.float(Type::F32, constant.to_float().clamp(-16.0, 15.99)),
        None => b.convert(bias, Scalar::F32),
    }
}

fn from_texel(b: &mut Builder, texel: Value, ty: Type) -> Value {
    let scalar = ty.element();
    let is_split = scalar.bits() > b.ty(texel).element().bits();
    b.map_lanes(ty, |b, lane| {
        if is_split {
            let (low, high) = (b.extract(texel, 2 * lane), b.extract(texel, 2 * lane + 1));
            return join_words(b, low, high, scalar);
        }
        let value = b.extract(texel, lane);
        b.convert(value, scalar)
    })
}

pub(super) fn store(b: &mut Builder, operands: &[Value]) -> Value {
    let &[handle, coordinate, sample, texel] = operands else { unreachable!("a texture store has four operands") };
    let Some(resource) = resource_type(b, handle).filter(|_| b.ty(texel).is_numeric()) else {
        return fail(b, Error::TexelType, Type::VOID);
    };
    let scalar = b.ty(texel).element();
    let lanes = b.lanes(texel);
    check_defined(b, &lanes);
    let mut values = Values::new();
    for lane in lanes {
        if scalar.bits() == 64 {
            values.extend(split_words(b, lane))
        } else {
            values.push(b.convert(lane, texel_scalar(scalar)))
        }
    }
    // A typed store writes all four components.
    values.resize(4, values[0]);
    let (opcode, axes) = match resource.texture_shape() {
        Some(shape) if shape.multisampled => (Opcode::TextureStoreSample, 3),
        Some(_) => (Opcode::TextureStore, 3),
        None => (Opcode::BufferStore, 2),
    };
    let coordinate: [Value; 3] = widened(b, coordinate);
    let mut arguments: Values = [handle].iter().chain(&coordinate[..axes]).chain(&values).copied().collect();
    arguments.push(b.u32(0xf));
    if opcode == Opcode::TextureStoreSample {
        arguments.push(if sample.is_none() { b.u32(0) } else { sample });
    }
    call(b, opcode, Type::VOID, &arguments)
}

pub(super) fn dimensions(b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Value {
    let has_levels = resource_type(b, operands[0]).is_some_and(ResourceType::has_levels);
    let level = match operands.get(1).filter(|level| !level.is_none()) {
        Some(&level) if has_levels => level,
        None if has_levels => b.u32(0),
        _ => Value::NONE,
    };
    let sizes = call(b, Opcode::GetDimensions, Type::vector(Scalar::U32, 4), &[operands[0], level]);
    let first = if matches!(operation, Operation::TextureLevels | Operation::TextureSamples) { LEVELS_LANE } else { 0 };
    b.map_lanes(ty, |b, lane| b.extract(sizes, first + lane))
}

pub(super) fn write_feedback(b: &mut Builder, operation: Operation, operands: &[Value]) -> Value {
    use TextureOperand::*;
    let get = |operand: TextureOperand| operands[1 + operand as usize];
    let (opcode, rest): (_, &[TextureOperand]) = match operation {
        Operation::WriteFeedback => (Opcode::WriteSamplerFeedback, &[Clamp]),
        Operation::WriteFeedbackBias => (Opcode::WriteSamplerFeedbackBias, &[Level, Clamp]),
        Operation::WriteFeedbackLevel => (Opcode::WriteSamplerFeedbackLevel, &[Level]),
        _ => (Opcode::WriteSamplerFeedbackGrad, &[GradientX, GradientY, Clamp]),
    };
    let mut arguments = Values::from_slice(&[operands[0], get(Texture), get(Sampler)]);
    arguments.extend(widened::<4>(b, get(Coordinate)));
    for &operand in rest {
        let count = if matches!(operand, GradientX | GradientY) { 3 } else { 1 };
        arguments.extend_from_slice(&widened::<3>(b, get(operand))[..count]);
    }
    call(b, opcode, Type::VOID, &arguments)
}

/// The status of the access that a value was put together from. DXIL's own status word may go nowhere but into
/// `CheckAccessFullyMapped`, so the shader gets that answer in its place.
pub(super) fn status(b: &mut Builder, mut value: Value) -> Value {
    while value.is_instruction() && opcode_of(b.body.op(value)).is_none() {
        value = b.body.operands(value).iter().copied().find(|operand| operand.is_instruction()).unwrap_or(Value::NONE);
    }
    if !value.is_instruction() {
        return b.u32(1);
    }
    let word = b.emit(Op::Do(Operation::Status), Type::U32, &[value]);
    let is_mapped = call(b, Opcode::CheckAccessFullyMapped, Type::BOOL, &[word]);
    b.convert(is_mapped, Scalar::U32)
}
