//! The types of generated programs.

use hlslc_lang::{Scalar, Shape, Type};

use super::{Generator, Variable};

#[derive(Clone, PartialEq)]
pub enum Ty {
    Numeric(Type),
    Struct(usize),
    Array(Box<Ty>, u32),
    /// A `uint` or `int` of so many bits.
    Bits(Scalar, u32),
}

pub struct Structure {
    /// With those of its base.
    pub fields: Vec<(String, Ty)>,
}

impl Generator {
    pub(super) fn scalar(&mut self) -> Scalar {
        use Scalar::*;
        self.choose(&[U32, U32, U32, U32, I32, I32, I32, F32, F32, Bool, U16, I16, U64, I64])
    }

    pub(super) fn numeric_type(&mut self) -> Type {
        let shape = match self.rng.u32(..10) {
            0..6 => Shape::Scalar,
            6..9 => Shape::Vector(self.rng.u32(2..5)),
            _ => Shape::Matrix { rows: self.rng.u32(2..4), columns: self.rng.u32(2..4) },
        };
        Type::numeric(self.scalar(), shape)
    }

    /// Any type but an array.
    pub(super) fn nameable_type(&mut self) -> Ty {
        if !self.structures.is_empty() && self.chance(4) {
            return Ty::Struct(self.rng.usize(..self.structures.len()));
        }
        Ty::Numeric(self.numeric_type())
    }

    pub(super) fn any_type(&mut self, depth: u32) -> Ty {
        let ty = match depth > 0 && self.chance(4) {
            true => Ty::Array(Box::new(self.any_type(depth - 1)), self.rng.u32(1..5)),
            false => self.nameable_type(),
        };
        if self.size(&ty) > 24 { self.any_type(0) } else { ty }
    }

    fn size(&self, ty: &Ty) -> u32 {
        match ty {
            Ty::Numeric(ty) => ty.lanes(),
            Ty::Struct(index) => self.structures[*index].fields.iter().map(|(_, ty)| self.size(ty)).sum(),
            Ty::Array(element, length) => self.size(element) * length,
            Ty::Bits(..) => 1,
        }
    }

    pub(super) fn declarator(&self, ty: &Ty, name: &str) -> String {
        match ty {
            Ty::Numeric(ty) => format!("{ty:?} {name}"),
            Ty::Struct(index) => format!("Struct{index} {name}"),
            Ty::Array(element, length) => self.declarator(element, &format!("{name}[{length}]")),
            Ty::Bits(scalar, width) => format!("{} {name} : {width}", scalar.name()),
        }
    }

    pub(super) fn structure(&mut self) {
        let index = self.structures.len();
        let base = (index > 0 && self.chance(3)).then(|| self.rng.usize(..index));
        self.open(format!("struct Struct{index}{} {{", base.map_or(String::new(), |base| format!(" : Struct{base}"))));
        let mut fields = base.map_or(Vec::new(), |base| self.structures[base].fields.clone());
        let has_bits = self.chance(3);
        for _ in 0..self.rng.u32(1..4) {
            let ty = match has_bits && !self.chance(4) {
                true => Ty::Bits(self.choose(&[Scalar::U32, Scalar::I32]), self.rng.u32(2..20)),
                false => self.any_type(1),
            };
            let (name, is_matrix) = (self.name("field"), matches!(ty, Ty::Numeric(ty) if ty.is_matrix()));
            let orientation = if is_matrix && self.chance(2) { "row_major " } else { "" };
            self.line(format!("{orientation}{};", self.declarator(&ty, &name)));
            fields.push((name, ty));
        }
        if self.chance(2) {
            let field = |(name, ty): &(String, Ty)| Variable {
                name: name.clone(),
                ty: ty.clone(),
                is_writable: true,
                is_shared: false,
            };
            self.variables.extend(fields.iter().map(field));
            self.function(Some(index));
            self.variables.clear();
        }
        self.close("};");
        self.structures.push(Structure { fields });
    }
}
