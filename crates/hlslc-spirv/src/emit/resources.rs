//! Descriptors: their types, their variables, and the pointers into them.

use hlslc_ir::{Op as Ir, Resource, ResourceForm, ResourceId, Value};
use hlslc_lang::{Access, Declaration, Dimension, Qualifiers, ResourceKind, ResourceType, Scalar, Type, TypeKind};
use hlslc_source::{Location, Name};
use spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};

use super::Emitter;
use super::memory::Pointer;
use super::types::Layout;
use super::variables::{Key, Variable};
use crate::Slot;
use crate::bindings::{Descriptor, is_flattened, is_unbound};
use crate::lower::texture::sampled_scalar;
use crate::messages::Message;
use crate::words::{Id, NO_ID};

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
    pub(super) fn resource_of(&self, handle: Value) -> (ResourceType, Option<&'a Declaration>) {
        match self.body.op(handle) {
            Ir::Handle(id) => (self.module.resources[id].kind, Some(&self.module.resources[id].declaration)),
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
        let (resource, declaration) = self.resource_of(handle);
        has_own_sampler(resource, declaration)
    }

    pub(super) fn is_non_uniform(&self, handle: Value) -> bool {
        matches!(self.body.op(handle), Ir::Handle(_) | Ir::HeapHandle { .. })
            && !self.body.operand(handle, 0).is_constant()
            && self.module.constants.as_u32(self.body.operand(handle, 1)) == Some(1)
    }

    pub(super) fn is_coherent(&self, handle: Value) -> bool {
        let (resource, declaration) = self.resource_of(handle);
        matches!(self.body.op(handle), Ir::HeapHandle { globally_coherent: true, .. })
            || declaration.is_some_and(|declaration| declaration.is(Qualifiers::GLOBALLY_COHERENT))
            || resource.access == Access::RasterizerOrdered
    }

    pub(super) fn mark_non_uniform(&mut self, id: Id, is_non_uniform: bool) {
        if is_non_uniform {
            self.require(Capability::ShaderNonUniform);
            self.out.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// The type of an image, a sampler or an acceleration structure.
    pub(super) fn opaque_type(&mut self, resource: ResourceType, declaration: Option<&Declaration>) -> Id {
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
                let image = self.image_type(resource, declaration);
                if has_own_sampler(resource, declaration) {
                    self.out.unique_type(Op::TypeSampledImage, &[image])
                } else {
                    image
                }
            }
        }
    }

    /// The element and the number of lanes of an image's texels.
    fn texel_shape(&self, resource: ResourceType) -> (Scalar, u32) {
        let types = &self.module.types;
        let mut first = resource.element;
        while types.is_aggregate(first) && types.member_count(first) > 0 {
            first = types.member(first, 0);
        }
        (if first.is_numeric() { first.element() } else { Scalar::F32 }, types.flat_count(resource.element) as u32)
    }

    pub(super) fn image_type(&mut self, resource: ResourceType, declaration: Option<&Declaration>) -> Id {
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
        let scalar = sampled_scalar(self.texel_shape(resource).0);
        match scalar {
            Scalar::F64 => _ = self.error(Message::NoVulkanForm("a texture or typed buffer of doubles")),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64ImageEXT),
            _ => {}
        }
        let format = self.image_format(resource, declaration);
        if format as u32 > ImageFormat::Rgba8Snorm as u32 && !is_basic_integer_format(format) {
            self.require(Capability::StorageImageExtendedFormats);
        }
        let usage = if is_storage || dimension == Dim::DimSubpassData { WITHOUT_SAMPLER } else { WITH_SAMPLER };
        let scalar = self.type_id(Type::scalar(scalar));
        let operands =
            [scalar, dimension as u32, DEPTH_UNKNOWN, arrayed.into(), multisampled.into(), usage, format as u32];
        self.out.unique_type(Op::TypeImage, &operands)
    }

    /// The format that `vk::image_format` names, or else the one that the texel type suggests.
    pub(super) fn image_format(&mut self, resource: ResourceType, declaration: Option<&Declaration>) -> ImageFormat {
        use ImageFormat::*;
        let (scalar, lanes) = self.texel_shape(resource);
        if let Some((name, location)) = declaration.and_then(|it| Some((it.annotations().image_format?, it.location))) {
            return self.named_format(name, location, sampled_scalar(scalar));
        }
        let formats = match scalar {
            _ if self.options.unknown_image_format || !resource.is_writable() => return Unknown,
            Scalar::F32 => [R32f, Rg32f, Rgba32f],
            Scalar::I32 => [R32i, Rg32i, Rgba32i],
            Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
            Scalar::MinFloat => [R16f, Rg16f, Rgba16f],
            Scalar::MinInt => [R16i, Rg16i, Rgba16i],
            Scalar::MinUint => [R16ui, Rg16ui, Rgba16ui],
            Scalar::I64 => [R64i, Unknown, Unknown],
            Scalar::U64 => [R64ui, Unknown, Unknown],
            _ => return Unknown,
        };
        [1, 2, 4].iter().position(|&count| count == lanes).map_or(Unknown, |position| formats[position])
    }

    fn named_format(&mut self, name: Name, location: Location, scalar: Scalar) -> ImageFormat {
        let name = &self.names[name];
        let mut formats = (0..=ImageFormat::R64i as u32).filter_map(ImageFormat::from_u32);
        let Some(format) = formats.find(|format| format!("{format:?}").eq_ignore_ascii_case(name)) else {
            self.error_at(location, Message::UnknownImageFormat(name));
            return ImageFormat::Unknown;
        };
        let fits = format == ImageFormat::Unknown
            || name.ends_with("ui") == scalar.is_unsigned()
                && name.ends_with('i') == scalar.is_integer()
                && name.contains("64") == (scalar.bits() == 64);
        if !fits {
            self.error_at(location, Message::ImageFormatMismatch(name));
        }
        format
    }

    fn storage_buffer_class(&self) -> (StorageClass, Decoration) {
        if self.minor_version() >= 3 {
            (StorageClass::StorageBuffer, Decoration::Block)
        } else {
            (StorageClass::Uniform, Decoration::BufferBlock)
        }
    }

    fn buffer_layout(&self, resource: ResourceType, declaration: Option<&Declaration>) -> Layout {
        let qualifiers = declaration.map_or(Qualifiers::empty(), |declaration| declaration.qualifiers);
        Layout { rule: self.options.layout.rule(resource.kind, qualifiers), row_major: resource.row_major }
    }

    /// The storage class and the type of one descriptor.
    fn descriptor_type(
        &mut self,
        resource: ResourceType,
        declaration: Option<&Declaration>,
        name: &str,
    ) -> (StorageClass, Id) {
        if !is_buffer(resource.kind) {
            return (StorageClass::UniformConstant, self.opaque_type(resource, declaration));
        }
        let is = |qualifiers| declaration.is_some_and(|declaration| declaration.is(qualifiers));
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
        let layout = self.buffer_layout(resource, declaration);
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
        if is_unbound(resource) {
            self.entry.use_block(id, self.module, self.diagnostics);
        }
        self.variable(Key::Resource(id, element), |this| {
            let declaration = &resource.declaration;
            let outer = std::mem::replace(&mut this.origin, hlslc_ir::Origin::at(declaration.location));
            let (name, length, slot) = this.naming(Descriptor::Resource(id), resource, element);
            let ty = this.descriptor_type(resource.kind, Some(declaration), &name);
            let variable = this.declare_descriptor(ty, length, slot, &name);
            this.decorate_resource(variable.id, id, element);
            this.origin = outer;
            variable
        })
    }

    fn decorate_resource(&mut self, variable: Id, id: ResourceId, element: Option<u32>) {
        let resource @ Resource { declaration, kind, .. } = &self.module.resources[id];
        if declaration.is(Qualifiers::GLOBALLY_COHERENT) && !self.options.vulkan_memory_model {
            self.out.decorate(variable, Decoration::Coherent, &[]);
        }
        match (kind.kind, declaration.annotations().input_attachment_index) {
            (_, Some(index)) => self.out.decorate(variable, Decoration::InputAttachmentIndex, &[index]),
            (ResourceKind::SubpassInput { .. }, None) => _ = self.error(Message::NoAttachmentIndex),
            _ => {}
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
        let (ty, (resource, declaration)) = (self.type_of(handle), self.resource_of(handle));
        let (variable, is_indexed) = match self.body.op(handle) {
            Ir::Handle(id) => {
                let declared = &self.module.resources[id];
                let element = is_flattened(self.module, declared, self.options).then(|| {
                    let index = self.module.constants.as_u32(self.body.operand(handle, 0));
                    index.unwrap_or_else(|| self.error(Message::VariableFlattenedIndex))
                });
                let variable =
                    if is_counter { self.counter_variable(id, element) } else { self.resource_variable(id, element) };
                (variable, element.is_none() && self.module.types.as_array(declared.ty).is_some())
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
        pointer.layout = is_buffer(resource.kind).then(|| self.buffer_layout(resource, declaration));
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

fn has_own_sampler(resource: ResourceType, declaration: Option<&Declaration>) -> bool {
    match resource.kind {
        ResourceKind::SampledTexture(_) => true,
        ResourceKind::Texture(_) => {
            declaration.is_some_and(|declaration| declaration.is(Qualifiers::COMBINED_IMAGE_SAMPLER))
        }
        _ => false,
    }
}

fn is_basic_integer_format(format: ImageFormat) -> bool {
    use ImageFormat::*;
    matches!(format, Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui | R64i | R64ui)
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
