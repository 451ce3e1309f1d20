//! What an expression refers to, and how that is read and written.

use hlslc_ir::{Op, Slot, Space, Value, Values};
use hlslc_lang::{Operation, Qualifiers, Scalar, Shape, TextureOperand, Type};
use smallvec::SmallVec;

use crate::function::Lowerer;
use crate::messages;

#[derive(Clone, Copy)]
pub enum Root {
    Value(Value),
    Slot(Slot),
    Place(Value),
    /// `level` is the mip level or the sample index, or absent.
    Texel {
        texture: Value,
        coordinate: Value,
        level: Value,
    },
}

/// A part of a value that has no place of its own.
#[derive(Clone, Copy)]
pub enum Step {
    Member(Value),
    /// As many lanes as the step's type has.
    Lanes([u8; 4]),
    Bits {
        offset: u8,
        width: u8,
    },
    Convert,
}

#[derive(Clone)]
pub struct Lvalue {
    pub root: Root,
    root_type: Type,
    /// Each with the type that it leads to.
    steps: SmallVec<[(Step, Type); 2]>,
    /// Those of the variable and of all fields on the way.
    pub qualifiers: Qualifiers,
}

impl Lvalue {
    pub fn new(root: Root, ty: Type) -> Lvalue {
        Lvalue { root, root_type: ty, steps: SmallVec::new(), qualifiers: Qualifiers::empty() }
    }

    pub fn ty(&self) -> Type {
        self.steps.last().map_or(self.root_type, |step| step.1)
    }

    pub fn qualified(mut self, qualifiers: Qualifiers) -> Lvalue {
        self.qualifiers |= qualifiers;
        self
    }

    /// The place, if this is a whole one.
    pub fn place(&self) -> Option<Value> {
        match self.root {
            Root::Place(place) if self.steps.is_empty() => Some(place),
            _ => None,
        }
    }

    fn then(mut self, step: Step, ty: Type) -> Lvalue {
        self.steps.push((step, ty));
        self
    }
}

impl Lowerer<'_, '_> {
    pub fn at(&self, place: Value) -> Lvalue {
        Lvalue::new(Root::Place(place), self.b.ty(place))
    }

    pub fn temporary(&self, value: Value) -> Lvalue {
        Lvalue::new(Root::Value(value), self.b.ty(value))
    }

    pub fn member(&mut self, mut whole: Lvalue, index: Value) -> Lvalue {
        let position = self.b.as_u32(index);
        if let Some(place) = whole.place() {
            let is_outside = |position| whole.ty().is_vector() && position >= whole.ty().lanes();
            if position.is_some_and(is_outside)
                && !self.unit.options.is_vulkan
                && self.b.space(place) == Space::ConstantBuffer
            {
                self.b.error(messages::past_the_vector(whole.ty().lanes()));
            }
            let place = self.b.access_at(place, index);
            return self.at(place).qualified(whole.qualifiers);
        }
        let ty = self.b.module.types.member(whole.ty(), position.unwrap_or(0));
        match (whole.steps.last(), position) {
            (Some(&(Step::Lanes(lanes), _)), Some(position @ 0..4)) => {
                whole.steps.pop();
                self.swizzle(whole, [lanes[position as usize]; 4], ty)
            }
            _ => whole.then(Step::Member(index), ty),
        }
    }

    pub fn swizzle(&mut self, mut whole: Lvalue, mut lanes: [u8; 4], ty: Type) -> Lvalue {
        let count = ty.lanes() as usize;
        if let Some(&(Step::Lanes(inner), _)) = whole.steps.last() {
            whole.steps.pop();
            lanes[..count].iter_mut().for_each(|lane| *lane = inner[usize::from(*lane)]);
        }
        match whole.place() {
            _ if ty == whole.ty() && lanes[..count] == [0, 1, 2, 3][..count] => whole,
            // An input is read whole, and once.
            Some(place) if ty.is_scalar() && self.b.space(place) != Space::Input => {
                let place = self.lane_place(place, lanes[0].into());
                self.at(place).qualified(whole.qualifiers)
            }
            _ => whole.then(Step::Lanes(lanes), ty),
        }
    }

    pub fn bit_field(&mut self, unit: Lvalue, offset: u8, width: u8, ty: Type) -> Lvalue {
        unit.then(Step::Bits { offset, width }, ty)
    }

    pub fn converted(&mut self, source: Lvalue, ty: Type) -> Lvalue {
        let from = source.ty();
        if from == ty {
            source
        } else if from.is_vector()
            && ty.is_numeric()
            && !ty.is_matrix()
            && ty.element() == from.element()
            && ty.lanes() <= from.lanes().min(4)
        {
            self.swizzle(source, [0, 1, 2, 3], ty)
        } else {
            source.then(Step::Convert, ty)
        }
    }

    fn lane_place(&mut self, place: Value, lane: u32) -> Value {
        match self.b.ty(place).shape() {
            Shape::Scalar => place,
            Shape::Vector(_) => self.b.access(place, lane),
            Shape::Matrix { columns, .. } => {
                let row = self.b.access(place, lane / columns);
                self.b.access(row, lane % columns)
            }
        }
    }

    pub fn read(&mut self, source: &Lvalue) -> Value {
        let root = self.read_root(source);
        source.steps.iter().fold(root, |value, &(step, ty)| self.read_step(value, step, ty))
    }

