//! Types as text, for messages and for the names of template instances.

use crate::checker::Checker;
use crate::limits::MAX_TYPE_NAME;
use crate::scope::ScopeId;
use crate::template::Argument;
use hlslc_lang::{Access, Dimension, Normalization, Object, ResourceKind, ResourceType, Scalar, TextureShape};
use hlslc_lang::{Type, TypeKind};
use hlslc_source::Name;

fn shape_spelling(shape: TextureShape) -> String {
    let dimension = match shape.dimension {
        Dimension::D1 => "1D",
        Dimension::D2 => "2D",
        Dimension::D3 => "3D",
        Dimension::Cube => "Cube",
    };
    [dimension, if shape.multisampled { "MS" } else { "" }, if shape.arrayed { "Array" } else { "" }].concat()
}

impl Checker<'_> {
    pub fn type_spelling(&self, ty: Type) -> String {
        match self.kind(ty) {
            TypeKind::Void | TypeKind::Error | TypeKind::Numeric(..) => format!("{ty:?}"),
            TypeKind::Array { .. } => {
                let (mut inner, mut sizes) = (ty, String::new());
                while let TypeKind::Array { element, length } = self.kind(inner) {
                    sizes += &length.map_or("[]".to_owned(), |length| format!("[{length}]"));
                    inner = element;
                }
                self.type_spelling(inner) + &sizes
            }
            TypeKind::Struct(id) => match self.program.types.structs[id].name {
                Name::EMPTY => "unnamed struct".to_owned(),
                name => self.names[name].to_owned(),
            },
            TypeKind::Enum { name, .. } => self.names[name].to_owned(),
            TypeKind::Resource(resource) => self.resource_spelling(resource),
            TypeKind::Object(object) => self.object_spelling(object),
        }
    }

    fn resource_spelling(&self, resource: ResourceType) -> String {
        let prefix = match resource.access {
            Access::Read => "",
            Access::ReadWrite => "RW",
            Access::RasterizerOrdered => "RasterizerOrdered",
            Access::Append => "Append",
            Access::Consume => "Consume",
        };
        let stem = match resource.kind {
            ResourceKind::Texture(shape) => &format!("Texture{}", shape_spelling(shape)),
            ResourceKind::SampledTexture(shape) => &format!("vk::SampledTexture{}", shape_spelling(shape)),
            ResourceKind::Feedback { arrayed, .. } => {
                return format!("FeedbackTexture2D{}", if arrayed { "Array" } else { "" });
            }
            ResourceKind::SubpassInput { multisampled: false } => "SubpassInput",
            ResourceKind::SubpassInput { multisampled: true } => "SubpassInputMS",
            ResourceKind::TypedBuffer => "Buffer",
            ResourceKind::RawBuffer => "ByteAddressBuffer",
            ResourceKind::StructuredBuffer => "StructuredBuffer",
            ResourceKind::ConstantBuffer => "ConstantBuffer",
            ResourceKind::TextureBuffer => "TextureBuffer",
            ResourceKind::Sampler { comparison: false } => "SamplerState",
            ResourceKind::Sampler { comparison: true } => "SamplerComparisonState",
            ResourceKind::AccelerationStructure => "RaytracingAccelerationStructure",
        };
        let normalization = match resource.normalization {
            Normalization::None => "",
            Normalization::Unorm => "unorm ",
            Normalization::Snorm => "snorm ",
        };
        match resource.element {
            Type::VOID => format!("{prefix}{stem}"),
            element => format!("{prefix}{stem}<{normalization}{}>", self.type_spelling(element)),
        }
    }

    fn object_spelling(&self, object: Object) -> String {
        match object {
            Object::Patch { is_output, element, length } => {
                format!(
                    "{}Patch<{}, {length}>",
                    if is_output { "Output" } else { "Input" },
                    self.type_spelling(element)
                )
            }
            Object::Stream { topology, element } => format!("{topology:?}Stream<{}>", self.type_spelling(element)),
            Object::RayQuery { ray_flags, .. } => format!("RayQuery<{ray_flags}>"),
            Object::Node { kind, record: Type::VOID } => format!("{kind:?}"),
            Object::Node { kind, record } => format!("{kind:?}<{}>", self.type_spelling(record)),
            Object::BufferPointer { pointee, alignment } => {
                format!("vk::BufferPointer<{}, {alignment}>", self.type_spelling(pointee))
            }
            Object::Inline(index) => {
                format!("vk::SpirvType<{}, ...>", self.program.inline_types[index as usize].opcode)
            }
            Object::Heap { sampler, indexed } => {
                format!(
                    "{}DescriptorHeap{}",
                    if sampler { "Sampler" } else { "Resource" },
                    if indexed { "[]" } else { "" }
                )
            }
            Object::String => "string".to_owned(),
        }
    }

    /// `name<arguments>`.
    pub fn instance_name(&mut self, name: Name, arguments: &[Argument]) -> Name {
        let spell = |argument: &Argument| match *argument {
            Argument::Type(given) => self.type_spelling(given.ty),
            Argument::Value(value, _) if value.scalar == Scalar::Bool => (value.bits != 0).to_string(),
            Argument::Value(value, _) => value.to_int().to_string(),
        };
        let mut text = format!("{}<{}>", &self.names[name], arguments.iter().map(spell).collect::<Vec<_>>().join(", "));
        text.truncate(text.floor_char_boundary(MAX_TYPE_NAME));
        self.names.intern(&text)
    }

    /// `name` with the namespaces and records around `scope`.
    pub fn qualified_name(&mut self, scope: ScopeId, name: Name) -> Name {
        let qualifiers = self.symbols.qualifiers(scope);
        if qualifiers.is_empty() || name.is_empty() {
            return name;
        }
        let parts: Vec<_> = qualifiers.into_iter().chain([name]).map(|part| &self.names[part]).collect();
        self.names.intern(&parts.join("::"))
    }
}
