//! Atomic operations, counters and barriers.

use hlslc_ir::Value;
use hlslc_lang::{Atomic, MemoryBarrier, Operation, ResourceKind, Scalar, Stage, Type};
use spirv::{Capability, MemorySemantics, Op, Scope, StorageClass};

use super::Emitter;
use super::types::native;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

const DEVICE_MEMORY: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::IMAGE_MEMORY);

// The flags of `Barrier`.
const UAV_MEMORY: u32 = 1;
const GROUP_SHARED_MEMORY: u32 = 2;
const GROUP_SYNC: u32 = 1;
const DEVICE_SCOPE: u32 = 4;

impl Emitter<'_> {
    pub(super) fn synchronizing_operation(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        Some(match operation {
            Operation::Atomic(atomic) => self.atomic(atomic, ty, operands),
            Operation::IncrementCounter => self.change_counter(operands[0], Op::AtomicIAdd, ty),
            Operation::DecrementCounter => {
                let (before, one) = (self.change_counter(operands[0], Op::AtomicISub, ty), self.splat_constant(ty, 1));
                self.emit(Op::ISub, ty, &[before, one])
            }
            Operation::MemoryBarrier(barrier) => {
                use MemoryBarrier::*;
                let memory = match barrier {
                    Group | GroupWithSync => MemorySemantics::WORKGROUP_MEMORY,
                    Device | DeviceWithSync => DEVICE_MEMORY,
                    All | AllWithSync => DEVICE_MEMORY | MemorySemantics::WORKGROUP_MEMORY,
                };
                self.barrier(
                    memory,
                    memory.intersects(DEVICE_MEMORY),
                    matches!(barrier, GroupWithSync | DeviceWithSync | AllWithSync),
                )
            }
            Operation::Barrier => self.barrier_with_flags(operands[0], operands[1]),
            _ => return None,
        })
    }

    /// The scope of a thread group, or else the widest.
    pub(super) fn memory_scope(&mut self, is_group: bool) -> Id {
        let widest = if self.options.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device };
        self.u32_id(if is_group { Scope::Workgroup } else { widest } as u32)
    }

    fn atomic(&mut self, atomic: Atomic, ty: Type, operands: &[Value]) -> Id {
        let (pointer, scalar) = (self.pointer(operands[0]), native(self.type_of(operands[0]).element()));
        let stored = native(pointer.ty.element());
        if stored.bits() != scalar.bits() {
            return self.error(Message::NoVulkanForm("a 64-bit atomic operation on a raw buffer"));
        } else if stored.is_float() && atomic != Atomic::Exchange {
            return self.error(Message::NoVulkanForm("an atomic operation on a float, other than an exchange"));
        } else if matches!(pointer.class, StorageClass::Function | StorageClass::Private) {
            return self.error(Message::NoVulkanForm("an atomic operation on a local or static variable"));
        } else if stored.bits() == 64 {
            self.require(Capability::Int64Atomics);
        }
        let op = match atomic {
            Atomic::Add => Op::AtomicIAdd,
            Atomic::And => Op::AtomicAnd,
            Atomic::Or => Op::AtomicOr,
            Atomic::Xor => Op::AtomicXor,
            Atomic::Min if scalar.is_signed() => Op::AtomicSMin,
            Atomic::Min => Op::AtomicUMin,
            Atomic::Max if scalar.is_signed() => Op::AtomicSMax,
            Atomic::Max => Op::AtomicUMax,
            Atomic::Exchange => Op::AtomicExchange,
            Atomic::CompareExchange => Op::AtomicCompareExchange,
        };
        let is_group = matches!(pointer.class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT);
        let mut ids = Words::from_slice(&[self.address(&pointer), self.memory_scope(is_group)]);
        // One set of semantics for each value, and the new value before the one to compare with.
        ids.resize(ids.len() + operands.len() - 1, self.u32_id(0));
        for &operand in operands[1..].iter().rev() {
            let id = self.id(operand);
            ids.push(self.bitcast(id, self.type_of(operand), Type::scalar(stored)));
        }
        let original = self.emit(op, Type::scalar(stored), &ids);
        if ty.is_numeric() { self.bitcast(original, Type::scalar(stored), ty) } else { NO_ID }
    }

    /// Adds or subtracts one, and gives the count before.
    fn change_counter(&mut self, buffer: Value, op: Op, ty: Type) -> Id {
        let mut pointer = self.descriptor_pointer(buffer, true);
        pointer.chain.push(self.u32_id(0));
        self.point_to(&mut pointer, Type::I32);
        let ids = [self.address(&pointer), self.memory_scope(false), self.u32_id(0), self.splat_constant(Type::I32, 1)];
        let before = self.emit(op, Type::I32, &ids);
        self.convert(before, Type::I32, if ty.is_numeric() { ty.element() } else { Scalar::I32 })
    }

    fn barrier_with_flags(&mut self, memory: Value, semantics: Value) -> Id {
        let constants = &self.module.constants;
        let resource = self.module.types.as_resource(self.type_of(memory));
        let (Some(flags), Some(semantics)) =
            (resource.map(|_| UAV_MEMORY).or(constants.as_u32(memory)), constants.as_u32(semantics))
        else {
            return self.error(Message::NotConstant("the flags of a barrier"));
        };
        let mut kinds = match resource.map(|resource| resource.kind) {
            Some(ResourceKind::RawBuffer | ResourceKind::StructuredBuffer) => MemorySemantics::UNIFORM_MEMORY,
            Some(_) => MemorySemantics::IMAGE_MEMORY,
            None if flags & UAV_MEMORY != 0 => DEVICE_MEMORY,
            None => MemorySemantics::empty(),
        };
        kinds.set(MemorySemantics::WORKGROUP_MEMORY, flags & GROUP_SHARED_MEMORY != 0);
        self.barrier(kinds, semantics & DEVICE_SCOPE != 0, semantics & GROUP_SYNC != 0)
    }

    pub(super) fn barrier(&mut self, mut memory: MemorySemantics, reaches_device: bool, waits: bool) -> Id {
        let stage = self.current_stage();
        if !matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Library) {
            if waits || !reaches_device {
                return self.error(Message::WrongStage("a barrier for a thread group", stage));
            }
            memory.remove(MemorySemantics::WORKGROUP_MEMORY);
        }
        if !memory.is_empty() {
            memory |= MemorySemantics::ACQUIRE_RELEASE;
        }
        let (scope, semantics) = (self.memory_scope(!reaches_device), self.u32_id(memory.bits()));
        if waits {
            let group = self.memory_scope(true);
            self.code.push(Op::ControlBarrier, &[group, scope, semantics]);
        } else if !memory.is_empty() {
            self.code.push(Op::MemoryBarrier, &[scope, semantics]);
        }
        NO_ID
    }
}
