//! The operands of barriers, and the stages that each combination needs.

use crate::opcode::{Opcode, Stages};

bitflags::bitflags! {
    /// The operand of `Barrier`.
    #[derive(Clone, Copy, PartialEq)]
    pub struct BarrierMode: u32 {
        const SYNC_GROUP = 1;
        const DEVICE_FENCE = 2;
        const GROUP_SHARED_FENCE = 8;
    }

    /// `MEMORY_TYPE_FLAG`.
    #[derive(Clone, Copy, PartialEq)]
    struct MemoryTypes: u32 {
        const UAV = 1;
        const GROUP_SHARED = 2;
        const NODE = 4 | 8;
    }

    /// `BARRIER_SEMANTIC_FLAG`.
    #[derive(Clone, Copy)]
    struct Semantics: u32 {
        const GROUP_SYNC = 1;
        const GROUP_SCOPE = 2;
        const DEVICE_SCOPE = 4;
    }
}

/// What a barrier asks of the stage that runs it.
pub struct BarrierNeeds {
    pub group: bool,
    pub node: bool,
    /// Whether all its flags exist.
    pub is_valid: bool,
    /// It neither waits nor fences, which the barrier of older shader models cannot say.
    pub is_idle: bool,
}

impl BarrierNeeds {
    /// Of an operation whose first two operands have these values, or 0 if they have none.
    pub fn of(opcode: Opcode, first: u32, second: u32) -> Option<BarrierNeeds> {
        let memory = match opcode {
            Opcode::Barrier => {
                return Some(BarrierNeeds {
                    group: first != BarrierMode::DEVICE_FENCE.bits(),
                    node: false,
                    is_valid: true,
                    is_idle: false,
                });
            }
            // `ALL_MEMORY` means all that the stage has.
            Opcode::BarrierByMemoryType if first != MemoryTypes::all().bits() => MemoryTypes::from_bits_retain(first),
            Opcode::BarrierByMemoryType | Opcode::BarrierByMemoryHandle => MemoryTypes::UAV,
            Opcode::BarrierByNodeRecordHandle => MemoryTypes::NODE,
            _ => return None,
        };
        let semantics = Semantics::from_bits_retain(second);
        let is_busy = semantics.contains(Semantics::GROUP_SYNC)
            || MemoryTypes::from_bits_retain(first).contains(MemoryTypes::GROUP_SHARED)
            || memory.contains(MemoryTypes::UAV) && !semantics.is_empty();
        Some(BarrierNeeds {
            is_idle: opcode == Opcode::BarrierByMemoryType && !is_busy,
            group: memory.contains(MemoryTypes::GROUP_SHARED)
                || semantics.intersects(Semantics::GROUP_SYNC | Semantics::GROUP_SCOPE),
            node: memory.intersects(MemoryTypes::NODE),
            is_valid: MemoryTypes::all().contains(memory) && Semantics::all().contains(semantics),
        })
    }

    pub fn stages(&self) -> Stages {
        match (self.node, self.group) {
            (true, _) => Stages::Node,
            (_, true) => Stages::Group,
            _ => Stages::Any,
        }
    }
}
