//! The resources that the code uses: their ids, their registers and their properties.

use cranelift_entity::SecondaryMap;
use hlslc_interface::binding::{Binding, allocate_registers};
use hlslc_interface::reflection::ComponentType;
pub use hlslc_interface::reflection::Kind;
use hlslc_ir::{Module, Resource, ResourceForm, ResourceId};
use hlslc_lang::layout::{LayoutRule, Layouts, ROW_SIZE};
use hlslc_lang::{
    Access, Dimension, Normalization, Qualifiers, ResourceClass, ResourceKind, ResourceType, Scalar, Stage,
    TextureShape, Type, TypeKind, Types,
};
use hlslc_source::{Diagnostics, Names};

use crate::Options;
use crate::messages::Error;
use crate::stage::limit;
use crate::usage::{ResourceUse, resource_uses};

const MAX_CONSTANT_BUFFER_SIZE: u32 = 65536;
const MAX_STRIDE: u32 = 2048;
const MAX_TEXEL_SIZE: u32 = 16;

/// The order of the classes in `PSV0`, in `RDAT` and in the listing.
pub const PIPELINE_ORDER: [ResourceClass; 4] =
    [ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav];

pub fn kind_of(resource: ResourceType) -> Kind {
    match resource.kind {
        ResourceKind::Texture(TextureShape { dimension, arrayed, multisampled })
        | ResourceKind::SampledTexture(TextureShape { dimension, arrayed, multisampled }) => {
            let [single, array] = match dimension {
                _ if multisampled => [Kind::Texture2DMS, Kind::Texture2DMSArray],
                Dimension::D1 => [Kind::Texture1D, Kind::Texture1DArray],
                Dimension::D2 => [Kind::Texture2D, Kind::Texture2DArray],
                Dimension::D3 => [Kind::Texture3D; 2],
                Dimension::Cube => [Kind::TextureCube, Kind::TextureCubeArray],
            };
            if arrayed { array } else { single }
        }
        ResourceKind::SubpassInput { .. } => Kind::Texture2D,
        ResourceKind::Feedback { arrayed: false, .. } => Kind::FeedbackTexture2D,
        ResourceKind::Feedback { arrayed: true, .. } => Kind::FeedbackTexture2DArray,
        ResourceKind::TypedBuffer => Kind::TypedBuffer,
        ResourceKind::RawBuffer => Kind::RawBuffer,
        ResourceKind::StructuredBuffer => Kind::StructuredBuffer,
        ResourceKind::ConstantBuffer => Kind::CBuffer,
        ResourceKind::TextureBuffer => Kind::TBuffer,
        ResourceKind::Sampler { .. } => Kind::Sampler,
        ResourceKind::AccelerationStructure => Kind::AccelerationStructure,
    }
}

/// What a driver is told of a resource, whether that has registers or comes from a heap.
#[derive(Clone, Copy)]
pub struct ResourceProperties {
    pub ty: ResourceType,
    pub kind: Kind,
    /// Of the contents of a constant buffer, or of one element.
    pub size: u32,
    pub has_counter: bool,
    pub is_globally_coherent: bool,
    /// The first scalar of an element.
    scalar: Scalar,
    components: u32,
    alignment: u32,
}

/// The rule for the contents or the element of a resource.
pub fn layout_rule(kind: ResourceKind, form: ResourceForm) -> LayoutRule {
    match (kind, form) {
        (_, ResourceForm::Block | ResourceForm::Globals) => LayoutRule::Block,
        (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, _) => LayoutRule::Rows,
        _ => LayoutRule::Natural,
    }
}

fn first_scalar(types: &Types, ty: Type) -> Option<Scalar> {
    let ty = types.innermost(ty);
    match types.as_struct(ty) {
        Some(definition) => definition.fields.iter().find_map(|field| first_scalar(types, field.ty)),
        None => ty.is_numeric().then(|| ty.element()),
    }
}

