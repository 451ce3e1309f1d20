//! Wave and quad operations.

use hlslc_ir::Value;
use hlslc_lang::{Operation, Reduction, Scalar, Type};
use spirv::{BuiltIn, Capability, GroupOperation, Op, Scope};

use super::Emitter;
use crate::words::{Id, Words};

const BALLOT: Type = Type::vector(Scalar::U32, 4);

fn reduction_instruction(reduction: Reduction, scalar: Scalar) -> Op {
    let pick = |float, signed, unsigned| match scalar {
        _ if scalar.is_float() => float,
        _ if scalar.is_signed() => signed,
        _ => unsigned,
    };
    match reduction {
        Reduction::And if scalar == Scalar::Bool => Op::GroupNonUniformLogicalAnd,
        Reduction::Or if scalar == Scalar::Bool => Op::GroupNonUniformLogicalOr,
        Reduction::Xor if scalar == Scalar::Bool => Op::GroupNonUniformLogicalXor,
        Reduction::And => Op::GroupNonUniformBitwiseAnd,
        Reduction::Or => Op::GroupNonUniformBitwiseOr,
        Reduction::Xor => Op::GroupNonUniformBitwiseXor,
        Reduction::Sum => pick(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd),
        Reduction::Product => pick(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul),
        Reduction::Min => pick(Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin),
        Reduction::Max => pick(Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax),
    }
}

