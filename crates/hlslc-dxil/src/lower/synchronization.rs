//! Barriers, and wave and quad operations.

use hlslc_ir::{Builder, Value, Values};
use hlslc_lang::{MemoryBarrier, Operation, Reduction, Scalar, Type, TypeKind};

use super::math::all_lanes;
use super::{Lowering, call, fail};
use crate::barrier::BarrierMode;
use crate::messages::Error;
use crate::opcode::Opcode;

pub(super) fn barrier(b: &mut Builder, operation: Operation, operands: &[Value]) -> Value {
    use BarrierMode as M;
    let Operation::MemoryBarrier(barrier) = operation else {
        let opcode = match b.module.types.kind(b.ty(operands[0])) {
            TypeKind::Resource(_) => Opcode::BarrierByMemoryHandle,
            TypeKind::Object(_) => Opcode::BarrierByNodeRecordHandle,
            _ => Opcode::BarrierByMemoryType,
        };
        if operands.iter().any(|flags| b.ty(*flags).is_numeric() && b.as_u32(*flags).is_none()) {
            return fail(b, Error::BarrierFlagsNotConstant, Type::VOID);
        }
        return call(b, opcode, Type::VOID, operands);
    };
    let mode = match barrier {
        MemoryBarrier::Group => M::GROUP_SHARED_FENCE,
        MemoryBarrier::GroupWithSync => M::GROUP_SHARED_FENCE | M::SYNC_GROUP,
        MemoryBarrier::Device => M::DEVICE_FENCE,
        MemoryBarrier::DeviceWithSync => M::DEVICE_FENCE | M::SYNC_GROUP,
        MemoryBarrier::All => M::DEVICE_FENCE | M::GROUP_SHARED_FENCE,
        MemoryBarrier::AllWithSync => M::DEVICE_FENCE | M::GROUP_SHARED_FENCE | M::SYNC_GROUP,
    };
    let mode = b.u32(mode.bits());
    call(b, Opcode::Barrier, Type::VOID, &[mode])
}

impl Lowering<'_> {
    pub(super) fn wave(
        &mut self,
        b: &mut Builder,
        operation: Operation,
        ty: Type,
        operands: &[Value],
    ) -> Option<Value> {
        use Operation::*;
        use Reduction::*;
        let scalar = operands.first().map_or(Scalar::U32, |first| b.ty(*first).element());
        let is_unsigned = u32::from(scalar.is_unsigned());
        // Each operation numbers its own kinds.
        let (opcode, immediates): (_, &[u32]) = match operation {
            WaveIsFirstLane => (Opcode::WaveIsFirstLane, &[]),
            WaveLaneIndex => (Opcode::WaveGetLaneIndex, &[]),
            WaveAny => (Opcode::WaveAnyTrue, &[]),
            WaveAll => (Opcode::WaveAllTrue, &[]),
            WaveAllEqual => (Opcode::WaveActiveAllEqual, &[]),
            WaveBallot => (Opcode::WaveActiveBallot, &[]),
            WaveReadLaneAt => (Opcode::WaveReadLaneAt, &[]),
            WaveReadLaneFirst => (Opcode::WaveReadLaneFirst, &[]),
            WaveCountBits => (Opcode::WaveAllBitCount, &[]),
            WavePrefixCountBits => (Opcode::WavePrefixBitCount, &[]),
            WaveMultiPrefixCountBits => (Opcode::WaveMultiPrefixBitCount, &[]),
            WaveActive(bitwise @ (Reduction::And | Reduction::Or | Reduction::Xor)) => {
                (Opcode::WaveActiveBit, &[bitwise as u32 - Reduction::And as u32])
            }
            WaveActive(reduction) => (Opcode::WaveActiveOp, &[reduction as u32, is_unsigned]),
            WavePrefix(reduction) => (Opcode::WavePrefixOp, &[reduction as u32, is_unsigned]),
            WaveMultiPrefix(reduction) => {
                let kinds = [Sum, Reduction::And, Reduction::Or, Reduction::Xor, Product];
                (Opcode::WaveMultiPrefixOp, &[kinds.iter().position(|kind| *kind == reduction)? as u32, is_unsigned])
            }
            QuadReadLaneAt => (Opcode::QuadReadLaneAt, &[]),
            QuadReadAcrossX => (Opcode::QuadOp, &[0]),
            QuadReadAcrossY => (Opcode::QuadOp, &[1]),
            QuadReadAcrossDiagonal => (Opcode::QuadOp, &[2]),
            QuadAny | QuadAll if self.options.has_model(7) => (Opcode::QuadVote, &[(operation == QuadAll).into()]),
            QuadAny | QuadAll => return Some(self.quad_vote(b, operation, operands[0])),
            WaveMatch => return Some(wave_match(b, ty, operands[0])),
            _ => return None,
        };
        let mut arguments = all_lanes(b, operands);
        arguments.extend(immediates.iter().map(|number| b.u32(*number)));
        let lacks_bool =
            matches!(opcode, Opcode::QuadOp | Opcode::WavePrefixOp | Opcode::WaveMultiPrefixOp | Opcode::WaveActiveBit);
        if scalar == Scalar::Bool && lacks_bool {
            arguments[0] = b.convert(arguments[0], Scalar::U32);
            let word = call(b, opcode, Type::U32, &arguments);
            return Some(b.convert(word, Scalar::Bool));
        }
        Some(call(b, opcode, ty, &arguments))
    }

    fn quad_vote(&mut self, b: &mut Builder, operation: Operation, condition: Value) -> Value {
        let join = if operation == Operation::QuadAll { Operation::And } else { Operation::Or };
        let word = b.convert(condition, Scalar::U32);
        let joined = (0..3).fold(word, |joined, direction| {
            let direction = b.u32(direction);
            let other = call(b, Opcode::QuadOp, Type::U32, &[word, direction]);
            b.binary(join, joined, other)
        });
        b.convert(joined, Scalar::Bool)
    }
}

/// The lanes of the wave that agree in every component.
fn wave_match(b: &mut Builder, ty: Type, value: Value) -> Value {
    let lanes = b.lanes(value);
    let mask = |lane| {
        let lane = if b.ty(lane) == Type::BOOL { b.convert(lane, Scalar::U32) } else { lane };
        call(b, Opcode::WaveMatch, ty, &[lane])
    };
    let masks: Values = lanes.into_iter().map(mask).collect();
    b.map_lanes(ty, |b, word| {
        let words: Values = masks.iter().map(|mask| b.extract(*mask, word)).collect();
        words[1..].iter().fold(words[0], |all, next| b.and(all, *next))
    })
}
