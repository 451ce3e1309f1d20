//! References to values, and interned constants.

use super::{CastOperator, Module, Type, TypeId};
use smallvec::SmallVec;

/// A reference to a value: its kind and its position among the values of that kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value(pub(super) u32);

/// The kinds of value, in the order in which bitcode numbers them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueKind {
    Global,
    Function,
    Constant,
    Argument,
    Instruction,
}

const KIND_SHIFT: u32 = 29;

impl Value {
    pub fn new(kind: ValueKind, index: usize) -> Self {
        Self((kind as u32) << KIND_SHIFT | index as u32)
    }

    pub fn kind(self) -> ValueKind {
        match self.0 >> KIND_SHIFT {
            0 => ValueKind::Global,
            1 => ValueKind::Function,
            2 => ValueKind::Constant,
            3 => ValueKind::Argument,
            _ => ValueKind::Instruction,
        }
    }

    pub fn index(self) -> usize {
        (self.0 & ((1 << KIND_SHIFT) - 1)) as usize
    }

    /// Whether the value is known before the shader runs.
    pub fn is_constant(self) -> bool {
        !matches!(self.kind(), ValueKind::Argument | ValueKind::Instruction)
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Constant {
    Undefined,
    /// An aggregate of zeros.
    Zero,
    /// The bits of an integer or a float, zero-extended.
    Scalar(u64),
    Aggregate(SmallVec<[Value; 4]>),
    /// The bits of each element of an array or a vector of scalars.
    Data(Box<[u64]>),
    /// `getelementptr inbounds` of a constant pointer, which comes first, and constant indices.
    ElementPointer(SmallVec<[Value; 4]>),
    Cast(CastOperator, Value),
}

impl Module {
    pub fn constants(&self) -> &[(TypeId, Constant)] {
        &self.constants
    }

    pub fn constant(&mut self, ty: TypeId, constant: Constant) -> Value {
        if let Constant::Scalar(bits) = constant {
            return self.scalar(ty, bits);
        }
        *self.other_constants.entry((ty, constant)).or_insert_with_key(|key| {
            self.constants.push(key.clone());
            Value::new(ValueKind::Constant, self.constants.len() - 1)
        })
    }

    /// An integer or a float with these bits; those beyond its width are dropped.
    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Value {
        let bits = match self.types[ty] {
            Type::Integer(width) => bits & (u64::MAX >> (64 - width)),
            _ => bits,
        };
        *self.scalar_constants.entry((ty, bits)).or_insert_with(|| {
            self.constants.push((ty, Constant::Scalar(bits)));
            Value::new(ValueKind::Constant, self.constants.len() - 1)
        })
    }

    pub fn i32(&mut self, value: u32) -> Value {
        self.scalar(TypeId::I32, value.into())
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.constant(ty, Constant::Undefined)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        match self.types[ty] {
            Type::Integer(_) | Type::Half | Type::Float | Type::Double => self.scalar(ty, 0),
            _ => self.constant(ty, Constant::Zero),
        }
    }

    /// A struct or an array of these constants.
    pub fn aggregate(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let is_zero = |part: &Value| matches!(self.as_constant(*part), Some(Constant::Zero | Constant::Scalar(0)));
        let constant = if parts.iter().all(is_zero) { Constant::Zero } else { Constant::Aggregate(parts.into()) };
        self.constant(ty, constant)
    }

    /// An array of scalars of type `element`.
    pub fn data(&mut self, element: TypeId, bits: impl Iterator<Item = u64>) -> Value {
        let bits: Box<[u64]> = bits.collect();
        let ty = self.types.array(element, bits.len() as u32);
        let constant = match element {
            _ if bits.iter().all(|bits| *bits == 0) => Constant::Zero,
            // LLVM 3.7 has no packed form for halves.
            TypeId::F16 => Constant::Aggregate(bits.iter().map(|bits| self.scalar(element, *bits)).collect()),
            _ => Constant::Data(bits),
        };
        self.constant(ty, constant)
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        (value.kind() == ValueKind::Constant).then(|| &self.constants[value.index()].1)
    }

    /// The bits of a constant integer or float.
    pub fn as_scalar(&self, value: Value) -> Option<u64> {
        match self.as_constant(value)? {
            Constant::Scalar(bits) => Some(*bits),
            _ => None,
        }
    }
}
