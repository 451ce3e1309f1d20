//! The operations that belong to one stage: derivatives, `discard`, interpolation, streams and mesh outputs.

use hlslc_ir::Value;
use hlslc_lang::{Operation, Qualifiers, Scalar, Stage, Type};
use spirv::{BuiltIn, Capability, Decoration, GlslStd450Op, MemorySemantics, Op, StorageClass};

use super::Emitter;
use super::memory::Pointer;
use super::types::Layout;
use super::variables::Key;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

impl Emitter<'_> {
    pub(super) fn stage_operation(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        use Operation::*;
        Some(match operation {
            Ddx => self.derivative(Op::DPdx, ty, operands[0]),
            Ddy => self.derivative(Op::DPdy, ty, operands[0]),
            DdxCoarse => self.derivative(Op::DPdxCoarse, ty, operands[0]),
            DdyCoarse => self.derivative(Op::DPdyCoarse, ty, operands[0]),
            DdxFine => self.derivative(Op::DPdxFine, ty, operands[0]),
            DdyFine => self.derivative(Op::DPdyFine, ty, operands[0]),
            Fwidth => self.derivative(Op::Fwidth, ty, operands[0]),
            Discard => self.discard(),
            IsHelperLane if self.current_stage() != Stage::Pixel => self.splat_constant(ty, 0),
            IsHelperLane if self.minor_version() >= 6 => self.load_built_in(BuiltIn::HelperInvocation, ty),
            IsHelperLane => {
                self.add_extension("SPV_EXT_demote_to_helper_invocation");
                self.require(Capability::DemoteToHelperInvocation);
                self.emit(Op::IsHelperInvocationEXT, ty, &[])
            }
            EvaluateCentroid => self.interpolate(operation, GlslStd450Op::InterpolateAtCentroid, ty, operands),
            EvaluateAtSample => self.interpolate(operation, GlslStd450Op::InterpolateAtSample, ty, operands),
            EvaluateSnapped => self.interpolate(operation, GlslStd450Op::InterpolateAtOffset, ty, operands),
            AttributeAtVertex => {
                let mut pointer = self.input_pointer(operation, operands[0]);
                *pointer.chain.get_mut(1)? = self.integer_id(operands[1]);
                pointer.is_fixed &= self.module.constants.as_u32(operands[1]).is_some();
                self.load(&pointer)
            }
            EmitVertex => self.on_stream(Op::EmitVertex, Op::EmitStreamVertex, operands[0]),
            RestartStrip => self.on_stream(Op::EndPrimitive, Op::EndStreamPrimitive, operands[0]),
            SetMeshOutputCounts => self.set_mesh_counts(operands),
            DispatchMesh => self.dispatch_mesh(operands),
            _ => return None,
        })
    }

    /// Vulkan takes derivatives only of 32-bit floats.
    fn derivative(&mut self, op: Op, ty: Type, operand: Value) -> Id {
        self.need_derivatives();
        if !matches!(op, Op::DPdx | Op::DPdy | Op::Fwidth) {
            self.require(Capability::DerivativeControl);
        }
        let (wide, operand) = (ty.with_element(Scalar::F32), self.id_as(operand, Scalar::F32));
        let result = self.emit(op, wide, &[operand]);
        self.convert(result, wide, ty.element())
    }

    fn set_mesh_counts(&mut self, counts: &[Value]) -> Id {
        if !self.options.uses_ext_mesh_shader() {
            let count = self.id(counts[1]);
            return self.store_built_in(BuiltIn::PrimitiveCountNV, count);
        }
        for (&count, output) in counts.iter().zip([Qualifiers::VERTICES, Qualifiers::INDICES]) {
            if let Some((count, most)) = self.module.constants.as_u32(count).zip(self.mesh_capacity(output))
                && count > most
            {
                self.error(Message::MeshCountTooHigh(count, most));
            }
        }
        self.command(Op::SetMeshOutputsEXT, counts)
    }

    fn discard(&mut self) -> Id {
        let stage = self.current_stage();
        if !matches!(stage, Stage::Pixel | Stage::Library) {
            self.error(Message::WrongStage("'discard' or 'clip'", stage));
        } else if self.minor_version() >= 6 || self.options.names("SPV_EXT_demote_to_helper_invocation") {
            self.require(Capability::DemoteToHelperInvocation);
            self.code.push(Op::DemoteToHelperInvocation, &[]);
        } else {
            self.terminate(Op::Kill, &[]);
        }
        NO_ID
    }

    fn interpolate(&mut self, operation: Operation, instruction: GlslStd450Op, ty: Type, operands: &[Value]) -> Id {
        let pointer = self.input_pointer(operation, operands[0]);
        if super::types::native(ty.element()) != Scalar::F32 {
            return self.error(Message::NoVulkanForm("the interpolation of anything but 32-bit floats"));
        }
        self.require(Capability::InterpolationFunction);
        let mut ids = Words::from_elem(self.address(&pointer), 1);
        ids.extend(self.ids(&operands[1..]));
        self.emit_glsl(instruction, ty, &ids)
    }

    /// With several streams, each instruction names its own.
    fn on_stream(&mut self, only: Op, one_of_several: Op, stream: Value) -> Id {
        let streams = &self.stage.streams;
        let number = streams.iter().find(|&&(global, _)| self.body.op(stream) == hlslc_ir::Op::Global(global));
        if let Some(&(_, number)) = number.filter(|_| streams.iter().any(|&(_, number)| number > 0)) {
            self.require(Capability::GeometryStreams);
            let number = self.u32_id(number);
            self.code.push(one_of_several, &[number]);
        } else {
            self.code.push(only, &[]);
        }
        NO_ID
    }

    fn dispatch_mesh(&mut self, operands: &[Value]) -> Id {
        let (mut ids, place) = (self.ids(&operands[..3]), operands[3]);
        self.barrier(MemorySemantics::WORKGROUP_MEMORY, false, true);
        if self.options.uses_ext_mesh_shader() {
            ids.push(match self.whole_shared_variable(place) {
                Some(global) => self.global_pointer(global).chain[0],
                None => self.send(StorageClass::TaskPayloadWorkgroupEXT, place).0,
            });
            self.terminate(Op::EmitMeshTasksEXT, &ids);
            return NO_ID;
        }
        // NVIDIA's extension has a grid of one dimension.
        let (payload, output) =
            (self.load_place(place), self.nv_task_payload(StorageClass::Output, self.type_of(place)));
        self.store(&output, payload);
        let count = ids[1..].iter().fold(ids[0], |product, &factor| self.emit(Op::IMul, Type::U32, &[product, factor]));
        self.store_built_in(BuiltIn::TaskCountNV, count)
    }

    /// In `SPV_NV_mesh_shader` the payload is a block among the inputs or outputs.
    pub(super) fn nv_task_payload(&mut self, class: StorageClass, ty: Type) -> Pointer {
        let layout = Layout { rule: self.options.layout.storage_rule(), row_major: false };
        let variable = self.variable(Key::Outgoing(class, ty), |this| {
            let block = this.out.new_id();
            let hlslc_lang::TypeKind::Struct(definition) = this.module.types.kind(ty) else {
                this.error(Message::NoVulkanForm("a payload that is not a struct"));
                return this.declare_variable(class, block, None, "");
            };
            for member in 0..this.define_struct(block, definition, Some(layout.rule), "type.payload") {
                this.out.decorate_member(block, member, Decoration::PerTaskNV, &[]);
            }
            this.out.decorate(block, Decoration::Block, &[]);
            this.declare_variable(class, block, None, "payload")
        });
        Pointer { layout: Some(layout), ..Pointer::new(variable.id, class, ty, variable.pointee) }
    }
}
