//! Descriptors: their types, their variables, and the pointers into them.

use hlslc_ir::{Op as Ir, Resource, ResourceForm, ResourceId, Value};
use hlslc_lang::{Access, Dimension, Qualifiers, ResourceKind, ResourceType, Scalar, Type, TypeKind};
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

use super::Emitter;
use super::memory::Pointer;
use super::types::Layout;
use super::variables::{Key, Variable};
use crate::bindings::{Descriptor, is_flattened, is_unbound};
use crate::lower::texture::sampled_scalar;
use crate::messages::Message;
use crate::words::{Id, NO_ID};
use crate::{Slot, formats};

/// The `Depth` operand of an image type that says nothing.
const DEPTH_UNKNOWN: u32 = 2;
const WITH_SAMPLER: u32 = 1;
const WITHOUT_SAMPLER: u32 = 2;

fn is_buffer(kind: ResourceKind) -> bool {
    use ResourceKind::*;
    matches!(kind, RawBuffer | StructuredBuffer | ConstantBuffer | TextureBuffer)
}

impl<'a> Emitter<'a> {
    /// The type and the declaration of what a handle names. A heap's elements have no declaration.
    pub(super) fn resource_of(&self, handle: Value) -> (ResourceType, Option<&'a Resource>) {
        match self.body.op(handle) {
            Ir::Handle(id) => (self.module.resources[id].kind, Some(&self.module.resources[id])),
            _ => {
                let unknown = ResourceType::new(ResourceKind::RawBuffer, Access::Read, Type::VOID);
                (self.module.types.as_resource(self.type_of(handle)).unwrap_or(unknown), None)
            }
        }
    }

    pub(super) fn is_rasterizer_ordered(&self, ty: Type) -> bool {
        self.module.types.as_resource(ty).is_some_and(|resource| resource.access == Access::RasterizerOrdered)
    }

    /// Whether a handle names an image and its sampler together.
    pub(super) fn is_combined(&self, handle: Value) -> bool {
        let (resource, declared) = self.resource_of(handle);
        has_own_sampler(resource, declared)
    }

    pub(super) fn is_non_uniform(&self, handle: Value) -> bool {
        matches!(self.body.op(handle), Ir::Handle(_) | Ir::HeapHandle { .. })
            && !self.body.operand(handle, 0).is_constant()
            && self.module.constants.as_u32(self.body.operand(handle, 1)) == Some(1)
    }

