//! The methods of textures, buffers and streams.

use hlslc_ir::{Op, Value, Values};
use hlslc_lang::{Object, Operation, ResourceKind, Scalar, TextureOperand, Type, TypeKind};
use hlslc_sema::tree::ExprId;

use crate::function::Lowerer;
use crate::lvalue::Lvalue;
use crate::messages;

const TEXTURE: usize = TextureOperand::Texture as usize;
const COORDINATE: usize = TextureOperand::Coordinate as usize;
const LEVEL: usize = TextureOperand::Level as usize;
const OFFSET: usize = TextureOperand::Offset as usize;
const STATUS: usize = TextureOperand::Status as usize;

impl Lowerer<'_, '_> {
    pub fn read_texture(&mut self, operation: Operation, ty: Type, arguments: &[ExprId]) -> Value {
        let mut operands = self.arguments(&arguments[..arguments.len().min(TextureOperand::IN_IR)], true);
        operands.resize(TextureOperand::IN_IR, Value::NONE);
        if operation == Operation::TextureLoad {
            self.split_level(&mut operands);
        }
        let status = self.out_argument(arguments, STATUS);
        let more_offsets = self.values(arguments.get(STATUS + 1..).unwrap_or_default());
        let first = self.fetch(operation, ty, &mut operands);
        let mut fetches = Values::from_elem(first, 1);
        for offset in more_offsets.into_iter().filter(|offset| !offset.is_none()) {
            operands[OFFSET] = offset;
            fetches.push(self.fetch(operation, ty, &mut operands));
        }
        let last = fetches[fetches.len() - 1];
        self.write_status(status, last);
        // With four offsets, each component comes from a gather of its own.
        if fetches.len() == 1 { first } else { self.b.map_lanes(ty, |b, lane| b.lane(fetches[lane as usize], lane)) }
    }

    fn write_status(&mut self, target: Option<Lvalue>, fetch: Value) {
        if let Some(target) = target {
            let status = self.b.apply(Operation::Status, Type::U32, &[fetch]);
            self.write_converted(&target, status);
        }
    }

    /// Moves the mip level of `Load` from the end of the coordinate to its own operand.
    fn split_level(&mut self, operands: &mut [Value]) {
        let shape =
            self.b.module.types.as_resource(self.b.ty(operands[TEXTURE])).and_then(|texture| texture.texture_shape());
        let (location, count) = (operands[COORDINATE], shape.map_or(1, |shape| shape.coordinates()));
        let ty = self.b.ty(location);
        if ty.lanes() > count {
            operands[LEVEL] = self.b.lane(location, count);
            operands[COORDINATE] =
                self.b.map_lanes(Type::with_lanes(ty.element(), count), |b, lane| b.lane(location, lane));
        }
    }

    pub fn fetch(&mut self, operation: Operation, ty: Type, operands: &mut [Value]) -> Value {
        if operation == Operation::TextureLoad {
            operands[LEVEL] = self.default_level(operands[TEXTURE], operands[LEVEL]);
        }
        self.b.apply(operation, ty, operands)
    }

    /// Level 0 or sample 0, where a texture has either and the source names none.
    pub fn default_level(&mut self, texture: Value, level: Value) -> Value {
        let needs_one = self.b.module.types.as_resource(self.b.ty(texture)).is_some_and(|texture| {
            texture.has_levels() || texture.texture_shape().is_some_and(|shape| shape.multisampled)
        });
        if level.is_none() && needs_one { self.b.u32(0) } else { level }
    }

    pub fn get_dimensions(&mut self, operands: &[ExprId]) -> Value {
        let handle = self.value(operands[0]);
        let Some(resource) = self.b.module.types.as_resource(self.b.ty(handle)) else { return Value::NONE };
        let mut results = Values::new();
        let mut first = 1;
        if let Some(shape) = resource.texture_shape() {
            let names_level = resource.has_levels() && operands.len() as u32 == shape.extents() + 3;
            first += usize::from(names_level);
            let level = match resource.has_levels() {
                true if names_level => self.value(operands[1]),
                true => self.b.u32(0),
                false => Value::NONE,
            };
            let size =
                self.b.apply(Operation::TextureSize, Type::with_lanes(Scalar::U32, shape.extents()), &[handle, level]);
            results = self.b.lanes(size);
            if names_level || shape.multisampled {
                let count = if names_level { Operation::TextureLevels } else { Operation::TextureSamples };
                results.push(self.b.apply(count, Type::U32, &[handle, level]));
            }
        } else {
            results.push(self.b.apply(Operation::BufferSize, Type::U32, &[handle]));
            if resource.kind == ResourceKind::StructuredBuffer {
                results.push(self.b.apply(Operation::BufferStride, Type::U32, &[handle]));
            }
        }
        for (index, result) in results.into_iter().enumerate() {
            self.write_out(operands, first + index, result);
        }
        Value::NONE
    }

