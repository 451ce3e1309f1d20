//! Variables that are not resources: locals, statics, `groupshared`, stage variables and built-ins.

use hlslc_ir::{Global, GlobalId, Op as Ir, ResourceId, Space, Value};
use hlslc_lang::{Declaration, Object, Scalar, Stage, Type, TypeKind};
use spirv::{BuiltIn, Capability, Decoration, MemoryAccess, Op, StorageClass};

use super::Emitter;
use super::memory::Pointer;
use crate::messages::Message;
use crate::stage::StageVariable;
use crate::words::{Id, string_words};

/// What a module-level variable is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Global(GlobalId),
    /// With the element, if the array is flattened.
    Resource(ResourceId, Option<u32>),
    Counter(ResourceId, Option<u32>),
    /// A descriptor heap as an array of one type, and whether that is coherent.
    Heap(Type, bool),
    CounterHeap,
    /// A built-in input of one entry point.
    BuiltIn(Option<usize>, BuiltIn),
    /// Data of one type that passes between ray tracing or mesh stages.
    Outgoing(StorageClass, Type),
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: Id,
    pub class: StorageClass,
    /// The type of its contents, or of one element if it is an array of descriptors or of vertices.
    pub pointee: Id,
}

impl<'a> Emitter<'a> {
    /// The variable for `key`, which `declare` makes at its first use. It joins the entry point's interface.
    pub(super) fn variable(&mut self, key: Key, declare: impl FnOnce(&mut Self) -> Variable) -> Variable {
        let variable = self.variables.get(&key).copied().unwrap_or_else(|| {
            let variable = declare(self);
            self.variables.insert(key, variable);
            variable
        });
        if self.minor_version() >= 4 || matches!(variable.class, StorageClass::Input | StorageClass::Output) {
            self.entry.add_to_interface(variable.id);
        }
        variable
    }

    pub(super) fn declare_variable(
        &mut self,
        class: StorageClass,
        pointee: Id,
        initializer: Option<Id>,
        name: &str,
    ) -> Variable {
        let (ty, id) = (self.pointer_type(class, pointee), self.out.new_id());
        self.out.globals.push_parts(Op::Variable as u32, &[ty, id, class as u32], initializer.as_slice());
        self.out.name(id, name);
        Variable { id, class, pointee }
    }

    pub(super) fn local_variable(&mut self, ty: Type) -> Id {
        let pointee = self.type_id(ty);
        let (pointer, id) = (self.pointer_type(StorageClass::Function, pointee), self.out.new_id());
        self.function.variables.push(Op::Variable, &[pointer, id, StorageClass::Function as u32]);
        self.decorate_contents(id, ty);
        id
    }

    fn decorate_contents(&mut self, variable: Id, ty: Type) {
        match self.module.types.kind(self.module.types.innermost(ty)) {
            TypeKind::Object(Object::BufferPointer { .. }) => {
                self.out.decorate(variable, Decoration::AliasedPointer, &[])
            }
            TypeKind::Numeric(scalar, _) if scalar.is_min_precision() => {
                self.out.decorate(variable, Decoration::RelaxedPrecision, &[]);
            }
            _ => {}
        }
    }

    /// The variable, if a place is a whole `groupshared` one that can itself be the payload of a task.
    pub(super) fn whole_shared_variable(&self, place: Value) -> Option<GlobalId> {
        let Ir::Global(global) = self.body.op(place) else { return None };
        (self.module.globals[global].space == Space::GroupShared && self.options.uses_ext_mesh_shader())
            .then_some(global)
    }

    pub(super) fn global_pointer(&mut self, global: GlobalId) -> Pointer {
        if self.module.globals[global].space == Space::TaskPayload && !self.options.uses_ext_mesh_shader() {
            return self.nv_task_payload(StorageClass::Input, self.module.globals[global].ty);
        }
        let variable = self.variable(Key::Global(global), |this| this.declare_global(global));
        Pointer::new(variable.id, variable.class, self.module.globals[global].ty, variable.pointee)
    }

    fn storage_class(&mut self, id: GlobalId) -> StorageClass {
        let Global { declaration, space, .. } = &self.module.globals[id];
        let annotations = declaration.annotations();
        if let Some(class) = annotations.storage_class {
            return StorageClass::from_u32(class).unwrap_or_else(|| {
                self.error_at(declaration.location, Message::NoVulkanForm("this storage class"));
                StorageClass::Private
            });
        }
        match space {
            _ if annotations.built_in_input.is_some() => StorageClass::Input,
            _ if annotations.built_in_output.is_some() => StorageClass::Output,
            Space::Input => StorageClass::Input,
            Space::Output => StorageClass::Output,
            Space::GroupShared if !self.task_payloads.contains(&id) => StorageClass::Workgroup,
            Space::GroupShared | Space::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Space::RayPayload if self.current_stage() == Stage::Callable => StorageClass::IncomingCallableDataKHR,
            Space::RayPayload => StorageClass::IncomingRayPayloadKHR,
            Space::HitAttributes => StorageClass::HitAttributeKHR,
            _ => StorageClass::Private,
        }
    }

