//! Conversions and initialiser lists: values are flattened to scalars and objects, and built again.

use hlslc_ir::{Value, Values};
use hlslc_lang::{BitField, Shape, Type};
use smallvec::SmallVec;

use crate::function::Lowerer;

impl Lowerer<'_, '_> {
    pub fn convert(&mut self, value: Value, to: Type) -> Value {
        let from = self.b.ty(value);
        if from == to {
            return value;
        }
        if to == Type::VOID {
            return Value::NONE;
        }
        if from.is_numeric() && to.is_numeric() {
            return self.convert_numeric(value, from, to);
        }
        if self.b.module.types.flat_length(from).is_none() {
            // An unbounded array of resources gives as many as are asked for.
            let members: Values =
                (0..self.b.module.types.member_count(to)).map(|index| self.b.extract(value, index)).collect();
            return self.b.compose(to, &members);
        }
        if from.is_numeric() && from.lanes() == 1 {
            let scalar = self.b.lane(value, 0);
            return self.fill(to, &mut || scalar);
        }
        self.construct(to, &[value])
    }

    fn convert_numeric(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from.lanes() == 1 {
            let scalar = self.b.lane(value, 0);
            let scalar = self.b.convert(scalar, to.element());
            return self.b.splat(to, scalar);
        }
        let reshaped = match from.shape() == to.shape() {
            true => value,
            false => {
                self.b.map_lanes(to.with_element(from.element()), |b, lane| b.lane(value, source_lane(from, to, lane)))
            }
        };
        self.b.convert(reshaped, to.element())
    }

    /// The value of a converted lvalue after a write: what the conversion cut off stays.
    pub fn convert_back(&mut self, old: Value, new: Value) -> Value {
        let (whole, part) = (self.b.ty(old), self.b.ty(new));
        let (mut leaves, mut written) = (Values::new(), Values::new());
        self.flatten(old, &mut leaves);
        self.flatten(new, &mut written);
        for (index, leaf) in written.into_iter().enumerate().take(leaves.len()) {
            let is_numeric = whole.is_numeric() && part.is_numeric();
            leaves[if is_numeric { source_lane(whole, part, index as u32) as usize } else { index }] = leaf;
        }
        self.construct(whole, &leaves)
    }

    /// Fills a type from the start of the flattened parts.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        let types = &self.b.module.types;
        let is_memberwise = parts.len() == types.member_count(ty) as usize
            && parts.iter().enumerate().all(|(index, &part)| self.b.ty(part) == types.member(ty, index as u32))
            && types
                .as_struct(ty)
                .is_none_or(|definition| definition.fields.iter().all(|field| field.bit_fields.is_empty()));
        match *parts {
            [whole] if self.b.ty(whole) == ty => return whole,
            [_, ..] if is_memberwise => return self.b.compose(ty, parts),
            [whole] if ty.is_numeric() && self.b.ty(whole).is_numeric() && self.b.ty(whole).shape() == ty.shape() => {
                return self.b.convert(whole, ty.element());
            }
            _ => {}
        }
        let mut leaves = Values::new();
        for &part in parts {
            // Converting a vector whole keeps it one instruction.
            let is_numeric = ty.is_numeric() && self.b.ty(part).is_numeric();
            let part = if is_numeric { self.b.convert(part, ty.element()) } else { part };
            self.flatten(part, &mut leaves);
        }
        let mut leaves = leaves.into_iter();
        self.fill(ty, &mut || leaves.next().unwrap_or(Value::NONE))
    }

    fn named_bit_fields(&self, ty: Type, index: u32) -> Option<SmallVec<[BitField; 4]>> {
        let bit_fields = &self.b.module.types.as_struct(ty)?.fields[index as usize].bit_fields;
        (!bit_fields.is_empty()).then(|| bit_fields.iter().filter(|bits| bits.name.is_some()).copied().collect())
    }

    fn flatten(&mut self, value: Value, leaves: &mut Values) {
        let ty = self.b.ty(value);
        if ty.is_numeric() {
            return leaves.extend((0..ty.lanes()).map(|lane| self.b.lane(value, lane)));
        }
        if !self.b.module.types.is_aggregate(ty) {
            return leaves.push(value);
        }
        for (index, member) in self.b.members(value).into_iter().enumerate() {
            match self.named_bit_fields(ty, index as u32) {
                Some(fields) => {
                    leaves.extend(fields.iter().map(|bits| self.read_bits(member, bits.offset, bits.width, bits.ty)))
                }
                None => self.flatten(member, leaves),
            }
        }
    }

    fn fill(&mut self, ty: Type, next: &mut dyn FnMut() -> Value) -> Value {
        if !ty.is_scalar() && (ty.is_numeric() || self.b.module.types.is_aggregate(ty)) {
            let members: Values =
                (0..self.b.module.types.member_count(ty)).map(|index| self.fill_member(ty, index, next)).collect();
            return self.b.compose(ty, &members);
        }
        let leaf = next();
        match self.b.ty(leaf) {
            from if from == ty => leaf,
            from if from.is_scalar() && ty.is_scalar() => self.b.convert(leaf, ty.element()),
            _ => self.b.undefined(ty),
        }
    }

    fn fill_member(&mut self, whole: Type, index: u32, next: &mut dyn FnMut() -> Value) -> Value {
        let ty = self.b.module.types.member(whole, index);
        let Some(fields) = self.named_bit_fields(whole, index) else { return self.fill(ty, next) };
        let zero = self.b.zero(ty);
        fields.iter().fold(zero, |unit, bits| {
            let field = self.fill(bits.ty, next);
            self.write_bits(unit, bits.offset, bits.width, field)
        })
    }
}

/// The lane of `from` that becomes a lane of `to`.
fn source_lane(from: Type, to: Type, lane: u32) -> u32 {
    match (from.shape(), to.shape()) {
        (Shape::Matrix { rows, columns }, Shape::Matrix { rows: kept_rows, columns: kept })
            if kept_rows <= rows && kept <= columns =>
        {
            lane / kept * columns + lane % kept
        }
        _ => lane,
    }
}
