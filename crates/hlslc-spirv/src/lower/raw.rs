//! Memory that is addressed in bytes: raw buffers, which are arrays of words, and device addresses.

use hlslc_ir::{Builder, Op, Value};
use hlslc_lang::layout::matrix_vectors;
use hlslc_lang::{Effect, Operation, Scalar, Shape, Type, TypeKind};

use super::{Native, Vulkan, reinterpret};
use crate::layout::{Rule, stored_vectors};
use crate::stage::access::reshape;

#[derive(Clone, Copy)]
enum Memory {
    Buffer { handle: Value },
    Device { alignment: u32 },
}

/// A scalar, vector or matrix at `start + offset`.
#[derive(Clone, Copy)]
pub struct RawPlace {
    memory: Memory,
    /// A byte offset in the buffer, or an address.
    start: Value,
    offset: u32,
    /// The distances between rows and between the scalars of a row.
    strides: (u32, u32),
}

impl Vulkan<'_> {
    /// None if the place is not in raw memory.
    pub(super) fn raw_place(&mut self, builder: &mut Builder, place: Value) -> Option<RawPlace> {
        let root = builder.body.root(place);
        let operand = |index| builder.body.operand(root, index);
        let (memory, start, mut row_major, rule) = match builder.body.op(root) {
            Op::Bytes { row_major } => (Memory::Buffer { handle: operand(0) }, operand(1), row_major, Rule::Scalar),
            Op::Address { row_major } => {
                let alignment = builder.as_u32(operand(1)).unwrap_or(4);
                (Memory::Device { alignment }, operand(0), row_major, self.options.layout.storage_rule())
            }
            _ => return None,
        };
        let always_rows = self.options.legacy_buffer_matrix_order && matches!(memory, Memory::Buffer { .. });
        let mut ty = builder.ty(root);
        let mut raw = RawPlace { memory, start, offset: 0, strides: strides(ty, row_major || always_rows, rule) };
        for index in builder.body.path(place).indices {
            let number = builder.as_u32(index);
            let member = builder.module.types.member(ty, number.unwrap_or(0));
            match builder.module.types.kind(ty) {
                TypeKind::Struct(id) => {
                    let field = number? as usize;
                    raw.offset = raw
                        .offset
                        .wrapping_add(self.layouts.of_struct(builder.module, id, rule).members[field]?.offset);
                    row_major = builder.module.types.structs[id].fields[field].is_row_major();
                }
                TypeKind::Numeric(_, Shape::Matrix { .. }) => raw.advance(builder, index, raw.strides.0),
                TypeKind::Numeric(..) => raw.advance(builder, index, raw.strides.1),
                _ => {
                    let stride = self.layouts.array_stride(builder.module, member, row_major, rule);
                    raw.advance(builder, index, stride);
                }
            }
            if !ty.is_numeric() {
                raw.strides = strides(member, row_major || always_rows, rule);
            }
            ty = member;
        }
        Some(raw)
    }
}

fn strides(ty: Type, row_major: bool, rule: Rule) -> (u32, u32) {
    if !ty.is_numeric() {
        return (0, 0);
    }
    let size = ty.element().bytes();
    let Shape::Matrix { rows, columns } = ty.shape() else { return (0, size) };
    let packed = matrix_vectors(rows, columns, row_major).1 * size;
    let stored = stored_vectors(ty, row_major, rule);
    let between_vectors = stored.map_or(packed, |(_, _, stride)| stride);
    if row_major { (between_vectors, size) } else { (size, between_vectors) }
}

/// A `bool` is stored as a `uint`, and a device address as a `uint64_t`.
fn stored(ty: Type) -> Type {
    match ty.is_numeric().then(|| ty.element()) {
        None => Type::U64,
        Some(Scalar::Bool | Scalar::MinUint) => ty.with_element(Scalar::U32),
        Some(Scalar::MinInt) => ty.with_element(Scalar::I32),
        Some(Scalar::MinFloat) => ty.with_element(Scalar::F32),
        _ => ty,
    }
}