impl ResourceProperties {
    pub fn new(types: &Types, layouts: &mut Layouts, ty: ResourceType, form: ResourceForm) -> ResourceProperties {
        let extent = layouts.extent(types, ty.element, ty.row_major, layout_rule(ty.kind, form));
        ResourceProperties {
            ty,
            kind: kind_of(ty),
            size: extent.size,
            has_counter: false,
            is_globally_coherent: false,
            scalar: first_scalar(types, ty.element).unwrap_or(Scalar::U32),
            components: types.flat_count(ty.element) as u32,
            alignment: if types.as_struct(ty.element).is_some() { extent.alignment } else { 1 },
        }
    }

    pub fn class(&self) -> ResourceClass {
        self.ty.class()
    }

    pub fn is_rasterizer_ordered(&self) -> bool {
        self.ty.access == Access::RasterizerOrdered
    }

    /// Of a typed resource. A 64-bit scalar is held as words.
    pub fn component_type(&self) -> ComponentType {
        match self.scalar {
            _ if self.kind == Kind::TBuffer || self.scalar.bits() == 64 => ComponentType::U32,
            Scalar::Bool => ComponentType::U32,
            scalar => ComponentType::new(scalar, self.ty.normalization),
        }
    }

    pub fn has_several_components(&self) -> bool {
        self.kind.is_typed() && self.components > 1
    }

    /// The second operand of `AnnotateHandle`.
    pub fn words(&self) -> [u32; 2] {
        let (alignment, detail) = match self.ty.kind {
            _ if self.kind.is_typed() => {
                (1, self.component_type() as u32 | self.components << 8 | u32::from(self.ty.samples) << 16)
            }
            ResourceKind::StructuredBuffer => (self.alignment, self.size),
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => (1, self.size),
            ResourceKind::Feedback { kind, .. } => (1, kind as u32),
            _ => (1, 0),
        };
        let compares = self.ty.kind == ResourceKind::Sampler { comparison: true };
        let flags = [
            self.ty.is_writable(),
            self.is_rasterizer_ordered(),
            self.is_globally_coherent,
            compares || self.has_counter,
        ];
        let flags = (12..).zip(flags).fold(0, |word, (bit, is_set)| word | u32::from(is_set) << bit);
        [self.kind as u32 | alignment.ilog2() << 8 | flags, detail]
    }

    fn check(&self, options: &Options) -> Result<(), Error> {
        if self.is_rasterizer_ordered() && !matches!(options.profile.stage, Stage::Pixel | Stage::Library) {
            return Err(Error::OrderedOutsidePixel);
        }
        let is_narrow = |scalar: Scalar| scalar.is_min_precision() || scalar.bits() == 16;
        if self.ty.normalization != Normalization::None && is_narrow(self.ty.element.element()) {
            return Err(Error::NarrowNormalized);
        }
        let (what, most) = match self.kind {
            Kind::CBuffer => ("the size of a constant buffer", MAX_CONSTANT_BUFFER_SIZE),
            Kind::StructuredBuffer => ("the size of a structured buffer's element", MAX_STRIDE),
            kind if kind.is_typed() => ("the size of a texel", MAX_TEXEL_SIZE),
            _ => return Ok(()),
        };
        limit(what, self.size, most)
    }
}

/// Checks the variables of a block that have a `packoffset`.
fn check_placed_constants(
    module: &Module,
    names: &Names,
    resource: &Resource,
    layouts: &mut Layouts,
    diagnostics: &mut Diagnostics,
) {
    let TypeKind::Struct(id) = module.types.kind(resource.kind.element) else { return };
    let fields = module.types.structs[id].fields.iter();
    let mut placed: Vec<_> =
        fields.filter_map(|field| Some((field.declaration.annotations().pack_offset?, field))).collect();
    placed.sort_by_key(|(offset, _)| *offset);
    let mut previous = None;
    for (offset, field) in placed {
        let size = layouts.extent(&module.types, field.ty, field.is_row_major(), LayoutRule::Rows).size;
        let error = match previous.replace((offset.saturating_add(size), field.declaration.name)) {
            Some((end, name)) if end > offset => Error::OverlappingConstants(names[name].into()),
            _ if !field.ty.is_numeric() && offset % ROW_SIZE != 0 && offset % ROW_SIZE + size > ROW_SIZE => {
                Error::MisalignedConstant
            }
            _ => continue,
        };
        diagnostics.error(field.declaration.location, error.to_string());
    }
}

