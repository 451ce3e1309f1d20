//! Places in buffers: constant buffer rows, raw and structured accesses, and atomics.

use hlslc_ir::{Builder, Op, ResourceForm, Value, Values};
use hlslc_lang::layout::{LayoutRule, ROW_SIZE, matrix_stride, matrix_vectors};
use hlslc_lang::{Atomic, Operation, ResourceKind, ResourceType, Scalar, Shape, Type, TypeKind};

use super::{Lowering, add_scaled, call, fail, padded, resource_at, resource_type};
use crate::messages::Error;
use crate::opcode::Opcode;

/// Where a scalar, vector or matrix lies in its buffer.
struct Position {
    handle: Value,
    /// The element of a structured buffer, or nothing.
    element: Value,
    /// The part of the offset that is no constant, or nothing. It counts rows if the buffer has them, else bytes.
    dynamic: Value,
    offset: u32,
    /// The bytes between a matrix's rows, and between the components of a row or a vector.
    row_step: u32,
    column_step: u32,
}

impl Position {
    fn lane_offset(&self, ty: Type, lane: u32) -> u32 {
        let (row, column) = match ty.shape() {
            Shape::Matrix { columns, .. } => (lane / columns, lane % columns),
            _ => (0, lane),
        };
        self.offset.wrapping_add(row * self.row_step + column * self.column_step)
    }

    /// The sum of the dynamic part and a constant.
    fn plus(&self, b: &mut Builder, constant: u32) -> Value {
        let constant = b.u32(constant);
        if self.dynamic.is_none() { constant } else { b.add(self.dynamic, constant) }
    }

    /// The two coordinates of a raw or structured access.
    fn coordinates(&self, b: &mut Builder, offset: u32) -> [Value; 2] {
        let offset = self.plus(b, offset);
        if self.element.is_none() { [offset, Value::NONE] } else { [self.element, offset] }
    }
}

/// The operations of `AtomicBinOp`.
#[derive(Clone, Copy)]
enum AtomicCode {
    Add,
    And,
    Or,
    Xor,
    SignedMin,
    SignedMax,
    UnsignedMin,
    UnsignedMax,
    Exchange,
}

fn has_rows(resource: ResourceType) -> bool {
    matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
}

/// The type that stands for a scalar in a buffer access. Both signs of an integer share one, so that accesses merge.
fn stored_scalar(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::MinFloat => Scalar::F32,
        Scalar::Bool | Scalar::MinInt | Scalar::MinUint => Scalar::U32,
        _ if scalar.is_float() => scalar,
        _ => scalar.unsigned(),
    }
}

/// Joins two words into a 64-bit scalar.
pub(super) fn join_words(b: &mut Builder, low: Value, high: Value, scalar: Scalar) -> Value {
    if scalar == Scalar::F64 {
        return b.apply(Operation::MakeDouble, Type::scalar(scalar), &[low, high]);
    }
    let (low, high) = (b.convert(low, Scalar::U64), b.convert(high, Scalar::U64));
    let high = b.binary_with(Operation::ShiftLeft, high, 32);
    let joined = b.or(low, high);
    b.convert(joined, scalar)
}

/// The low and the high word of a 64-bit scalar.
pub(super) fn split_words(b: &mut Builder, value: Value) -> [Value; 2] {
    if b.ty(value).element() == Scalar::F64 {
        let words = call(b, Opcode::SplitDouble, Type::vector(Scalar::U32, 2), &[value]);
        return padded(b, words);
    }
    let value = b.convert(value, Scalar::U64);
    let high = b.binary_with(Operation::ShiftRight, value, 32);
    [b.convert(value, Scalar::U32), b.convert(high, Scalar::U32)]
}

/// The validator refuses to write a value that was never set.
pub(super) fn check_defined(b: &mut Builder, lanes: &[Value]) {
    if lanes.iter().any(|lane| b.is_undefined(*lane)) {
        fail(b, Error::UndefinedStore, Type::VOID);
    }
}

