//! The operations of work graphs.

use hlslc_ir::{Builder, Value};
use hlslc_lang::{NodeKind, Object, Operation, Scalar, Type, TypeKind};

use super::call;
use crate::opcode::Opcode;
use crate::stage::node::Record;

/// The handle of an entry point's input or output.
pub(super) fn create_handle(b: &mut Builder, ty: Type, position: u32, record: Record) -> Value {
    let opcode = if record.is_input() { Opcode::CreateNodeInputRecordHandle } else { Opcode::CreateNodeOutputHandle };
    let position = b.u32(position);
    let handle = call(b, opcode, ty, &[position]);
    annotate(b, handle, record)
}

fn annotate(b: &mut Builder, handle: Value, record: Record) -> Value {
    let opcode = if record.is_records() { Opcode::AnnotateNodeRecordHandle } else { Opcode::AnnotateNodeHandle };
    let words = [b.u32(record.flags.bits()), b.u32(record.size)];
    let properties = b.compose(Type::vector(Scalar::U32, 2), &words);
    call(b, opcode, b.ty(handle), &[handle, properties])
}

pub(super) fn lower(b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
    use Operation::*;
    let opcode = match operation {
        RemainingRecursionLevels => Opcode::GetRemainingRecursionLevels,
        NodeInputCount => Opcode::GetInputRecordCount,
        NodeOutputIsValid => Opcode::NodeOutputIsValid,
        NodeOutputComplete => Opcode::OutputComplete,
        FinishedCrossGroupSharing => Opcode::FinishedCrossGroupSharing,
        GroupIncrementOutputCount | ThreadIncrementOutputCount => {
            let per_thread = b.bool(operation == ThreadIncrementOutputCount);
            return Some(call(b, Opcode::IncrementOutputCount, ty, &[operands[0], operands[1], per_thread]));
        }
        NodeOutputAt | NodeOutputRecords => {
            let TypeKind::Object(Object::Node { kind, record }) = b.module.types.kind(ty) else { return None };
            let per_thread = b.bool(kind == NodeKind::ThreadNodeOutputRecords);
            let handle = match operation {
                NodeOutputAt => call(b, Opcode::IndexNodeHandle, ty, operands),
                _ => call(b, Opcode::AllocateNodeOutputRecords, ty, &[operands[0], operands[1], per_thread]),
            };
            return Some(annotate(b, handle, Record::new(&b.module.types, kind, record)));
        }
        _ => return None,
    };
    Some(call(b, opcode, ty, operands))
}