    pub(super) fn is_coherent(&self, handle: Value) -> bool {
        let (resource, declared) = self.resource_of(handle);
        matches!(self.body.op(handle), Ir::HeapHandle { globally_coherent: true, .. })
            || declared.is_some_and(|it| it.declaration.is(Qualifiers::GLOBALLY_COHERENT))
            || resource.access == Access::RasterizerOrdered
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id, is_non_uniform: bool) {
        if is_non_uniform {
            self.require(Capability::ShaderNonUniform);
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// The type of an image, a sampler or an acceleration structure.
    pub(super) fn opaque_type(&mut self, resource: ResourceType, declared: Option<&Resource>) -> Id {
        match resource.kind {
            ResourceKind::Sampler { .. } => self.out.unique_type(Op::TypeSampler, &[]),
            ResourceKind::AccelerationStructure => {
                self.require_acceleration_structures();
                self.out.unique_type(Op::TypeAccelerationStructureKHR, &[])
            }
            ResourceKind::Feedback { .. } => self.error(Message::NoVulkanForm("sampler feedback")),
            kind if is_buffer(kind) => {
                self.error(Message::NoVulkanForm("a buffer as the argument of a function that is not inlined"))
            }
            _ => {
                let image = self.image_type(resource, declared);
                if has_own_sampler(resource, declared) {
                    self.out.unique_type(Op::TypeSampledImage, &[image])
                } else {
                    image
                }
            }
        }
    }

    pub(super) fn image_type(&mut self, resource: ResourceType, declared: Option<&Resource>) -> Id {
        let is_storage = resource.is_writable();
        let either = |sampled, storage| Some(if is_storage { storage } else { sampled });
        let shape = resource.texture_shape();
        let (dimension, capability) = match (resource.kind, shape.map(|shape| (shape.dimension, shape.arrayed))) {
            (ResourceKind::SubpassInput { .. }, _) => (Dim::DimSubpassData, Some(Capability::InputAttachment)),
            (_, None) => (Dim::DimBuffer, either(Capability::SampledBuffer, Capability::ImageBuffer)),
            (_, Some((Dimension::D1, _))) => (Dim::Dim1D, either(Capability::Sampled1D, Capability::Image1D)),
            (_, Some((Dimension::D2, _))) => (Dim::Dim2D, None),
            (_, Some((Dimension::D3, _))) => (Dim::Dim3D, None),
            (_, Some((Dimension::Cube, _))) => (Dim::DimCube, None),
        };
        capability.into_iter().for_each(|capability| self.require(capability));
        let arrayed = shape.is_some_and(|shape| shape.arrayed);
        let multisampled = shape
            .map_or(resource.kind == ResourceKind::SubpassInput { multisampled: true }, |shape| shape.multisampled);
        if multisampled && is_storage {
            self.require(Capability::StorageImageMultisample);
            arrayed.then(|| self.require(Capability::ImageMSArray));
        }
        let scalar = sampled_scalar(formats::texel_shape(&self.module.types, resource).0);
        match scalar {
            Scalar::F64 => _ = self.error(Message::NoVulkanForm("a texture or typed buffer of doubles")),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64ImageEXT),
            _ => {}
        }
        let format = self.image_format(resource, declared);
        if formats::is_extended(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let usage = if is_storage || dimension == Dim::DimSubpassData { WITHOUT_SAMPLER } else { WITH_SAMPLER };
        let scalar = self.type_id(Type::scalar(scalar));
        let operands =
            [scalar, dimension as u32, DEPTH_UNKNOWN, arrayed.into(), multisampled.into(), usage, format as u32];
        self.out.unique_type(Op::TypeImage, &operands)
    }

    /// The format that `vk::image_format` names, or else the one that the texel type suggests.
    pub(super) fn image_format(&self, resource: ResourceType, declared: Option<&Resource>) -> ImageFormat {
        let types = &self.module.types;
        let named = declared.and_then(|declared| formats::named(self.module, declared, self.names).ok()?);
        let as_written = declared.and_then(|declared| types.as_resource(types.innermost(declared.source_type)));
        match named {
            None if self.options.unknown_image_format => ImageFormat::Unknown,
            _ => named.unwrap_or_else(|| formats::suggested(types, as_written.unwrap_or(resource))),
        }
    }

    fn storage_buffer_class(&self) -> (StorageClass, Decoration) {
        if self.minor_version() >= 3 {
            (StorageClass::StorageBuffer, Decoration::Block)
        } else {
            (StorageClass::Uniform, Decoration::BufferBlock)
        }
    }

    fn buffer_layout(&self, resource: ResourceType, declared: Option<&Resource>) -> Layout {
        let qualifiers = declared.map_or(Qualifiers::empty(), |it| it.declaration.qualifiers);
        Layout { rule: self.options.layout.rule(resource.kind, qualifiers), row_major: resource.row_major }
    }

    /// The storage class and the type of one descriptor.
    fn descriptor_type(
        &mut self,
        resource: ResourceType,
        declared: Option<&Resource>,
        name: &str,
    ) -> (StorageClass, Id) {
        if !is_buffer(resource.kind) {
            return (StorageClass::UniformConstant, self.opaque_type(resource, declared));
        }
        let is = |qualifiers| declared.is_some_and(|it| it.declaration.is(qualifiers));
        let ((class, block), short_access) = match resource.kind {
            _ if is(Qualifiers::PUSH_CONSTANT) => {
                ((StorageClass::PushConstant, Decoration::Block), Capability::StoragePushConstant16)
            }
            _ if is(Qualifiers::SHADER_RECORD_EXT | Qualifiers::SHADER_RECORD_NV) => {
                ((StorageClass::ShaderRecordBufferKHR, Decoration::Block), Capability::StorageBuffer16BitAccess)
            }
            ResourceKind::ConstantBuffer => {
                ((StorageClass::Uniform, Decoration::Block), Capability::UniformAndStorageBuffer16BitAccess)
            }
            _ => (self.storage_buffer_class(), Capability::StorageBuffer16BitAccess),
        };
        if self.has_16_bits(resource.element) {
            self.require(short_access);
        }
        let layout = self.buffer_layout(resource, declared);
        let (id, member_count) = match (resource.kind, self.module.types.kind(resource.element)) {
            (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, TypeKind::Struct(definition)) => {
                let id = self.out.new_id();
                (id, self.define_struct(id, definition, Some(layout.rule), &["type.", name].concat()))
            }
            _ => (self.define_array_block(resource, layout, name), 1),
        };
        self.out.decorate(id, block, &[]);
        if !resource.is_writable() && resource.kind != ResourceKind::ConstantBuffer {
            (0..member_count).for_each(|member| self.out.decorate_member(id, member, Decoration::NonWritable, &[]));
        }
        (class, id)
    }

    /// A struct whose one member is an array of a buffer's elements or words.
    fn define_array_block(&mut self, resource: ResourceType, layout: Layout, name: &str) -> Id {
        let element = if resource.kind == ResourceKind::RawBuffer { Type::U32 } else { resource.element };
        let stride = self.layouts.array_stride(self.module, element, layout.row_major, layout.rule);
        let stored = self.stored_type(element, Some(layout));
        let (array, id) = (self.array_type(stored, None, Some(stride)), self.out.new_id());
        self.out.globals.push(Op::TypeStruct, &[id, array]);
        self.out.name(id, &["type.", name].concat());
        self.decorate_placed_member(id, 0, 0, element, layout);
        id
    }

    /// Declares a descriptor, or an array of them if `length` says so.
    fn declare_descriptor(
        &mut self,
        (class, pointee): (StorageClass, Id),
        length: Option<Option<u32>>,
        slot: Option<Slot>,
        name: &str,
    ) -> Variable {
        if length == Some(None) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        let whole = length.map_or(pointee, |length| self.array_type(pointee, length, None));
        let variable = self.declare_variable(class, whole, None, name);
        if let Some(Slot { set, binding }) = slot {
            self.out.decorate(variable.id, Decoration::DescriptorSet, &[set]);
            self.out.decorate(variable.id, Decoration::Binding, &[binding]);
        }
        Variable { pointee, ..variable }
    }

    /// The name, the array length and the slot of a resource's or its counter's variable.
    fn naming(
        &self,
        descriptor: Descriptor,
        resource: &Resource,
        element: Option<u32>,
    ) -> (String, Option<Option<u32>>, Option<Slot>) {
        let (types, mut name) = (&self.module.types, self.names[resource.declaration.name].to_owned());
        let mut slot = self.bindings.get(descriptor);
        let Some(element) = element else {
            return (name, types.as_array(resource.ty).map(|_| types.flat_length(resource.ty)), slot);
        };
        slot.iter_mut().for_each(|slot| slot.binding = slot.binding.wrapping_add(element));
        let mut ty = resource.ty;
        while let Some((inner, Some(length))) = types.as_array(ty) {
            name += &format!("[{}]", element / types.flat_length(inner).unwrap_or(1) % length);
            ty = inner;
        }
        (name, None, slot)
    }

    pub(super) fn resource_variable(&mut self, id: ResourceId, element: Option<u32>) -> Variable {
        let resource = &self.module.resources[id];
        let is_record = resource.declaration.is(Qualifiers::SHADER_RECORD_EXT | Qualifiers::SHADER_RECORD_NV);
        if is_record && *self.entry.shader_record.get_or_insert(id) != id {
            self.error_at(resource.declaration.location, Message::SecondBlock("shader record"));
        }
        self.variable(Key::Resource(id, element), |this| {
            let declaration = &resource.declaration;
            let outer = std::mem::replace(&mut this.origin, hlslc_ir::Origin::at(declaration.location));
            let (name, length, slot) = this.naming(Descriptor::Resource(id), resource, element);
            let ty = this.descriptor_type(resource.kind, Some(resource), &name);
            let variable = this.declare_descriptor(ty, length, slot, &name);
            this.decorate_resource(variable.id, id, element);
            this.origin = outer;
            variable
        })
    }

    fn decorate_resource(&mut self, variable: Id, id: ResourceId, element: Option<u32>) {
        let resource @ Resource { declaration, .. } = &self.module.resources[id];
        if declaration.is(Qualifiers::GLOBALLY_COHERENT) && !self.options.vulkan_memory_model {
            self.out.decorate(variable, Decoration::Coherent, &[]);
        }
        if let Some(index) = declaration.annotations().input_attachment_index {
            self.out.decorate(variable, Decoration::InputAttachmentIndex, &[index]);
        }
        self.decorate_inline(variable, None, declaration.annotations());
        if !self.options.reflect || is_unbound(resource) {
            return;
        }
        if let Some(text) = self.user_type(resource) {
            self.require_extension("SPV_GOOGLE_user_type");
            self.decorate_with_text(variable, Decoration::UserTypeGOOGLE, &text);
        }
        if self.bindings.get(Descriptor::Counter(id)).is_some() {
            let counter = self.counter_variable(id, element).id;
            self.out.decorations.push(Op::DecorateId, &[variable, Decoration::CounterBuffer as u32, counter]);
        }
    }

    /// The HLSL type as `-fspv-reflect` writes it: `rwtexture2d:<float4>`.
    fn user_type(&self, resource: &Resource) -> Option<String> {
        let ResourceType { kind, access, element, .. } = resource.kind;
        let name = match (kind, resource.form) {
            (ResourceKind::ConstantBuffer, ResourceForm::Block | ResourceForm::Globals) => {
                return Some("cbuffer".to_owned());
            }
            (ResourceKind::TextureBuffer, ResourceForm::Block) => return Some("tbuffer".to_owned()),
            (ResourceKind::Texture(shape), _) => {
                let dimension = ["1d", "2d", "3d", "cube"][shape.dimension as usize];
                &[
                    "texture",
                    dimension,
                    if shape.multisampled { "ms" } else { "" },
                    if shape.arrayed { "array" } else { "" },
                ]
                .concat()
            }
            (ResourceKind::SubpassInput { multisampled: false }, _) => "subpassinput",
            (ResourceKind::SubpassInput { multisampled: true }, _) => "subpassinputms",
            (ResourceKind::TypedBuffer, _) => "buffer",
            (ResourceKind::RawBuffer, _) => "byteaddressbuffer",
            (ResourceKind::StructuredBuffer, _) => "structuredbuffer",
            (ResourceKind::ConstantBuffer, _) => "constantbuffer",
            (ResourceKind::TextureBuffer, _) => "texturebuffer",
            (ResourceKind::AccelerationStructure, _) => "raytracingaccelerationstructure",
            _ => return None,
        };
        let prefix = ["", "rw", "rasterizerordered", "append", "consume"][access as usize];
        Some(match self.module.types.as_struct(element) {
            Some(definition) => format!("{prefix}{name}:<{}>", &self.names[definition.name]),
            None if element.is_numeric() => format!("{prefix}{name}:<{element:?}>"),
            None => format!("{prefix}{name}"),
        })
    }

    fn counter_type(&mut self) -> (StorageClass, Id) {
        let ((class, block), count) = (self.storage_buffer_class(), self.type_id(Type::I32));
        let (id, is_new) = self.out.id_for([Op::TypeStruct as u32, count][..].into());
        if is_new {
            self.out.globals.push(Op::TypeStruct, &[id, count]);
            self.out.name(id, "type.ACSBuffer.counter");
            self.out.names.push_text(Op::MemberName, &[id, 0], "counter");
            self.out.decorate(id, block, &[]);
            self.out.decorate_member(id, 0, Decoration::Offset, &[0]);
        }
        (class, id)
    }

    pub(super) fn counter_variable(&mut self, id: ResourceId, element: Option<u32>) -> Variable {
        self.variable(Key::Counter(id, element), |this| {
            let (name, length, slot) = this.naming(Descriptor::Counter(id), &this.module.resources[id], element);
            let ty = this.counter_type();
            this.declare_descriptor(ty, length, slot, &["counter.var.", &name].concat())
        })
    }

    fn heap_variable(&mut self, ty: Type, resource: ResourceType, is_sampler: bool, is_coherent: bool) -> Variable {
        self.variable(Key::Heap(ty, is_coherent), |this| {
            let (descriptor, name) = if is_sampler {
                (Descriptor::SamplerHeap, "SamplerDescriptorHeap")
            } else {
                (Descriptor::ResourceHeap, "ResourceDescriptorHeap")
            };
            let ty = this.descriptor_type(resource, None, name);
            let variable = this.declare_descriptor(ty, Some(None), this.bindings.get(descriptor), name);
            if is_coherent && !this.options.vulkan_memory_model {
                this.out.decorate(variable.id, Decoration::Coherent, &[]);
            }
            variable
        })
    }

    /// The pointer to the descriptor that a handle names, or to its counter.
    pub(super) fn descriptor_pointer(&mut self, handle: Value, is_counter: bool) -> Pointer {
        let (ty, (resource, declared)) = (self.type_of(handle), self.resource_of(handle));
        let (variable, is_indexed) = match self.body.op(handle) {
            Ir::Handle(id) => {
                let range = &self.module.resources[id];
                let element = is_flattened(self.module, range, self.options).then(|| {
                    let index = self.module.constants.as_u32(self.body.operand(handle, 0));
                    index.unwrap_or_else(|| self.error(Message::VariableFlattenedIndex))
                });
                let variable =
                    if is_counter { self.counter_variable(id, element) } else { self.resource_variable(id, element) };
                (variable, element.is_none() && self.module.types.as_array(range.ty).is_some())
            }
            Ir::HeapHandle { .. } if is_counter => {
                let declare = |this: &mut Self| {
                    let (ty, slot) = (this.counter_type(), this.bindings.get(Descriptor::CounterHeap));
                    this.declare_descriptor(ty, Some(None), slot, "counter.var.ResourceDescriptorHeap")
                };
                (self.variable(Key::CounterHeap, declare), true)
            }
            Ir::HeapHandle { is_sampler, globally_coherent } => {
                (self.heap_variable(ty, resource, is_sampler, globally_coherent), true)
            }
            _ => {
                let id = self.error(Message::NoVulkanForm("this use of a resource in a function that is not inlined"));
                return Pointer::new(id, StorageClass::UniformConstant, ty, NO_ID);
            }
        };
        let mut pointer = Pointer::new(variable.id, variable.class, ty, variable.pointee);
        if is_indexed {
            self.push_index(&mut pointer, self.body.operand(handle, 0));
        }
        pointer.layout = is_buffer(resource.kind).then(|| self.buffer_layout(resource, declared));
        pointer.is_coherent = self.is_coherent(handle);
        pointer.is_non_uniform = is_indexed && self.is_non_uniform(handle);
        if pointer.is_non_uniform {
            self.require(Capability::ShaderNonUniform);
            non_uniform_indexing(resource).into_iter().for_each(|capability| self.require(capability));
        }
        pointer
    }

    pub(super) fn load_descriptor(&mut self, handle: Value) -> Id {
        let pointer = self.descriptor_pointer(handle, false);
        let address = self.address(&pointer);
        // An element of an array may be unbound on the paths that do not use it.
        if pointer.chain.len() == 1 {
            return self.hoist(Op::Load, pointer.pointee, &[address]);
        }
        let id = self.emit_typed(Op::Load, pointer.pointee, &[address]);
        self.mark_non_uniform(id, pointer.is_non_uniform);
        id
    }

    pub(super) fn buffer_contents(&mut self, handle: Value, ty: Type) -> Pointer {
        Pointer { ty, ..self.descriptor_pointer(handle, false) }
    }

    /// A pointer to an element of a raw or structured buffer, which still lacks the element's index.
    pub(super) fn buffer_array(&mut self, handle: Value, element: Type) -> Pointer {
        let mut pointer = self.descriptor_pointer(handle, false);
        pointer.chain.push(self.u32_id(0));
        self.point_to(&mut pointer, element);
        pointer
    }

    pub(super) fn buffer_element(&mut self, handle: Value, index: Value, element: Type) -> Pointer {
        let mut pointer = self.buffer_array(handle, element);
        self.push_index(&mut pointer, index);
        pointer
    }
}

fn has_own_sampler(resource: ResourceType, declared: Option<&Resource>) -> bool {
    match resource.kind {
        ResourceKind::SampledTexture(_) => true,
        ResourceKind::Texture(_) => declared.is_some_and(|it| it.declaration.is(Qualifiers::COMBINED_IMAGE_SAMPLER)),
        _ => false,
    }
}

fn non_uniform_indexing(resource: ResourceType) -> Option<Capability> {
    use Capability::*;
    Some(match (resource.kind, resource.is_writable()) {
        (ResourceKind::AccelerationStructure, _) => return None,
        (ResourceKind::ConstantBuffer, _) => UniformBufferArrayNonUniformIndexing,
        (ResourceKind::SubpassInput { .. }, _) => InputAttachmentArrayNonUniformIndexing,
        (ResourceKind::TypedBuffer, false) => UniformTexelBufferArrayNonUniformIndexing,
        (ResourceKind::TypedBuffer, true) => StorageTexelBufferArrayNonUniformIndexing,
        (kind, _) if is_buffer(kind) => StorageBufferArrayNonUniformIndexing,
        (_, false) => SampledImageArrayNonUniformIndexing,
        (_, true) => StorageImageArrayNonUniformIndexing,
    })
}