impl RawPlace {
    fn advance(&mut self, builder: &mut Builder, index: Value, stride: u32) {
        if let Some(number) = builder.as_u32(index) {
            self.offset = self.offset.wrapping_add(number.wrapping_mul(stride));
            return;
        }
        let index = builder.convert(index, builder.ty(self.start).element());
        let distance = builder.binary_with(Operation::Multiply, index, stride.into());
        self.start = builder.add(self.start, distance);
        if let Memory::Device { alignment } = &mut self.memory {
            *alignment = (*alignment).min(1 << stride.trailing_zeros().min(16));
        }
    }

    fn lane(self, ty: Type, lane: u32) -> RawPlace {
        let columns = if let Shape::Matrix { columns, .. } = ty.shape() { columns } else { ty.lanes() };
        let distance = lane / columns * self.strides.0 + lane % columns * self.strides.1;
        RawPlace { offset: self.offset.wrapping_add(distance), ..self }
    }

    /// The place of the whole value, if one instruction can reach it.
    fn device_place(self, builder: &mut Builder, ty: Type) -> Option<Value> {
        let Memory::Device { alignment } = self.memory else { return None };
        if ty.is_matrix() || ty.lanes() > 1 && self.strides.1 != ty.element().bytes() {
            return None;
        }
        let address = builder.binary_with(Operation::Add, self.start, self.offset.into());
        let alignment = builder.u32(alignment.min(1 << self.offset.trailing_zeros().min(16)).max(ty.element().bytes()));
        Some(builder.emit(Op::Address { row_major: true }, ty, &[address, alignment]))
    }

    /// The place of a `vk::SpirvType`, which cannot be made from words.
    fn opaque_place(self, builder: &mut Builder, ty: Type) -> Option<Value> {
        let TypeKind::Object(hlslc_lang::Object::Inline(_)) = builder.module.types.kind(ty) else { return None };
        let Memory::Device { alignment } = self.memory else {
            builder.error(crate::messages::Message::NoVulkanForm("a vk::SpirvType in a raw buffer"));
            return Some(builder.variable(ty));
        };
        let operands = [builder.binary_with(Operation::Add, self.start, self.offset.into()), builder.u32(alignment)];
        Some(builder.emit(Op::Address { row_major: true }, ty, &operands))
    }

    /// The index of the word that is `distance` words on. The place is aligned to words.
    fn word_index(self, builder: &mut Builder, distance: u32) -> Value {
        let first = builder.binary_with(Operation::ShiftRight, self.start, 2);
        builder.binary_with(Operation::Add, first, (self.offset / 4 + distance).into())
    }

    /// The index of the word that holds a 16-bit scalar, and the scalar's position in bits.
    fn half_word(self, builder: &mut Builder) -> (Value, Value) {
        let byte = builder.binary_with(Operation::Add, self.start, self.offset.into());
        let within = builder.binary_with(Operation::And, byte, 2);
        (builder.binary_with(Operation::ShiftRight, byte, 2), builder.binary_with(Operation::ShiftLeft, within, 3))
    }

    pub fn load(self, builder: &mut Builder, ty: Type) -> Value {
        if let Some(place) = self.opaque_place(builder, ty) {
            return builder.load(place);
        }
        let plain = stored(ty);
        let value = match (self.device_place(builder, plain), self.memory) {
            (Some(place), _) => builder.load(place),
            (None, Memory::Buffer { handle }) if !ty.is_matrix() => {
                // A `double` is made from its words directly, as a device may lack 64-bit integers.
                let bits =
                    if plain.element().bits() == 64 { plain } else { plain.with_element(plain.element().unsigned()) };
                let bits = builder
                    .map_lanes(bits, |builder, lane| self.lane(plain, lane).load_bits(builder, handle, bits.element()));
                builder.bitcast(bits, plain.element())
            }
            _ => builder
                .map_lanes(plain, |builder, lane| self.lane(plain, lane).load(builder, Type::scalar(plain.element()))),
        };
        if ty.is_numeric() { reshape(builder, value, ty) } else { builder.apply(Operation::PointerCast, ty, &[value]) }
    }