impl Lowering<'_> {
    /// Gives nothing if an index at run time falls inside a row of a buffer that has rows.
    fn position(&mut self, b: &mut Builder, resource: ResourceType, place: Value) -> Option<Position> {
        let path = b.body.path(place);
        let (handle, mut ty) = (b.body.operand(path.root, 0), b.ty(path.root));
        let mut at =
            Position { handle, element: Value::NONE, dynamic: Value::NONE, offset: 0, row_step: 0, column_step: 0 };
        let mut row_major = resource.row_major;
        let mut rule = if has_rows(resource) { LayoutRule::Rows } else { LayoutRule::Natural };
        match (b.body.op(path.root), b.body.op(handle)) {
            (Op::Element, _) => at.element = b.body.operand(path.root, 1),
            (Op::Bytes { row_major: orientation }, _) => {
                let offset = b.body.operand(path.root, 1);
                (row_major, at.dynamic) = (orientation, b.convert(offset, Scalar::U32));
            }
            (_, Op::Handle(id))
                if matches!(b.module.resources[id].form, ResourceForm::Block | ResourceForm::Globals) =>
            {
                rule = LayoutRule::Block;
            }
            _ => {}
        }
        let root_rule = rule;
        let unit = if has_rows(resource) { ROW_SIZE } else { 1 };
        let mut indices = path.indices.into_iter();
        let mut is_matrix_row = false;
        loop {
            if ty.is_numeric() && !is_matrix_row {
                (at.row_step, at.column_step) = steps(ty, row_major, rule);
            }
            let Some(index) = indices.next() else { break };
            let types = &b.module.types;
            let stride = match types.kind(ty) {
                TypeKind::Struct(id) => {
                    let index = b.as_u32(index)? as usize;
                    at.offset = at.offset.wrapping_add(self.layouts.of_struct(types, id, rule).offsets[index]);
                    let field = &types.structs[id].fields[index];
                    (ty, row_major, rule) = (field.ty, field.is_row_major(), rule.inner());
                    continue;
                }
                TypeKind::Array { element, .. } => self.layouts.array_stride(types, element, row_major, rule),
                _ if ty.is_matrix() => at.row_step,
                _ => at.column_step,
            };
            (is_matrix_row, ty) = (ty.is_numeric(), types.member(ty, 0));
            match b.as_u32(index) {
                Some(index) => at.offset = at.offset.wrapping_add(index.wrapping_mul(stride)),
                None if stride % unit == 0 => at.dynamic = add_scaled(b, at.dynamic, index, stride / unit),
                None => return None,
            }
        }
        let size = self.layouts.extent(&b.module.types, b.ty(path.root), resource.row_major, root_rule).size;
        if resource.kind == ResourceKind::ConstantBuffer && at.dynamic.is_none() && at.offset >= size {
            fail(b, Error::PastConstantBuffer, Type::VOID);
        }
        Some(at)
    }

    pub(super) fn load_from_buffer(&mut self, b: &mut Builder, resource: ResourceType, place: Value) -> Value {
        let ty = b.ty(place);
        if !ty.is_numeric() {
            return fail(b, Error::ObjectInBuffer, ty);
        }
        let whole = match (b.body[place].op, b.body.operands(place)) {
            (Op::Access, &[parent, index]) if b.ty(parent).is_numeric() => Some((parent, index)),
            _ => None,
        };
        // The parts of a vector or a matrix share its loads, of which those that are not used will go.
        if let Some((parent, index)) = whole.filter(|(_, index)| index.is_constant()) {
            let parent = self.load_from_buffer(b, resource, parent);
            return b.extract_at(parent, index);
        }
        match (self.position(b, resource, place), whole) {
            (Some(at), _) if has_rows(resource) => b.map_lanes(ty, |b, lane| load_from_row(b, resource, &at, ty, lane)),
            (Some(at), _) => self.load_raw(b, &at, ty),
            (None, Some((parent, index))) => {
                let parent = self.load_from_buffer(b, resource, parent);
                select_member(b, parent, index)
            }
            (None, None) => fail(b, Error::ObjectInBuffer, ty),
        }
    }

    /// The scalar that raw accesses move, and how many of them make one `scalar`.
    fn raw_unit(&self, scalar: Scalar) -> (Scalar, usize) {
        if scalar.bits() == 64 && !self.options.has_model(3) { (Scalar::U32, 2) } else { (stored_scalar(scalar), 1) }
    }

    fn load_raw(&mut self, b: &mut Builder, at: &Position, ty: Type) -> Value {
        let scalar = ty.element();
        let (unit, width) = self.raw_unit(scalar);
        let mut lanes = Values::from_elem(Value::NONE, ty.lanes() as usize);
        for run in runs(at, ty, 4 / width) {
            let [index, offset] = at.coordinates(b, at.lane_offset(ty, run[0]));
            let result = Type::vector(unit, 4);
            let loaded = if self.options.has_model(2) {
                // The emitter cuts the mask down to the lanes that are used.
                let (mask, alignment) = (b.u32(0xf), b.u32(self.raw_alignment(at, unit)));
                call(b, Opcode::RawBufferLoad, result, &[at.handle, index, offset, mask, alignment])
            } else {
                call(b, Opcode::BufferLoad, result, &[at.handle, index, offset])
            };
            let units: [Value; 4] = padded(b, loaded);
            for (lane, units) in run.into_iter().zip(units.chunks(width)) {
                lanes[lane as usize] = match *units {
                    [low, high] => join_words(b, low, high, scalar),
                    _ => b.convert(units[0], scalar),
                };
            }
        }
        b.join_lanes(ty, &lanes)
    }

    /// A raw buffer's offset is only known to be a multiple of four.
    fn raw_alignment(&self, at: &Position, unit: Scalar) -> u32 {
        if at.element.is_none() { unit.bytes().min(4) } else { unit.bytes() }
    }

    pub(super) fn store_to_buffer(&mut self, b: &mut Builder, resource: ResourceType, place: Value, value: Value) {
        let ty = b.ty(place);
        let Some(at) = self.position(b, resource, place).filter(|_| ty.is_numeric()) else {
            fail(b, Error::ObjectInBuffer, Type::VOID);
            return;
        };
        let (unit, width) = self.raw_unit(ty.element());
        let lanes = b.lanes(value);
        check_defined(b, &lanes);
        for run in runs(&at, ty, 4 / width) {
            let mut operands = Values::from_slice(&[at.handle]);
            operands.extend(at.coordinates(b, at.lane_offset(ty, run[0])));
            for &lane in &run {
                match width {
                    2 => operands.extend(split_words(b, lanes[lane as usize])),
                    _ => operands.push(b.convert(lanes[lane as usize], unit)),
                }
            }
            operands.resize(7, Value::NONE);
            operands.push(b.u32((1 << (run.len() * width)) - 1));
            if self.options.has_model(2) {
                operands.push(b.u32(self.raw_alignment(&at, unit)));
            }
            let opcode = if self.options.has_model(2) { Opcode::RawBufferStore } else { Opcode::BufferStore };
            call(b, opcode, Type::VOID, &operands);
        }
    }

    pub(super) fn buffer_stride(&mut self, b: &mut Builder, handle: Value) -> Value {
        let stride = resource_type(b, handle).map_or(0, |buffer| {
            self.layouts.array_stride(&b.module.types, buffer.element, buffer.row_major, LayoutRule::Natural)
        });
        b.u32(stride)
    }

    /// Gives nothing for memory that LLVM addresses.
    pub(super) fn atomic(&mut self, b: &mut Builder, atomic: Atomic, ty: Type, operands: &[Value]) -> Option<Value> {
        let (place, scalar) = (operands[0], b.ty(operands[0]).element());
        let resource = resource_at(b, place)?;
        let root = b.body.root(place);
        let mut arguments = Values::from_slice(&[b.body.operand(root, 0)]);
        let code = match atomic {
            Atomic::Add => Some(AtomicCode::Add),
            Atomic::And => Some(AtomicCode::And),
            Atomic::Or => Some(AtomicCode::Or),
            Atomic::Xor => Some(AtomicCode::Xor),
            Atomic::Min => Some(if scalar.is_signed() { AtomicCode::SignedMin } else { AtomicCode::UnsignedMin }),
            Atomic::Max => Some(if scalar.is_signed() { AtomicCode::SignedMax } else { AtomicCode::UnsignedMax }),
            Atomic::Exchange => Some(AtomicCode::Exchange),
            Atomic::CompareExchange => None,
        };
        arguments.extend(code.map(|code| b.u32(code as u32)));
        if !resource.is_writable() || b.body.op(root) == Op::Texel && b.module.types.flat_count(resource.element) > 1 {
            return Some(fail(b, Error::AtomicTarget, ty));
        }
        if b.body.op(root) == Op::Texel {
            arguments.extend(padded::<3>(b, b.body.operand(root, 1)));
        } else {
            let at = self.position(b, resource, place)?;
            arguments.extend(at.coordinates(b, at.offset));
            arguments.push(Value::NONE);
        }
        check_defined(b, &operands[1..]);
        arguments.extend(operands[1..].iter().map(|value| b.bitcast(*value, scalar.unsigned())));
        let opcode = if code.is_some() { Opcode::AtomicBinOp } else { Opcode::AtomicCompareExchange };
        let original = call(b, opcode, Type::scalar(scalar.unsigned()), &arguments);
        Some(b.bitcast(original, scalar))
    }
}

