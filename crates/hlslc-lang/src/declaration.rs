//! What the source says about a variable, parameter, field or return value, beside its type.

use bitflags::bitflags;
use hlslc_source::{Location, Name};

use crate::{InlineDecoration, InlineRequirements, Normalization};

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: Name,
    pub location: Location,
    pub qualifiers: Qualifiers,
    pub semantic: Option<Semantic>,
    /// Boxed, because few declarations have any.
    pub annotations: Option<Box<Annotations>>,
}

static NO_ANNOTATIONS: Annotations = Annotations::NONE;

impl Declaration {
    pub fn new(name: Name, location: Location) -> Declaration {
        Declaration { name, location, qualifiers: Qualifiers::empty(), semantic: None, annotations: None }
    }

    pub fn annotations(&self) -> &Annotations {
        self.annotations.as_deref().unwrap_or(&NO_ANNOTATIONS)
    }

    pub fn annotations_mut(&mut self) -> &mut Annotations {
        self.annotations.get_or_insert_with(|| Box::new(Annotations::NONE))
    }

    /// What an error about the declaration's attributes points at.
    pub fn attribute_location(&self) -> Location {
        self.annotations().first_attribute.or(self.location)
    }

    pub fn is(&self, qualifiers: Qualifiers) -> bool {
        self.qualifiers.intersects(qualifiers)
    }

    pub fn normalization(&self) -> Normalization {
        match (self.is(Qualifiers::UNORM), self.is(Qualifiers::SNORM)) {
            (true, _) => Normalization::Unorm,
            (_, true) => Normalization::Snorm,
            _ => Normalization::None,
        }
    }
}

/// As written, with its index: `TEXCOORD3`.
#[derive(Clone, Copy, Debug)]
pub struct Semantic {
    pub name: Name,
    pub location: Location,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
    pub struct Qualifiers: u32 {
        /// The orientation of a matrix or an array of them, after `#pragma pack_matrix` and `-Zpr`.
        const ROW_MAJOR = 1 << 0;
        const UNORM = 1 << 1;
        const SNORM = 1 << 2;
        const PRECISE = 1 << 3;
        const CONST = 1 << 4;
        const GLOBALLY_COHERENT = 1 << 5;
        const REORDER_COHERENT = 1 << 6;
        /// Every parameter has `IN`, `OUT` or both.
        const IN = 1 << 7;
        const OUT = 1 << 8;
        const UNIFORM = 1 << 9;
        const LINEAR = 1 << 10;
        const CENTROID = 1 << 11;
        const NO_INTERPOLATION = 1 << 12;
        const NO_PERSPECTIVE = 1 << 13;
        const SAMPLE = 1 << 14;
        const CENTER = 1 << 15;
        const POINT = 1 << 16;
        const LINE = 1 << 17;
        const LINE_ADJACENT = 1 << 18;
        const TRIANGLE = 1 << 19;
        const TRIANGLE_ADJACENT = 1 << 20;
        const VERTICES = 1 << 21;
        const INDICES = 1 << 22;
        const PRIMITIVES = 1 << 23;
        const PAYLOAD = 1 << 24;
        /// A parameter that aliases its argument: `groupshared`, or `vk::ext_reference`.
        const REFERENCE = 1 << 25;
        const PUSH_CONSTANT = 1 << 26;
        const SHADER_RECORD_NV = 1 << 27;
        const SHADER_RECORD_EXT = 1 << 28;
        const COMBINED_IMAGE_SAMPLER = 1 << 29;
        const ALIASED_POINTER = 1 << 30;
        /// The type is an enum with no stated type and no negative value. It computes as `int`, but Direct3D's
        /// reflection and signatures call it `uint`.
        const UNSIGNED_ENUM = 1 << 31;

        const INTERPOLATION = Self::LINEAR.bits() | Self::CENTROID.bits() | Self::NO_INTERPOLATION.bits()
            | Self::NO_PERSPECTIVE.bits() | Self::SAMPLE.bits() | Self::CENTER.bits();
        const PRIMITIVE_KIND = Self::POINT.bits() | Self::LINE.bits() | Self::LINE_ADJACENT.bits()
            | Self::TRIANGLE.bits() | Self::TRIANGLE_ADJACENT.bits();
        const MESH_OUTPUT = Self::VERTICES.bits() | Self::INDICES.bits() | Self::PRIMITIVES.bits();
    }
}

#[derive(Clone, Debug)]
pub struct Annotations {
    /// Those that apply to the profile being compiled. A struct can have one for each class.
    pub registers: Vec<Register>,
    /// Where the first attribute stands.
    pub first_attribute: Location,
    /// `packoffset`, or `register(cN)` on a member of `$Globals`, in bytes.
    pub pack_offset: Option<u32>,
    /// `vk::binding`: the binding and the set.
    pub binding: Option<(u32, Option<u32>)>,
    pub counter_binding: Option<u32>,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub offset: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub constant_id: Option<u32>,
    /// `vk::builtin`.
    pub built_in: Option<Name>,
    pub image_format: Option<Name>,
    pub storage_class: Option<u32>,
    /// `vk::ext_builtin_input`.
    pub built_in_input: Option<u32>,
    /// `vk::ext_builtin_output`.
    pub built_in_output: Option<u32>,
    pub decorations: Vec<InlineDecoration>,
    pub requirements: InlineRequirements,
    pub payload_access: Option<PayloadAccess>,
    pub node: NodePort,
}

impl Annotations {
    pub const NONE: Annotations = Annotations {
        registers: Vec::new(),
        first_attribute: Location::NONE,
        pack_offset: None,
        binding: None,
        counter_binding: None,
        location: None,
        index: None,
        offset: None,
        input_attachment_index: None,
        constant_id: None,
        built_in: None,
        image_format: None,
        storage_class: None,
        built_in_input: None,
        built_in_output: None,
        decorations: Vec::new(),
        requirements: InlineRequirements { capabilities: Vec::new(), extensions: Vec::new() },
        payload_access: None,
        node: NodePort { id: None, max_records: None, max_records_shared_with: None, array_size: None, sparse: false },
    };
}

/// `register(t3, space1)` or `register(space1)`.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The letter in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    pub location: Location,
}

/// `: read(...) : write(...)` on a field of a ray payload.
#[derive(Clone, Copy, Default, Debug)]
pub struct PayloadAccess {
    pub read: PayloadStages,
    pub write: PayloadStages,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    pub struct PayloadStages: u8 {
        const CALLER = 1;
        const CLOSEST_HIT = 2;
        const MISS = 4;
        const ANY_HIT = 8;
    }
}

/// The attributes of a node's input or output parameter.
#[derive(Clone, Copy, Debug)]
pub struct NodePort {
    pub id: Option<(Name, u32)>,
    pub max_records: Option<u32>,
    /// The name of another parameter.
    pub max_records_shared_with: Option<Name>,
    /// `u32::MAX` is unbounded.
    pub array_size: Option<u32>,
    pub sparse: bool,
}
