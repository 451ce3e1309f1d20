//! Checks inline SPIR-V where it is written, so that errors have a location.

use hlslc_ir::Origin;
use hlslc_lang::{InlineOperand, InlineType, Object, Type, TypeKind};
use spirv::{BuiltIn, Capability, MemoryAccess, Op, StorageClass};

use super::grammar::{self, Defines, Needs};
use super::{Operand, as_written, typing, words_of};
use crate::emit::Emitter;
use crate::emit::types::has_inline_offset;
use crate::messages::{InlineFault, Message};

/// Inline SPIR-V that needs one of some capabilities. Whether the module has one is known only at its end.
pub struct Need {
    origin: Origin,
    name: String,
    capabilities: Vec<Capability>,
}

impl Emitter<'_> {
    /// Runs `check`, unless `-Vd` is given.
    pub(super) fn check_inline(
        &mut self,
        name: impl Fn() -> String,
        check: impl FnOnce() -> Result<Needs, InlineFault>,
    ) {
        if self.options.trusts_inline {
            return;
        }
        match check() {
            Ok(needs) => {
                let needs = needs.into_iter().filter(|capabilities| !capabilities.is_empty());
                self.inline_needs.extend(needs.map(|capabilities| Need {
                    origin: self.origin,
                    name: name(),
                    capabilities,
                }));
            }
            Err(fault) => _ = self.error(Message::BadInline(&name(), fault)),
        }
    }

    pub(in crate::emit) fn check_inline_needs(&mut self) {
        let declared: Vec<_> = self.features.capabilities().collect();
        let mut reported = Vec::new();
        for Need { origin, name, capabilities } in std::mem::take(&mut self.inline_needs) {
            let is_met = declared.iter().any(|&one| capabilities.iter().any(|&other| grammar::implies(one, other)));
            if !is_met && !reported.contains(&capabilities[0]) {
                reported.push(capabilities[0]);
                self.origin = origin;
                self.error(Message::BadInline(&name, InlineFault::Capability(capabilities[0])));
            }
        }
    }

    /// Checks the capability that a `vk::ext_capability` declares.
    pub(in crate::emit) fn check_capability(&mut self, number: u32) {
        let needs = match Capability::from_u32(number) {
            Some(Capability::CooperativeMatrixKHR) => Ok(vec![vec![Capability::VulkanMemoryModel]]),
            known => known.map(|_| Needs::new()).ok_or(InlineFault::Unknown),
        };
        self.check_inline(|| format!("capability {number}"), || needs);
    }

    /// Checks the type of a `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    pub(in crate::emit) fn check_built_in(&mut self, number: u32, ty: Type) {
        self.check_inline(
            || format!("built-in {number}"),
            || {
                let built_in = BuiltIn::from_u32(number).ok_or(InlineFault::Unknown)?;
                typing::check_built_in(built_in, as_written(ty)).map(|()| Needs::new())
            },
        );
    }

    pub(super) fn check_type(&mut self, inline: &InlineType, is_in_buffer: bool, operands: &[Operand]) {
        let types = &self.module.types;
        let lacks_offsets =
            |kind| matches!(kind, TypeKind::Struct(id) if !types.structs[id].fields.iter().all(has_inline_offset));
        self.check_inline(
            || grammar::name(inline.opcode),
            || {
                let needs = grammar::check(inline.opcode, Defines::Type, operands)?;
                typing::check_type(inline.opcode, operands)?;
                match (Op::from_u32(inline.opcode), &inline.operands[..]) {
                    (Some(Op::TypePointer), &[_, InlineOperand::Type(pointee)]) => {
                        let is_address = operands[0].words[0] == StorageClass::PhysicalStorageBuffer as u32;
                        let is_unplaced = is_address && !is_in_buffer && types.contains(pointee, &lacks_offsets);
                        if is_unplaced { Err(InlineFault::NoOffsets) } else { Ok(needs) }
                    }
                    _ if is_in_buffer && inline.size == 0 => Err(InlineFault::NoSize),
                    _ => Ok(needs),
                }
            },
        );
    }

    /// Whether this is a load or a store with an alignment that cannot be that of its value.
    fn is_misaligned(&self, opcode: u32, result: Type, operands: &[Operand]) -> bool {
        let (ty, access) = match (Op::from_u32(opcode), operands) {
            (Some(Op::Load), [_, access @ ..]) => (result, words_of(access)),
            (Some(Op::Store), [_, value, access @ ..]) => (value.kind.value_type(), words_of(access)),
            _ => return false,
        };
        let [access, alignment, ..] = access[..] else { return false };
        let is_wider = |kind| matches!(kind, TypeKind::Numeric(scalar, _) if scalar.bytes() > alignment);
        access & MemoryAccess::ALIGNED.bits() != 0
            && (!alignment.is_power_of_two() || self.module.types.contains(ty, &is_wider))
    }

    pub(super) fn check_instruction(&mut self, set: Option<&str>, opcode: u32, result: Type, operands: &[Operand]) {
        let is_inline = |ty| matches!(self.module.types.kind(ty), TypeKind::Object(Object::Inline(_)));
        // A cast is how a value of an inline type is made, and its rule allows for that.
        let knows_types = (set, opcode) == (None, Op::Bitcast as u32)
            || !is_inline(result) && !operands.iter().any(|operand| is_inline(operand.kind.value_type()));
        let name = || set.map_or_else(|| grammar::name(opcode), |set| format!("instruction {opcode} of '{set}'"));
        let is_misaligned = set.is_none() && self.is_misaligned(opcode, result, operands);
        self.check_inline(name, || {
            if is_misaligned {
                return Err(InlineFault::Alignment);
            }
            let needs = match set {
                Some(set) => grammar::check_extended(set, opcode, operands),
                None if result == Type::VOID => grammar::check(opcode, Defines::Nothing, operands),
                None => grammar::check(opcode, Defines::Value, operands),
            }?;
            if knows_types {
                typing::check(set, opcode, result, operands)?;
            }
            Ok(needs)
        });
    }
}
