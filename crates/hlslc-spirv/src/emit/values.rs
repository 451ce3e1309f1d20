//! The ids of values: constants, and the building and taking apart of composites.

use hlslc_ir::{ConstantKind, Op as Ir, Value};
use hlslc_lang::{Constant, Scalar, Type};
use smallvec::SmallVec;
use spirv::Op;

use super::Emitter;
use crate::layout::holds_data;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// Where a lane of a new vector comes from.
#[derive(Clone, Copy, PartialEq)]
enum Lane {
    Of(Value, u32),
    Undefined,
    Other,
}

/// The index with which `OpVectorShuffle` leaves a lane undefined.
const UNDEFINED_LANE: u32 = u32::MAX;

impl Emitter<'_> {
    /// The id of a value, which is computed here if it has not been.
    #[inline]
    pub(super) fn id(&mut self, value: Value) -> Id {
        if value.is_instruction() && self.function.ids[value.index()] != NO_ID {
            return self.function.ids[value.index()];
        }
        self.compute_id(value)
    }

    pub(super) fn ids(&mut self, values: &[Value]) -> Words {
        values.iter().map(|&value| self.id(value)).collect()
    }

    fn compute_id(&mut self, value: Value) -> Id {
        if !value.is_instruction() {
            return self.constant_id(value);
        }
        let (inst, operands) = (&self.body[value], self.body.operands(value));
        let id = match inst.op {
            Ir::Compose => self.compose(inst.ty, operands),
            Ir::Extract => self.extract(inst.ty, operands[0], operands[1]),
            Ir::Handle(_) | Ir::HeapHandle { .. } => self.load_descriptor(value),
            Ir::Do(hlslc_lang::Operation::AllocateRayQuery) => {
                self.function.ids[value.index()] = self.local_variable(inst.ty);
                return self.function.ids[value.index()];
            }
            _ => self.error(Message::NoVulkanForm("a reference or an object as a value")),
        };
        self.function.remember(value, id);
        id
    }

    pub(super) fn constant_id(&mut self, value: Value) -> Id {
        if value.is_none() {
            return self.error(Message::NoVulkanForm("a call without this argument"));
        } else if self.constants[value.index()] != NO_ID {
            return self.constants[value.index()];
        }
        let constants = &self.module.constants;
        let ty = constants.ty(value);
        let id = match constants.kind(value) {
            ConstantKind::Scalar(constant) => self.scalar_id(constant),
            ConstantKind::Undefined => self.undefined(ty),
            ConstantKind::String(text) => self.out.string(&self.names[text]),
            ConstantKind::Composite(&[only]) if ty.is_numeric() => self.constant_id(only),
            ConstantKind::Composite(members) => {
                let members = members.iter().filter(|&&member| holds_data(&self.module.types, constants.ty(member)));
                let members: Words = members.map(|&member| self.defined_constant_id(member)).collect();
                let ty = self.type_id(ty);
                self.out.unique_constant(Op::ConstantComposite, ty, &members)
            }
        };
        self.constants[value.index()] = id;
        id
    }

    /// Zero stands in for an undefined member, which not every driver takes in a constant.
    fn defined_constant_id(&mut self, value: Value) -> Id {
        if !self.module.constants.is_undefined(value) {
            return self.constant_id(value);
        }
        let ty = self.type_id(self.module.constants.ty(value));
        self.out.unique_constant(Op::ConstantNull, ty, &[])
    }

    pub(super) fn undefined(&mut self, ty: Type) -> Id {
        let ty = self.type_id(ty);
        self.out.unique_constant(Op::Undef, ty, &[])
    }

    pub(super) fn scalar_id(&mut self, constant: Constant) -> Id {
        let ty = self.type_id(Type::scalar(constant.scalar));
        match constant.scalar {
            Scalar::Bool if constant.is_zero() => self.out.unique_constant(Op::ConstantFalse, ty, &[]),
            Scalar::Bool => self.out.unique_constant(Op::ConstantTrue, ty, &[]),
            _ => self.out.unique_constant(Op::Constant, ty, &literal_words(constant)),
        }
    }

    pub(super) fn u32_id(&mut self, number: u32) -> Id {
        self.scalar_id(Constant::from_bits(Scalar::U32, number.into()))
    }

    /// A constant with `number` in each lane of a scalar or vector.
    pub(super) fn splat_constant(&mut self, ty: Type, number: i64) -> Id {
        let scalar = self.scalar_id(Constant::from_int(ty.element(), number));
        if ty.lanes() == 1 {
            return scalar;
        }
        let type_id = self.type_id(ty);
        self.out.unique_constant(Op::ConstantComposite, type_id, &Words::from_elem(scalar, ty.lanes() as usize))
    }

    /// The scalar that is in every lane of a vector that is not constant.
    pub(super) fn splat_source(&self, vector: Value) -> Option<Value> {
        let (&first, rest) =
            (self.body.op(vector) == Ir::Compose).then(|| self.body.operands(vector))?.split_first()?;
        (self.type_of(first).is_scalar() && rest.iter().all(|&lane| lane == first)).then_some(first)
    }

    /// Whether a value and its one member are the same in SPIR-V.
    pub(super) fn is_its_member(&self, ty: Type) -> bool {
        ty.is_numeric() && self.module.types.member_count(ty) <= 1
    }

    /// The position of a field in the SPIR-V struct, or else `index` itself.
    pub(super) fn member_index(&self, ty: Type, index: u32) -> u32 {
        let types = &self.module.types;
        types.as_struct(ty).map_or(index, |definition| {
            definition.fields[..index as usize].iter().filter(|field| holds_data(types, field.ty)).count() as u32
        })
    }

    fn extract(&mut self, ty: Type, mut whole: Value, index: Value) -> Id {
        if self.is_its_member(self.type_of(whole)) {
            return self.id(whole);
        }
        let Some(index) = self.module.constants.as_u32(index) else {
            let operands = self.ids(&[whole, index]);
            return self.emit(Op::VectorExtractDynamic, ty, &operands);
        };
        let mut path = Words::from_elem(self.member_index(self.type_of(whole), index), 1);
        // One instruction can take a scalar from a matrix.
        while self.body.op(whole) == Ir::Extract
            && self.function.ids[whole.index()] == NO_ID
            && let Some(outer) = self.module.constants.as_u32(self.body.operand(whole, 1))
        {
            whole = self.body.operand(whole, 0);
            if !self.is_its_member(self.type_of(whole)) {
                path.push(self.member_index(self.type_of(whole), outer));
            }
        }
        path.push(self.id(whole));
        path.reverse();
        self.emit(Op::CompositeExtract, ty, &path)
    }

    fn compose(&mut self, ty: Type, members: &[Value]) -> Id {
        if self.is_its_member(ty) {
            return self.id(members[0]);
        } else if !ty.is_vector() {
            let present = members.iter().filter(|&&member| holds_data(&self.module.types, self.type_of(member)));
            let members = self.ids(&present.copied().collect::<hlslc_ir::Values>());
            return self.emit(Op::CompositeConstruct, ty, &members);
        }
        let lanes: SmallVec<[Lane; 4]> = members.iter().map(|&member| self.lane_source(member)).collect();
        let shortcut = self.shuffle(ty, members, &lanes).or_else(|| self.insert(ty, members, &lanes));
        shortcut.unwrap_or_else(|| self.concatenate(ty, members, &lanes))
    }

    fn lane_source(&self, scalar: Value) -> Lane {
        if self.module.constants.is_undefined(scalar) {
            return Lane::Undefined;
        } else if self.body.op(scalar) != Ir::Extract {
            return Lane::Other;
        }
        let (vector, index) = (self.body.operand(scalar, 0), self.body.operand(scalar, 1));
        let is_vector = self.type_of(vector).is_vector() && self.type_of(vector).lanes() > 1;
        self.module.constants.as_u32(index).filter(|_| is_vector).map_or(Lane::Other, |index| Lane::Of(vector, index))
    }

    /// One instruction, if the lanes come from two vectors, or from one vector and constants.
    fn shuffle(&mut self, ty: Type, members: &[Value], lanes: &[Lane]) -> Option<Id> {
        let mut sources =
            lanes.iter().filter_map(|lane| if let Lane::Of(vector, _) = lane { Some(*vector) } else { None });
        let first = sources.next()?;
        let second = sources.find(|&other| other != first);
        let first_length = self.type_of(first).lanes();
        let (mut indices, mut constants) = (Words::new(), hlslc_ir::Values::new());
        for (&member, &lane) in members.iter().zip(lanes) {
            indices.push(match lane {
                Lane::Of(vector, index) if vector == first => index,
                Lane::Of(vector, index) if Some(vector) == second => first_length + index,
                Lane::Undefined => UNDEFINED_LANE,
                _ if member.is_constant() && second.is_none() => {
                    constants.push(member);
                    first_length + constants.len() as u32 - 1
                }
                _ => return None,
            });
        }
        let first = self.id(first);
        let second = match (second, constants.first()) {
            (Some(second), _) => self.id(second),
            (None, Some(&constant)) => {
                constants.resize(constants.len().max(2), constant);
                let (ty, members) =
                    (self.type_id(Type::vector(ty.element(), constants.len() as u32)), self.ids(&constants));
                self.out.unique_constant(Op::ConstantComposite, ty, &members)
            }
            (None, None) => first,
        };
        indices.insert_from_slice(0, &[first, second]);
        Some(self.emit(Op::VectorShuffle, ty, &indices))
    }

    /// Inserts, if at least half of the lanes are those of a vector of the same type.
    fn insert(&mut self, ty: Type, members: &[Value], lanes: &[Lane]) -> Option<Id> {
        let is_kept = |vector: Value, index: usize| lanes[index] == Lane::Of(vector, index as u32);
        let is_base = |&vector: &Value| {
            self.type_of(vector) == ty
                && (0..lanes.len()).filter(|&index| is_kept(vector, index)).count() * 2 >= lanes.len()
        };
        let mut sources =
            lanes.iter().filter_map(|lane| if let Lane::Of(vector, _) = lane { Some(*vector) } else { None });
        let base = sources.find(is_base)?;
        let mut result = self.id(base);
        for index in (0..lanes.len()).filter(|&index| !is_kept(base, index) && lanes[index] != Lane::Undefined) {
            let scalar = self.id(members[index]);
            result = self.emit(Op::CompositeInsert, ty, &[scalar, result, index as u32]);
        }
        Some(result)
    }

    /// Constructs a vector from scalars and whole shorter vectors.
    fn concatenate(&mut self, ty: Type, members: &[Value], lanes: &[Lane]) -> Id {
        let (mut parts, mut at) = (Words::new(), 0);
        while at < members.len() {
            let mut part = members[at];
            if let Lane::Of(vector, 0) = lanes[at]
                && (0..self.type_of(vector).lanes())
                    .all(|index| lanes.get(at + index as usize) == Some(&Lane::Of(vector, index)))
            {
                part = vector;
            }
            at += self.type_of(part).lanes() as usize;
            parts.push(self.id(part));
        }
        self.emit(Op::CompositeConstruct, ty, &parts)
    }
}

/// A number as the operand of `OpConstant` or `OpSwitch`. A narrow signed one is extended with its sign.
pub fn literal_words(constant: Constant) -> SmallVec<[u32; 2]> {
    let bits = if constant.scalar.is_signed() { constant.to_int() as u64 } else { constant.bits };
    [bits as u32, (bits >> 32) as u32][..constant.scalar.bits().div_ceil(32) as usize].into()
}
