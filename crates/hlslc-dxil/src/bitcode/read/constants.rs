//! Reads a block's constants, which can refer to those after them.

use super::stream::{Block, Record};
use super::{MAX_NESTING, MAX_PARTS, Reader};
use crate::bitcode::codes::{block, constant::*};
use crate::llvm::{CastOperator, Constant, Type, TypeId, Value};

/// The constants of a block, each with its value and the number of its parts once it is made.
struct Pending<'a> {
    records: Vec<(TypeId, &'a Record)>,
    made: Vec<Option<(Value, u32)>>,
}

/// Undoes [`crate::bitcode::stream::signed`].
pub(super) fn from_signed(word: u64) -> i64 {
    match word {
        1 => i64::MIN,
        _ if word & 1 != 0 => -((word >> 1) as i64),
        _ => (word >> 1) as i64,
    }
}

impl Reader {
    /// Adds the constants of a module or a function to the values.
    pub(super) fn constants(&mut self, owner: &Block) -> Option<()> {
        let (mut records, mut ty) = (Vec::new(), TypeId::I32);
        for record in owner.records_in(block::CONSTANTS) {
            match record.code {
                SET_TYPE => ty = self.ty(*record.operands.first()?)?,
                _ => records.push((ty, record)),
            }
        }
        let mut pending = Pending { made: vec![None; records.len()], records };
        let ids = self.values.len() as u64..(self.values.len() + pending.made.len()) as u64;
        let values: Vec<_> = ids.map(|id| Some(self.constant(&mut pending, id, 0)?.0)).collect::<Option<_>>()?;
        self.values.extend(values);
        Some(())
    }

    fn constant(&mut self, pending: &mut Pending, id: u64, depth: u32) -> Option<(Value, u32)> {
        let Some(index) = (id as usize).checked_sub(self.values.len()) else {
            return Some((self.values[id as usize], 1)).filter(|(value, _)| value.is_constant());
        };
        if let Some(made) = *pending.made.get(index).filter(|_| depth < MAX_NESTING)? {
            return Some(made);
        }
        let (ty, Record { code, operands }) = pending.records[index];
        let part_ids: Vec<u64> = match *code {
            AGGREGATE => operands.clone(),
            CAST => vec![*operands.get(2)?],
            // Pairs of a type and a value, after the type that is pointed to.
            ELEMENT_POINTER | IN_BOUNDS_ELEMENT_POINTER => {
                operands.iter().skip(operands.len() % 2 + 1).step_by(2).copied().collect()
            }
            _ => Vec::new(),
        };
        let parts: Vec<_> =
            part_ids.into_iter().map(|part| self.constant(pending, part, depth + 1)).collect::<Option<_>>()?;
        let size =
            Some(parts.iter().map(|part| part.1).fold(1, u32::saturating_add)).filter(|size| *size < MAX_PARTS)?;
        let parts: smallvec::SmallVec<_> = parts.into_iter().map(|part| part.0).collect();
        let constant = match (*code, &self.module.types[ty]) {
            (NULL, Type::Integer(_) | Type::Half | Type::Float | Type::Double) => Constant::Scalar(0),
            (NULL, _) => Constant::Zero,
            (UNDEFINED, _) => Constant::Undefined,
            (INTEGER, Type::Integer(_)) => Constant::Scalar(from_signed(*operands.first()?) as u64),
            (FLOAT, _) if ty.is_float() => Constant::Scalar(*operands.first()?),
            (AGGREGATE, _) => Constant::Aggregate(parts),
            (DATA | STRING, Type::Array(..) | Type::Vector(..)) => Constant::Data(operands[..].into()),
            (TERMINATED_STRING, Type::Array(..)) => Constant::Data(operands.iter().copied().chain([0]).collect()),
            (CAST, _) => Constant::Cast(CastOperator::from_code(operands[0])?, parts[0]),
            (ELEMENT_POINTER | IN_BOUNDS_ELEMENT_POINTER, _) => {
                self.pointer_parts(self.module.type_of(*parts.first()?))?;
                Constant::ElementPointer(parts)
            }
            _ => return None,
        };
        Some(*pending.made[index].insert((self.module.constant(ty, constant), size)))
    }
}