/// The bytes between the rows, and between the columns, of a numeric type.
fn steps(ty: Type, row_major: bool, rule: LayoutRule) -> (u32, u32) {
    let size = ty.element().bytes();
    let Shape::Matrix { rows, columns } = ty.shape() else { return (0, size) };
    let stride = matrix_stride(ty.element(), matrix_vectors(rows, columns, row_major).1, rule);
    if row_major { (stride, size) } else { (size, stride) }
}

/// The lanes of a value in groups of at most `limit` that are adjacent in memory.
fn runs(at: &Position, ty: Type, limit: usize) -> smallvec::SmallVec<[smallvec::SmallVec<[u32; 4]>; 4]> {
    let mut lanes: smallvec::SmallVec<[u32; 16]> = (0..ty.lanes()).collect();
    lanes.sort_unstable_by_key(|lane| at.lane_offset(ty, *lane));
    let are_adjacent =
        |a: &u32, b: &u32| at.lane_offset(ty, *b).wrapping_sub(at.lane_offset(ty, *a)) == ty.element().bytes();
    lanes.chunk_by(are_adjacent).flat_map(|run| run.chunks(limit)).map(Into::into).collect()
}

/// A row or a component at an index that is known only at run time, one scalar at a time.
pub(super) fn select_member(b: &mut Builder, whole: Value, index: Value) -> Value {
    let ty = b.ty(whole);
    let Shape::Matrix { rows, columns } = ty.shape() else {
        return b.extract_by_selects(whole, index, Builder::select);
    };
    b.map_lanes(Type::vector(ty.element(), columns), |b, column| {
        let column = b.map_lanes(Type::vector(ty.element(), rows), |b, row| b.lane(whole, row * columns + column));
        b.extract_by_selects(column, index, Builder::select)
    })
}