    fn declare_global(&mut self, id: GlobalId) -> Variable {
        let Global { declaration, ty, initializer, .. } = &self.module.globals[id];
        let outer = std::mem::replace(&mut self.origin, hlslc_ir::Origin::at(declaration.location));
        self.require_inline(&declaration.annotations().requirements);
        let (class, pointee) = (self.storage_class(id), self.type_id(*ty));
        let stage = self.current_stage();
        if class == StorageClass::Workgroup
            && !matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Library)
        {
            self.error(Message::WrongStage("a 'groupshared' variable", stage));
        }
        let is_per_vertex = self.per_vertex.contains(&id);
        let whole = if is_per_vertex { self.array_type(pointee, Some(3), None) } else { pointee };
        let has_initializer = class == StorageClass::Private && !initializer.is_none();
        let initializer = (has_initializer && !self.module.constants.is_undefined(*initializer))
            .then(|| self.constant_id(*initializer));
        let stage_variable = self.stage.list.iter().find(|variable| variable.global == id);
        let name = if stage_variable.is_some() { "" } else { &self.names[declaration.name] };
        let variable = self.declare_variable(class, whole, initializer, name);
        if let Some(stage_variable) = stage_variable {
            self.decorate_stage_variable(variable.id, stage_variable, declaration, is_per_vertex);
        }
        let annotations = declaration.annotations();
        if let Some(built_in) = annotations.built_in_input.or(annotations.built_in_output) {
            if stage_variable.is_some() {
                self.error(Message::BuiltInNotStatic);
            } else {
                self.check_built_in(built_in, *ty);
            }
            match BuiltIn::from_u32(built_in) {
                Some(known) => self.decorate_built_in(variable.id, known),
                None => self.out.decorate(variable.id, Decoration::BuiltIn, &[built_in]),
            }
            self.flatten_integer_input(variable, *ty);
        }
        if matches!(class, StorageClass::Input | StorageClass::Output) && self.has_16_bits(*ty) {
            self.require(Capability::StorageInputOutput16);
        }
        self.decorate_contents(variable.id, *ty);
        self.decorate_inline(variable.id, None, annotations);
        self.origin = outer;
        Variable { pointee, ..variable }
    }

    pub(super) fn has_16_bits(&self, ty: Type) -> bool {
        self.module.types.contains(ty, &|kind| matches!(kind, TypeKind::Numeric(scalar, _) if scalar.bits() == 16))
    }

    fn decorate_stage_variable(
        &mut self,
        id: Id,
        variable: &StageVariable,
        declaration: &Declaration,
        is_per_vertex: bool,
    ) {
        if let Some(built_in) = variable.built_in {
            self.decorate_built_in(id, built_in);
        } else {
            self.out.name(id, &[if variable.is_output { "out.var." } else { "in.var." }, &variable.semantic].concat());
        }
        let numbers = [
            (Decoration::Location, variable.location),
            (Decoration::Component, variable.component),
            (Decoration::Index, declaration.annotations().index),
        ];
        for (decoration, number) in numbers {
            number.inspect(|&number| self.out.decorate(id, decoration, &[number]));
        }
        for &decoration in &variable.decorations {
            self.out.decorate(id, decoration, &[]);
        }
        if variable.decorations.contains(&Decoration::Sample) {
            self.require(Capability::SampleRateShading);
        }
        if is_per_vertex {
            self.require(Capability::FragmentBarycentricKHR);
            self.out.decorate(id, Decoration::PerVertexKHR, &[]);
        }
        if variable.stream > 0 {
            self.require(Capability::GeometryStreams);
            self.out.decorate(id, Decoration::Stream, &[variable.stream]);
        }
        if self.options.reflect && !variable.semantic.is_empty() {
            self.decorate_with_text(id, Decoration::UserSemantic, &variable.semantic);
        }
    }

    pub(super) fn decorate_with_text(&mut self, id: Id, decoration: Decoration, text: &str) {
        self.require_extension("SPV_GOOGLE_hlsl_functionality1");
        self.out.decorations.push_parts(Op::DecorateString as u32, &[id, decoration as u32], &string_words(text));
    }

    fn decorate_built_in(&mut self, id: Id, built_in: BuiltIn) {
        use BuiltIn::*;
        self.out.decorate(id, Decoration::BuiltIn, &[built_in as u32]);
        let stage = self.current_stage();
        let is_before_geometry = matches!(stage, Stage::Vertex | Stage::Domain);
        self.require(match built_in {
            ClipDistance => Capability::ClipDistance,
            CullDistance => Capability::CullDistance,
            Layer | ViewportIndex if is_before_geometry && self.minor_version() < 5 => {
                Capability::ShaderViewportIndexLayerEXT
            }
            Layer if is_before_geometry => Capability::ShaderLayer,
            ViewportIndex if is_before_geometry => Capability::ShaderViewportIndex,
            ViewportIndex => Capability::MultiViewport,
            Layer | PrimitiveId if stage == Stage::Pixel => Capability::Geometry,
            SampleId => Capability::SampleRateShading,
            ViewportMaskNV if self.options.uses_ext_mesh_shader() => Capability::ShaderViewportMaskNV,
            CullPrimitiveEXT => Capability::MeshShadingEXT,
            SubgroupSize | SubgroupLocalInvocationId => Capability::GroupNonUniform,
            BaseVertex | BaseInstance | DrawIndex => Capability::DrawParameters,
            DeviceIndex => Capability::DeviceGroup,
            ViewIndex => Capability::MultiView,
            FragStencilRefEXT => Capability::StencilExportEXT,
            FullyCoveredEXT => Capability::FragmentFullyCoveredEXT,
            BaryCoordKHR | BaryCoordNoPerspKHR => Capability::FragmentBarycentricKHR,
            ShadingRateKHR | PrimitiveShadingRateKHR => Capability::FragmentShadingRateKHR,
            _ => return,
        });
    }

    /// A pixel shader's integer inputs must be flat, even the built-in ones.
    fn flatten_integer_input(&mut self, variable: Variable, ty: Type) {
        let innermost = self.module.types.innermost(ty);
        let is_integer = innermost.is_numeric() && innermost.element().is_integer();
        if is_integer && variable.class == StorageClass::Input && self.current_stage() == Stage::Pixel {
            self.out.decorate(variable.id, Decoration::Flat, &[]);
        }
    }

    /// Reads a built-in that has no semantic.
    pub(super) fn load_built_in(&mut self, built_in: BuiltIn, ty: Type) -> Id {
        let stage = self.current_stage();
        let is_volatile = match built_in {
            BuiltIn::HelperInvocation => true,
            BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => stage.is_ray_tracing(),
            _ => false,
        };
        let is_said_at_load = is_volatile && self.options.vulkan_memory_model;
        let variable = self.variable(Key::BuiltIn(self.entry.index, built_in), |this| {
            let pointee = this.type_id(ty);
            let variable = this.declare_variable(StorageClass::Input, pointee, None, "");
            this.decorate_built_in(variable.id, built_in);
            this.flatten_integer_input(variable, ty);
            if is_volatile && !is_said_at_load {
                this.out.decorate(variable.id, Decoration::Volatile, &[]);
            }
            variable
        });
        self.emit(Op::Load, ty, &[variable.id, MemoryAccess::VOLATILE.bits()][..1 + usize::from(is_said_at_load)])
    }

    /// Writes a built-in `uint` that has no semantic.
    pub(super) fn store_built_in(&mut self, built_in: BuiltIn, value: Id) -> Id {
        let variable = self.variable(Key::BuiltIn(self.entry.index, built_in), |this| {
            let pointee = this.type_id(Type::U32);
            let variable = this.declare_variable(StorageClass::Output, pointee, None, "");
            this.decorate_built_in(variable.id, built_in);
            variable
        });

        self.code.push(Op::Store, &[variable.id, value]);
        crate::words::NO_ID
    }

    pub(super) fn specialization_constant(&mut self, global: GlobalId) -> Id {
        let declare = |this: &mut Self| {
            let Global { declaration, ty, initializer, .. } = &this.module.globals[global];
            let (pointee, id) = (this.type_id(*ty), this.out.new_id());
            match this.module.constants.as_scalar(*initializer) {
                Some(default) if default.scalar == Scalar::Bool => {
                    let op = if default.is_zero() { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                    this.out.globals.push(op, &[pointee, id]);
                }
                Some(default) => {
                    this.out.globals.push_parts(
                        Op::SpecConstant as u32,
                        &[pointee, id],
                        &super::values::literal_words(default),
                    );
                }
                None => this
                    .error_at(declaration.location, Message::NotConstant("the default of a specialization constant")),
            }
            this.out.name(id, &this.names[declaration.name]);
            this.out.decorate(id, Decoration::SpecId, &[declaration.annotations().constant_id.unwrap_or(0)]);
            Variable { id, class: StorageClass::Private, pointee }
        };
        let known = self.variables.get(&Key::Global(global)).copied();
        let constant = known.unwrap_or_else(|| declare(self));
        self.variables.insert(Key::Global(global), constant);
        constant.id
    }
}