impl Emitter<'_> {
    /// Writes an instruction whose first operand is the subgroup scope.
    fn across_wave(&mut self, capability: Capability, op: Op, ty: Type, operands: &[u32]) -> Id {
        if capability == Capability::GroupNonUniformQuad {
            self.prefer_quads();
        }
        self.require(capability);
        let mut words = Words::from_elem(self.u32_id(Scope::Subgroup as u32), 1);
        words.extend_from_slice(operands);
        self.emit(op, ty, &words)
    }

    pub(super) fn wave_operation(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        use Capability::{
            GroupNonUniformArithmetic as Arithmetic, GroupNonUniformBallot as Ballot, GroupNonUniformVote as Vote,
        };
        use Operation::*;
        if operation.effect() != hlslc_lang::Effect::CrossLane && operation != WaveLaneCount {
            return None;
        }
        let ids = self.ids(operands);
        Some(match operation {
            WaveLaneCount => self.load_built_in(BuiltIn::SubgroupSize, Type::U32),
            WaveLaneIndex => self.load_built_in(BuiltIn::SubgroupLocalInvocationId, Type::U32),
            WaveIsFirstLane => self.across_wave(Capability::GroupNonUniform, Op::GroupNonUniformElect, ty, &[]),
            WaveAny => self.across_wave(Vote, Op::GroupNonUniformAny, ty, &ids),
            WaveAll => self.across_wave(Vote, Op::GroupNonUniformAll, ty, &ids),
            WaveAllEqual => self.all_equal(ids[0], self.type_of(operands[0]), ty),
            WaveBallot => self.across_wave(Ballot, Op::GroupNonUniformBallot, ty, &ids),
            WaveCountBits => self.count_lanes(ids[0], None, GroupOperation::Reduce),
            WavePrefixCountBits => self.count_lanes(ids[0], None, GroupOperation::ExclusiveScan),
            WaveMultiPrefixCountBits => self.count_lanes(ids[0], Some(ids[1]), GroupOperation::ExclusiveScan),
            WaveReadLaneFirst => self.across_wave(Ballot, Op::GroupNonUniformBroadcastFirst, ty, &ids),
            WaveReadLaneAt => {
                let lane = self.id_as(operands[1], Scalar::U32);
                self.across_wave(Capability::GroupNonUniformShuffle, Op::GroupNonUniformShuffle, ty, &[ids[0], lane])
            }
            WaveActive(reduction) | WavePrefix(reduction) => {
                let scan = if matches!(operation, WaveActive(_)) {
                    GroupOperation::Reduce
                } else {
                    GroupOperation::ExclusiveScan
                };
                self.across_wave(Arithmetic, reduction_instruction(reduction, ty.element()), ty, &[scan as u32, ids[0]])
            }
            WaveMultiPrefix(reduction) => {
                let scan = GroupOperation::PartitionedExclusiveScanEXT as u32;
                self.across_wave(
                    Capability::GroupNonUniformPartitionedEXT,
                    reduction_instruction(reduction, ty.element()),
                    ty,
                    &[scan, ids[0], ids[1]],
                )
            }
            WaveMatch => self.match_lanes(ids[0], self.type_of(operands[0])),
            QuadReadLaneAt => self.quad_read(ty, ids[0], operands[1]),
            QuadReadAcrossX => self.quad_swap(ty, ids[0], 0),
            QuadReadAcrossY => self.quad_swap(ty, ids[0], 1),
            QuadReadAcrossDiagonal => self.quad_swap(ty, ids[0], 2),
            QuadAny | QuadAll => self.quad_vote(operation == QuadAll, ids[0]),
            _ => return None,
        })
    }

    /// SPIR-V compares whole vectors, and HLSL each lane.
    fn all_equal(&mut self, value: Id, from: Type, ty: Type) -> Id {
        let vote = |this: &mut Self, scalar| {
            this.across_wave(Capability::GroupNonUniformVote, Op::GroupNonUniformAllEqual, Type::BOOL, &[scalar])
        };
        if ty.lanes() == 1 {
            return vote(self, value);
        }
        let lane = |index| {
            let scalar = self.emit(Op::CompositeExtract, Type::scalar(from.element()), &[value, index]);
            vote(self, scalar)
        };
        let lanes: Words = (0..ty.lanes()).map(lane).collect();
        self.emit(Op::CompositeConstruct, ty, &lanes)
    }

    fn count_lanes(&mut self, condition: Id, mask: Option<Id>, scan: GroupOperation) -> Id {
        let capability = Capability::GroupNonUniformBallot;
        let mut ballot = self.across_wave(capability, Op::GroupNonUniformBallot, BALLOT, &[condition]);
        if let Some(mask) = mask {
            ballot = self.emit(Op::BitwiseAnd, BALLOT, &[ballot, mask]);
        }
        self.across_wave(capability, Op::GroupNonUniformBallotBitCount, Type::U32, &[scan as u32, ballot])
    }

    fn match_lanes(&mut self, value: Id, ty: Type) -> Id {
        self.require(Capability::GroupNonUniformPartitionedEXT);
        let Some((rows, columns)) = crate::layout::true_matrix(ty) else {
            return self.emit(Op::GroupNonUniformPartitionEXT, BALLOT, &[value]);
        };
        let row_type = Type::vector(ty.element(), columns);
        let match_row = |index| {
            let row = self.emit(Op::CompositeExtract, row_type, &[value, index]);
            self.match_lanes(row, row_type)
        };
        let masks: Words = (0..rows).map(match_row).collect();
        masks[1..].iter().fold(masks[0], |all, &mask| self.emit(Op::BitwiseAnd, BALLOT, &[all, mask]))
    }

    fn quad_swap(&mut self, ty: Type, value: Id, direction: u32) -> Id {
        let direction = self.u32_id(direction);
        self.across_wave(Capability::GroupNonUniformQuad, Op::GroupNonUniformQuadSwap, ty, &[value, direction])
    }

    /// Before SPIR-V 1.5 the lane of a broadcast must be constant, so all four are read and one is chosen.
    fn quad_read(&mut self, ty: Type, value: Id, lane: Value) -> Id {
        let read = |this: &mut Self, lane| {
            this.across_wave(Capability::GroupNonUniformQuad, Op::GroupNonUniformQuadBroadcast, ty, &[value, lane])
        };
        let lane_id = self.id_as(lane, Scalar::U32);
        if lane.is_constant() || self.minor_version() >= 5 {
            return read(self, lane_id);
        }
        let zero = self.u32_id(0);
        (1..4).fold(read(self, zero), |chosen, number| {
            let number = self.u32_id(number);
            let (candidate, mut is_it) = (read(self, number), self.emit(Op::IEqual, Type::BOOL, &[lane_id, number]));
            if ty.lanes() > 1 {
                is_it = self.emit(
                    Op::CompositeConstruct,
                    ty.with_element(Scalar::Bool),
                    &Words::from_elem(is_it, ty.lanes() as usize),
                );
            }
            self.emit(Op::Select, ty, &[is_it, candidate, chosen])
        })
    }

    fn quad_vote(&mut self, is_all: bool, condition: Id) -> Id {
        if self.options.allows("SPV_KHR_quad_control") && self.minor_version() >= 3 {
            self.require(Capability::QuadControlKHR);
            self.prefer_quads();
            return self.emit(
                if is_all { Op::GroupNonUniformQuadAllKHR } else { Op::GroupNonUniformQuadAnyKHR },
                Type::BOOL,
                &[condition],
            );
        }
        (0..2).fold(condition, |so_far, direction| {
            let neighbour = self.quad_swap(Type::BOOL, so_far, direction);
            self.emit(if is_all { Op::LogicalAnd } else { Op::LogicalOr }, Type::BOOL, &[so_far, neighbour])
        })
    }
}