    pub fn bytes(&mut self, buffer: Value, offset: Value, ty: Type) -> Value {
        let offset = self.convert(offset, Type::U32);
        self.b.emit(Op::Bytes { row_major: self.unit.options.row_major }, ty, &[buffer, offset])
    }

    fn address(&mut self, address: Value, alignment: Option<&ExprId>, ty: Type) -> Lvalue {
        let alignment = alignment.map(|&alignment| self.value(alignment)).filter(|value| !value.is_none());
        let alignment = alignment.unwrap_or_else(|| self.b.u32(4));
        let place = self.b.emit(Op::Address { row_major: self.unit.options.row_major }, ty, &[address, alignment]);
        self.at(place)
    }

    fn buffer_part(&mut self, buffer: Value, position: Value, ty: Type) -> Lvalue {
        if self
            .b
            .module
            .types
            .as_resource(self.b.ty(buffer))
            .is_some_and(|buffer| buffer.kind == ResourceKind::RawBuffer)
        {
            let place = self.bytes(buffer, position, ty);
            return self.at(place);
        }
        self.element(buffer, position, ty)
    }

    pub fn buffer_load(&mut self, operation: Operation, ty: Type, operands: &[ExprId]) -> Value {
        let buffer = self.value(operands[0]);
        let source = match operation {
            Operation::AddressLoad => self.address(buffer, operands.get(1), ty),
            Operation::Consume => {
                let index = self.b.apply(Operation::DecrementCounter, Type::U32, &[buffer]);
                self.element(buffer, index, ty)
            }
            _ => {
                let position = self.value(operands[1]);
                self.buffer_part(buffer, position, ty)
            }
        };
        let value = self.read(&source);
        if let (Some(status), Some(mut place)) = (self.out_argument(operands, 2), source.place()) {
            while self.b.ty(place).is_matrix() || self.b.module.types.is_aggregate(self.b.ty(place)) {
                place = self.b.access(place, 0);
            }
            let first = self.b.load(place);
            self.write_status(Some(status), first);
        }
        value
    }

    pub fn buffer_store(&mut self, operation: Operation, operands: &[ExprId]) -> Value {
        let owner = self.type_of(operands[0]);
        if matches!(self.b.module.types.kind(owner), TypeKind::Object(Object::Stream { .. })) {
            return self.append_vertex(operands);
        }
        let values = self.arguments(&operands[..if operation == Operation::BufferStore { 3 } else { 2 }], true);
        let (buffer, second, value) = (values[0], values[1], values[values.len() - 1]);
        let ty = self.b.ty(value);
        let target = match operation {
            Operation::AddressStore => self.address(buffer, operands.get(2), ty),
            Operation::Append => {
                let index = self.b.apply(Operation::IncrementCounter, Type::U32, &[buffer]);
                self.element(buffer, index, ty)
            }
            _ => self.buffer_part(buffer, second, ty),
        };
        self.write(&target, value);
        Value::NONE
    }

    pub fn stream(&mut self, operand: ExprId) -> Option<Value> {
        let place = self.lvalue(operand).place();
        if place.is_none() {
            self.b.error(messages::NOT_A_STREAM);
        }
        place
    }

    fn append_vertex(&mut self, operands: &[ExprId]) -> Value {
        let Some(stream) = self.stream(operands[0]) else { return Value::NONE };
        let (vertex, next) = (self.value(operands[1]), self.b.access(stream, 0));
        let vertex = self.convert(vertex, self.b.ty(next));
        let vertex = self.qualify_fields(vertex);
        self.b.store(next, vertex);
        self.b.apply(Operation::EmitVertex, Type::VOID, &[stream])
    }
}
