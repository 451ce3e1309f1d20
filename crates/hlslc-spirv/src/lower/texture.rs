//! Texels as Vulkan has them: four lanes of 32 or 64 bits.

use hlslc_ir::{Builder, Op, Value, Values};
use hlslc_lang::{Operation, Scalar, TextureOperand, Type};

use crate::messages::Message;
use crate::stage::access::reshape;

/// The scalar of an image whose texels have the scalar `declared`.
pub fn sampled_scalar(declared: Scalar) -> Scalar {
    match declared {
        Scalar::F16 => Scalar::F32,
        Scalar::I16 => Scalar::I32,
        Scalar::U16 | Scalar::Bool => Scalar::U32,
        other => other,
    }
}

pub fn read(
    builder: &mut Builder,
    operation: Operation,
    ty: Type,
    operands: &[Value],
    model_minor: u8,
) -> Option<Value> {
    use Operation::*;
    let is_comparison =
        matches!(operation, SampleCmp | SampleCmpBias | SampleCmpGrad | SampleCmpLevel | SampleCmpLevelZero);
    let scalar = sampled_scalar(ty.is_numeric().then(|| ty.element())?);
    let texel = match operation {
        CalculateLod | CalculateLodUnclamped => return None,
        _ if is_comparison => Type::scalar(scalar),
        _ => Type::vector(scalar, 4),
    };
    let mut operands = Values::from_slice(operands);
    if operation == TextureLoad && model_minor >= 7 && operands[TextureOperand::Offset as usize].is_instruction() {
        let offset = std::mem::replace(&mut operands[TextureOperand::Offset as usize], Value::NONE);
        let coordinate = &mut operands[TextureOperand::Coordinate as usize];
        *coordinate = add_offset(builder, *coordinate, offset);
    }
    let texel = builder.apply(operation, texel, &operands);
    Some(reshape(builder, texel, ty))
}

/// An array index, which follows the other coordinates, gets no offset.
fn add_offset(builder: &mut Builder, coordinate: Value, offset: Value) -> Value {
    let ty = builder.ty(coordinate);
    let offset = builder.convert(offset, ty.element());
    let mut lanes = builder.lanes(offset);
    lanes.resize(ty.lanes() as usize, builder.int(Type::scalar(ty.element()), 0));
    let offset = builder.join_lanes(ty, &lanes);
    builder.add(coordinate, offset)
}

pub fn store(builder: &mut Builder, operands: &[Value]) -> Option<Value> {
    let &[texture, coordinate, sample, texel] = operands else { return None };
    let ty = Some(builder.ty(texel)).filter(|ty| ty.is_numeric())?;
    let texel = reshape(builder, texel, Type::with_lanes(sampled_scalar(ty.element()), ty.lanes()));
    Some(builder.apply(Operation::TextureStore, Type::VOID, &[texture, coordinate, sample, texel]))
}

/// Asks for the status of the instruction that [`read`] made, which the value was reshaped from.
pub fn status(builder: &mut Builder, ty: Type, mut value: Value) -> Value {
    loop {
        match builder.body.op(value) {
            Op::Do(operation) if operation.reads_texture() => return builder.apply(Operation::Status, ty, &[value]),
            Op::Compose | Op::Extract | Op::Do(Operation::Convert | Operation::NotEqual) => {
                value = builder.body.operand(value, 0);
            }
            _ => {
                builder.error(Message::NoVulkanForm("the residency status of a raw or structured buffer"));
                return builder.undefined(ty);
            }
        }
    }
}

/// The standard sample positions, in sixteenths of a pixel from its centre. Those of N samples start at index N.
#[rustfmt::skip]
const POSITIONS: [(i8, i8); 32] = [
    (0, 0), (0, 0), (4, 4), (-4, -4), (-2, -6), (6, -2), (-6, 2), (2, 6),
    (1, -3), (-1, 3), (5, 1), (-3, -5), (-5, 5), (-7, -1), (3, 7), (7, -7),
    (1, 1), (-1, -3), (-3, 2), (4, -1), (-5, -2), (2, 5), (5, 3), (3, -5),
    (-2, 6), (0, -7), (-4, -6), (-6, 4), (-8, 0), (7, -4), (6, 7), (-7, -8),
];

/// Vulkan cannot ask an image for its sample positions, so the standard ones are assumed.
pub fn sample_position(builder: &mut Builder, ty: Type, texture: Value, sample: Value) -> Value {
    let positions = POSITIONS.map(|(x, y)| {
        let lanes = [x, y].map(|sixteenths| builder.float(Type::F32, f64::from(sixteenths) / 16.0));
        builder.compose(ty, &lanes)
    });
    let array = builder.module.types.array(ty, POSITIONS.len() as u32);
    let initializer = builder.compose(array, &positions);
    let declaration = hlslc_lang::Declaration::new(hlslc_source::Name::EMPTY, builder.origin.location);
    let globals = &mut builder.module.globals;
    let known = globals
        .iter()
        .find(|(_, global)| global.initializer == initializer && global.space == hlslc_ir::Space::Constant);
    let table = known.map(|(id, _)| id).unwrap_or_else(|| {
        globals.push(hlslc_ir::Global { declaration, ty: array, space: hlslc_ir::Space::Constant, initializer })
    });
    let count = builder.apply(Operation::TextureSamples, Type::U32, &[texture, Value::NONE]);
    let sample = builder.convert(sample, Scalar::U32);
    let (exists, index) = (builder.binary(Operation::Less, sample, count), builder.add(count, sample));
    let (index, centre) = (builder.binary_with(Operation::And, index, 31), builder.u32(0));
    let index = builder.select(exists, index, centre);
    let table = builder.emit(Op::Global(table), array, &[]);
    let place = builder.access_at(table, index);
    builder.load(place)
}