pub struct BoundResource {
    pub source: ResourceId,
    /// Its position among the resources of its class.
    pub id: u32,
    pub binding: Binding,
    pub properties: ResourceProperties,
    pub usage: ResourceUse,
}

impl BoundResource {
    /// The space and the first register, with all bits set for what a library leaves open.
    pub fn place(&self) -> [u32; 2] {
        [self.binding.space, self.binding.register].map(|number| number.unwrap_or(u32::MAX))
    }
}

/// The live resources, by class and then by id.
pub struct Resources {
    pub all: Vec<BoundResource>,
    positions: SecondaryMap<ResourceId, u32>,
}

impl Resources {
    /// Finds the live resources and gives them registers.
    pub fn bind(
        module: &Module,
        names: &Names,
        options: &Options,
        layouts: &mut Layouts,
        diagnostics: &mut Diagnostics,
    ) -> Resources {
        let mut uses = resource_uses(module, diagnostics);
        let (mut live, mut dead): (Vec<_>, Vec<_>) = module.resources.iter().partition(|(id, _)| uses[*id].is_live);
        if !options.reserve_unused_registers {
            dead.clear();
        }
        // As in DXC, `$Globals` is the first constant buffer and texture buffers are the last views. The fields of
        // structs follow other resources, those in a `cbuffer` last.
        live.sort_by_key(|(_, resource)| {
            (
                resource.kind.class(),
                resource.form != ResourceForm::Globals,
                resource.kind.kind == ResourceKind::TextureBuffer,
                (resource.form == ResourceForm::Field).then_some(resource.block.is_some()),
            )
        });
        let binding = |(_, resource): &(ResourceId, &Resource)| {
            let Resource { declaration, kind, ty, .. } = resource;
            let (register, space) = Binding::requested(declaration, kind.class());
            let space = space.or((resource.form == ResourceForm::Globals).then_some(0));
            let (name, count) = (names[declaration.name].to_owned(), module.types.flat_length(*ty));
            Binding { name, location: declaration.location, class: kind.class(), register, space, count }
        };
        let (mut bindings, reserved): (Vec<_>, Vec<_>) =
            (live.iter().map(binding).collect(), dead.iter().map(binding).collect());
        for unbounded in bindings
            .iter()
            .chain(&reserved)
            .filter(|binding| binding.count.is_none() && options.reserve_unused_registers)
        {
            diagnostics.error(unbounded.location, Error::UnboundedWithReservation.to_string());
        }
        let default_space = options.auto_binding_space.or((!options.is_library()).then_some(0));
        allocate_registers(&mut bindings, &reserved, default_space, diagnostics);
        let mut this = Resources { all: Vec::with_capacity(live.len()), positions: SecondaryMap::new() };
        for ((source, resource), binding) in live.into_iter().zip(bindings) {
            let usage = std::mem::take(&mut uses[source]);
            let mut properties = ResourceProperties::new(&module.types, layouts, resource.kind, resource.form);
            properties.has_counter = usage.counter.is_some();
            properties.is_globally_coherent =
                resource.declaration.is(Qualifiers::GLOBALLY_COHERENT) && resource.kind.is_writable();
            check_placed_constants(module, names, resource, layouts, diagnostics);
            if let Err(error) = properties.check(options) {
                diagnostics.error(binding.location, error.to_string());
            }
            let id = this.all.last().filter(|last| last.binding.class == binding.class).map_or(0, |last| last.id + 1);
            this.positions[source] = this.all.len() as u32;
            this.all.push(BoundResource { source, id, binding, properties, usage });
        }
        this
    }

    pub fn get(&self, source: ResourceId) -> &BoundResource {
        &self.all[self.positions[source] as usize]
    }

    pub fn of_class(&self, class: ResourceClass) -> impl Iterator<Item = &BoundResource> {
        self.all.iter().filter(move |resource| resource.binding.class == class)
    }

    pub fn in_pipeline_order(&self) -> impl Iterator<Item = &BoundResource> {
        PIPELINE_ORDER.into_iter().flat_map(|class| self.of_class(class))
    }
}