    fn load_bits(self, builder: &mut Builder, handle: Value, scalar: Scalar) -> Value {
        if scalar == Scalar::U16 {
            let (index, shift) = self.half_word(builder);
            let word = load_word(builder, handle, index);
            let bits = builder.binary(Operation::ShiftRight, word, shift);
            return builder.convert(bits, scalar);
        }
        let mut word = |distance| {
            let index = self.word_index(builder, distance);
            load_word(builder, handle, index)
        };
        if scalar == Scalar::U32 {
            return word(0);
        }
        let pair = [word(0), word(1)];
        let pair = builder.compose(Type::vector(Scalar::U32, 2), &pair);
        reinterpret(builder, pair, Type::scalar(scalar))
    }

    pub fn store(self, builder: &mut Builder, value: Value) {
        let (ty, plain) = (builder.ty(value), stored(builder.ty(value)));
        if let Some(place) = self.opaque_place(builder, ty) {
            return builder.store(place, value);
        }
        let value = if ty.is_numeric() {
            reshape(builder, value, plain)
        } else {
            builder.apply(Operation::PointerCast, plain, &[value])
        };
        match (self.device_place(builder, plain), self.memory) {
            (Some(place), _) => builder.store(place, value),
            (None, Memory::Buffer { handle }) if !ty.is_matrix() => {
                let bits = if plain.element().bits() == 64 {
                    value
                } else {
                    builder.bitcast(value, plain.element().unsigned())
                };
                for (lane, bits) in (0..).zip(builder.lanes(bits)) {
                    self.lane(plain, lane).store_bits(builder, handle, bits);
                }
            }
            _ => {
                (0..).zip(builder.lanes(value)).for_each(|(lane, scalar)| self.lane(plain, lane).store(builder, scalar))
            }
        }
    }

    fn store_bits(self, builder: &mut Builder, handle: Value, bits: Value) {
        let words = match builder.ty(bits).element().bits() {
            16 => return self.store_half_word(builder, handle, bits),
            32 => bits,
            _ => reinterpret(builder, bits, Type::vector(Scalar::U32, 2)),
        };
        for (distance, word) in (0..).zip(builder.lanes(words)) {
            let index = self.word_index(builder, distance);
            builder.emit(Native::StoreWord.op(0, Effect::Write), Type::VOID, &[handle, index, word]);
        }
    }

    /// Another thread may be writing the word's other half, so the old bits are cleared and the new set atomically.
    fn store_half_word(self, builder: &mut Builder, handle: Value, bits: Value) {
        let byte = builder.binary_with(Operation::Add, self.start, self.offset.into());
        let place = builder.emit(Op::Bytes { row_major: true }, Type::U32, &[handle, byte]);
        let (_, shift) = self.half_word(builder);
        let (ones, bits) = (builder.u32(0xffff), builder.convert(bits, Scalar::U32));
        let [mask, bits] = [ones, bits].map(|low| builder.binary(Operation::ShiftLeft, low, shift));
        let others = builder.unary(Operation::Not, mask);
        builder.apply(Operation::Atomic(hlslc_lang::Atomic::And), Type::U32, &[place, others]);
        builder.apply(Operation::Atomic(hlslc_lang::Atomic::Or), Type::U32, &[place, bits]);
    }
}

fn load_word(builder: &mut Builder, handle: Value, index: Value) -> Value {
    let is_writable = builder.module.types.as_resource(builder.ty(handle)).is_some_and(|buffer| buffer.is_writable());
    builder.emit(
        Native::LoadWord.op(0, if is_writable { Effect::Read } else { Effect::Fetch }),
        Type::U32,
        &[handle, index],
    )
}