    fn read_root(&mut self, source: &Lvalue) -> Value {
        match source.root {
            Root::Value(value) => value,
            Root::Slot(slot) => self.b.read(slot),
            Root::Place(place) => self.b.load(place),
            Root::Texel { texture, coordinate, level } => {
                let mut operands = [Value::NONE; TextureOperand::IN_IR];
                operands[TextureOperand::Texture as usize] = texture;
                operands[TextureOperand::Coordinate as usize] = coordinate;
                operands[TextureOperand::Level as usize] = level;
                self.fetch(Operation::TextureLoad, source.root_type, &mut operands)
            }
        }
    }

    fn read_step(&mut self, value: Value, step: Step, ty: Type) -> Value {
        match step {
            Step::Member(index) => self.b.extract_at(value, index),
            Step::Lanes(lanes) => self.b.map_lanes(ty, |b, lane| b.lane(value, lanes[lane as usize].into())),
            Step::Bits { offset, width } => self.read_bits(value, offset, width, ty),
            Step::Convert => self.convert(value, ty),
        }
    }

    pub fn write(&mut self, target: &Lvalue, value: Value) {
        let value = self.qualify(value, target.qualifiers);
        if let (Root::Place(place), [(Step::Lanes(lanes), ty), rest @ ..]) = (target.root, &target.steps[..])
            && ty.lanes() < target.root_type.lanes()
        {
            // Other threads may be writing the other lanes.
            let value = self.replace(rest, value, |this| {
                let whole = this.b.load(place);
                this.read_step(whole, Step::Lanes(*lanes), *ty)
            });
            for (lane, scalar) in lanes.iter().zip(self.b.lanes(value)) {
                let place = self.lane_place(place, (*lane).into());
                self.store(place, scalar);
            }
            return;
        }
        let value = self.replace(&target.steps, value, |this| this.read_root(target));
        match target.root {
            Root::Value(_) => {}
            Root::Slot(slot) => self.b.write(slot, value),
            Root::Place(place) => self.store(place, value),
            Root::Texel { texture, coordinate, level } => {
                self.writes_shared = true;
                let level = self.default_level(texture, level);
                self.b.apply(Operation::TextureStore, Type::VOID, &[texture, coordinate, level, value]);
            }
        }
    }

    fn store(&mut self, place: Value, value: Value) {
        if self.b.space(place).is_read_only() {
            return self.b.error(messages::READ_ONLY);
        }
        self.writes_shared |= !self.is_own(place);
        self.b.store(place, value);
    }

    /// Whether a place is a variable or parameter of this function, which nothing else can name.
    pub fn is_own(&self, place: Value) -> bool {
        let root = self.b.body.root(place);
        root != self.this && matches!(self.b.body.op(root), Op::Variable | Op::Reference(_))
    }

    /// The value that `whole` gives, with the part at the end of `steps` replaced.
    fn replace(&mut self, steps: &[(Step, Type)], part: Value, whole: impl FnOnce(&mut Self) -> Value) -> Value {
        if steps.is_empty() {
            return part;
        }
        let mut wholes = Values::from_elem(whole(self), 1);
        for &(step, ty) in &steps[..steps.len() - 1] {
            wholes.push(self.read_step(wholes[wholes.len() - 1], step, ty));
        }
        steps.iter().zip(wholes).rev().fold(part, |part, (&(step, _), whole)| self.replace_step(whole, step, part))
    }

    fn replace_step(&mut self, whole: Value, step: Step, part: Value) -> Value {
        match step {
            Step::Member(index) => self.b.insert_at(whole, index, part),
            Step::Lanes(lanes) => {
                let written = &lanes[..self.b.ty(part).lanes() as usize];
                self.b.map_lanes(self.b.ty(whole), |b, lane| {
                    match written.iter().rposition(|&each| u32::from(each) == lane) {
                        Some(position) => b.lane(part, position as u32),
                        None => b.lane(whole, lane),
                    }
                })
            }
            Step::Bits { offset, width } => self.write_bits(whole, offset, width, part),
            Step::Convert => self.convert_back(whole, part),
        }
    }

    pub fn read_bits(&mut self, unit: Value, offset: u8, width: u8, ty: Type) -> Value {
        let storage = self.b.ty(unit).element().unsigned();
        let (offset, width, bits) = (i64::from(offset), i64::from(width), i64::from(storage.bits()));
        let field = if ty.element().is_signed() {
            let unit = self.b.convert(unit, signed(storage));
            let high = self.b.binary_with(Operation::ShiftLeft, unit, bits - offset - width);
            self.b.binary_with(Operation::ShiftRight, high, bits - width)
        } else {
            let unit = self.b.convert(unit, storage);
            let low = self.b.binary_with(Operation::ShiftRight, unit, offset);
            self.b.binary_with(Operation::And, low, mask(width))
        };
        self.b.convert(field, ty.element())
    }

    pub fn write_bits(&mut self, unit: Value, offset: u8, width: u8, field: Value) -> Value {
        let (scalar, mask) = (self.b.ty(unit).element(), mask(width.into()));
        let unit = if self.b.is_undefined(unit) { self.b.int(Type::scalar(scalar), 0) } else { unit };
        let field = self.b.convert(field, scalar);
        let field = self.b.binary_with(Operation::And, field, mask);
        let field = self.b.binary_with(Operation::ShiftLeft, field, offset.into());
        let others = self.b.binary_with(Operation::And, unit, !(mask << offset));
        self.b.or(others, field)
    }
}

fn mask(width: i64) -> i64 {
    u64::MAX.checked_shr(64 - width as u32).unwrap_or(0) as i64
}

fn signed(unsigned: Scalar) -> Scalar {
    match unsigned.bits() {
        16 => Scalar::I16,
        64 => Scalar::I64,
        _ => Scalar::I32,
    }
}