fn load_from_row(b: &mut Builder, resource: ResourceType, at: &Position, ty: Type, lane: u32) -> Value {
    let (scalar, offset) = (ty.element(), at.lane_offset(ty, lane));
    let (row, byte) = (at.plus(b, offset / ROW_SIZE), offset % ROW_SIZE);
    if resource.kind == ResourceKind::ConstantBuffer {
        let stored = if scalar.is_min_precision() && scalar.is_float() { scalar } else { stored_scalar(scalar) };
        let row =
            call(b, Opcode::CBufferLoadLegacy, Type::vector(stored, ROW_SIZE / stored.bytes()), &[at.handle, row]);
        let value = b.extract(row, byte / stored.bytes());
        return b.convert(value, scalar);
    }
    // A texture buffer is read as rows of four words.
    let row = call(b, Opcode::BufferLoad, Type::vector(Scalar::U32, 4), &[at.handle, row, Value::NONE]);
    let word = b.extract(row, byte / 4);
    let stored = stored_scalar(scalar);
    let bits = match stored.bits() {
        64 => {
            let high = b.extract(row, byte / 4 + 1);
            return join_words(b, word, high, scalar);
        }
        16 => {
            let half = b.binary_with(Operation::ShiftRight, word, (byte % 4 * 8).into());
            b.convert(half, Scalar::U16)
        }
        _ => word,
    };
    let value = b.bitcast(bits, stored);
    b.convert(value, scalar)
}
