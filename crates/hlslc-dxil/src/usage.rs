//! What the optimised code uses of its resources and signatures, and the rules about that.

use cranelift_entity::SecondaryMap;
use hlslc_interface::semantic::Role;
use hlslc_interface::signature::SignatureKind;
use hlslc_ir::{Body, Entry, Module, Op, ResourceId, Value};
use hlslc_lang::layout::ROW_SIZE;
use hlslc_lang::{Operation, Stage};
use hlslc_source::Diagnostics;

use crate::code_rules;
use crate::lower::opcode_of;
use crate::messages::Error;
use crate::opcode::Opcode;
use crate::stage::EntryInterface;

#[derive(Clone, Default)]
pub struct ResourceUse {
    pub is_live: bool,
    /// The step of its counter, if that is used.
    pub counter: Option<u32>,
    pub has_64bit_atomics: bool,
    /// The offsets that are read of a constant buffer. An array that is indexed at run time has its first.
    pub offsets: Vec<u32>,
}

pub fn resource_uses(module: &Module, diagnostics: &mut Diagnostics) -> SecondaryMap<ResourceId, ResourceUse> {
    let mut uses: SecondaryMap<ResourceId, ResourceUse> = SecondaryMap::new();
    for body in module.functions.values().map(|function| &function.body) {
        for (_, inst) in body.iter() {
            let operands = body.operands_of(inst);
            match (inst.op, operands.first().map_or(Op::Nop, |first| body.op(*first))) {
                (Op::Handle(id), _) => uses[id].is_live = true,
                (Op::Extract, row) if opcode_of(row) == Some(Opcode::CBufferLoadLegacy) => {
                    let &[handle, row] = body.operands(operands[0]) else { continue };
                    let Op::Handle(id) = body.op(handle) else { continue };
                    let within = module.constants.as_u32(operands[1]).unwrap_or(0) * inst.ty.element().bytes();
                    uses[id].offsets.push(constant_term(module, body, row).wrapping_mul(ROW_SIZE).wrapping_add(within));
                }
                (Op::Target(_), Op::Handle(id)) => match opcode_of(inst.op) {
                    Some(Opcode::BufferUpdateCounter) => {
                        let step = module.constants.as_u32(operands[1]);
                        if std::mem::replace(&mut uses[id].counter, step).is_some_and(|earlier| Some(earlier) != step) {
                            module.report(diagnostics, inst.origin, Error::CounterBothWays.to_string());
                        }
                    }
                    Some(Opcode::AtomicBinOp | Opcode::AtomicCompareExchange) => {
                        uses[id].has_64bit_atomics |= inst.ty.element().bits() == 64;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
    uses
}

/// A constant, or the constant that is added to something.
fn constant_term(module: &Module, body: &Body, value: Value) -> u32 {
    let term = if body.op(value) == Op::Do(Operation::Add) { body.operand(value, 1) } else { value };
    module.constants.as_u32(term).unwrap_or(0)
}

/// A read or a write of one column of a signature element.
pub struct ElementAccess {
    pub kind: SignatureKind,
    pub id: usize,
    /// Absent if it is no constant.
    pub row: Option<u32>,
    pub column: u32,
    pub is_store: bool,
}

impl ElementAccess {
    pub fn of(module: &Module, opcode: Opcode, operands: &[Value]) -> Option<ElementAccess> {
        use Opcode::*;
        let (kind, is_store) = match opcode {
            LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => {
                (SignatureKind::Input, false)
            }
            LoadOutputControlPoint => (SignatureKind::Output, false),
            LoadPatchConstant => (SignatureKind::Patch, false),
            StoreOutput | StoreVertexOutput => (SignatureKind::Output, true),
            StorePatchConstant | StorePrimitiveOutput => (SignatureKind::Patch, true),
            _ => return None,
        };
        let number = |index: usize| module.constants.as_u32(operands[index]);
        Some(ElementAccess { kind, id: number(0)? as usize, row: number(1), column: number(2)?, is_store })
    }
}

/// Fills in what the code tells about an entry point: the masks of its elements, and the size of a mesh payload.
pub fn scan_entry(module: &Module, entry: &Entry, interface: &mut EntryInterface, diagnostics: &mut Diagnostics) {
    for body in entry.functions().map(|function| &module.functions[function.function].body) {
        for (_, inst) in body.iter() {
            if let Some(access) =
                opcode_of(inst.op).and_then(|opcode| ElementAccess::of(module, opcode, body.operands_of(inst)))
            {
                let element = &mut interface.signatures[access.kind][access.id];
                element.used |= 1 << access.column;
                element.dynamically_indexed |= u8::from(access.row.is_none()) << access.column;
            }
        }
    }
    code_rules::check(module, entry, interface, diagnostics);
    let written = if entry.stage == Stage::Hull { SignatureKind::Patch } else { SignatureKind::Output };
    for element in &interface.signatures[written] {
        if !matches!(element.role, Role::Arbitrary | Role::Target) && element.used != (1 << element.columns) - 1 {
            diagnostics.error(element.location, Error::UnwrittenOutput(element.name.clone()).to_string());
        }
    }
}
