//! The resources of a shader, or of one function of a library.

use std::ffi::CString;

use hlslc::reflection::{Class, ComponentType, Kind, Resource};

use super::buffers::{Buffer, NO_BUFFER, NO_VARIABLE, Plain, Variable, new_buffer};
use super::{c_string, is_named};
use crate::abi::{Out, Status, Text, answer};

/// `D3D12_SHADER_INPUT_BIND_DESC`
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct BindingDescription {
    name: Text,
    kind: u32,
    first: u32,
    count: u32,
    flags: u32,
    return_type: u32,
    dimension: u32,
    samples: u32,
    space: u32,
    id: u32,
}

pub struct Bindings {
    pub resources: Vec<(CString, BindingDescription)>,
    /// Boxed because their variables point to them.
    #[allow(clippy::vec_box)]
    pub buffers: Vec<Box<Plain<Buffer>>>,
}

/// `D3D_SHADER_INPUT_TYPE`
fn input_type(resource: &Resource) -> u32 {
    match (resource.kind, resource.class == Class::UnorderedAccess) {
        (Kind::CBuffer, _) => 0,
        (Kind::TBuffer, _) => 1,
        (Kind::Sampler, _) => 3,
        (Kind::StructuredBuffer, false) => 5,
        (Kind::StructuredBuffer, true) if resource.has_counter => 11,
        (Kind::StructuredBuffer, true) => 6,
        (Kind::RawBuffer, false) => 7,
        (Kind::RawBuffer, true) => 8,
        (Kind::AccelerationStructure, _) => 12,
        (Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray, _) => 13,
        (_, false) => 2,
        (_, true) => 4,
    }
}

/// `D3D_SRV_DIMENSION`
fn dimension(kind: Kind) -> u32 {
    match kind {
        Kind::TypedBuffer | Kind::RawBuffer | Kind::StructuredBuffer => 1,
        Kind::Texture1D => 2,
        Kind::Texture1DArray => 3,
        Kind::Texture2D | Kind::FeedbackTexture2D => 4,
        Kind::Texture2DArray | Kind::FeedbackTexture2DArray => 5,
        Kind::Texture2DMS => 6,
        Kind::Texture2DMSArray => 7,
        Kind::Texture3D => 8,
        Kind::TextureCube => 9,
        Kind::TextureCubeArray => 10,
        _ => 0,
    }
}

/// `D3D_RESOURCE_RETURN_TYPE`
fn return_type(resource: &Resource) -> u32 {
    use ComponentType::*;
    match resource.texel.map(|(component, _)| component) {
        _ if matches!(resource.kind, Kind::CBuffer | Kind::TBuffer | Kind::Sampler) => 0,
        Some(UnormF16 | UnormF32 | UnormF64) => 1,
        Some(SnormF16 | SnormF32 | SnormF64) => 2,
        Some(I16 | I32) => 3,
        Some(U16 | U32 | Bool) => 4,
        Some(F16 | F32) => 5,
        Some(F64) => 7,
        Some(I64 | U64) | None => 6,
    }
}

fn describe(resource: &Resource, id: usize) -> BindingDescription {
    const USER_PACKED: u32 = 1;
    const COMPARISON: u32 = 2;
    let (flags, samples) = match resource.kind {
        Kind::CBuffer | Kind::TBuffer => (USER_PACKED, 0),
        Kind::Sampler => (if resource.is_comparison { COMPARISON } else { 0 }, 0),
        Kind::StructuredBuffer => (0, resource.size),
        Kind::RawBuffer => (0, 0),
        kind => {
            let components = resource.texel.map_or(1, |(_, count)| count.clamp(1, 4));
            ((components - 1) << 2, if kind.is_multisampled() { resource.samples } else { u32::MAX })
        }
    };
    BindingDescription {
        name: Text::default(),
        kind: input_type(resource),
        first: resource.binding.unwrap_or(u32::MAX),
        count: resource.count.unwrap_or(if resource.kind == Kind::CBuffer { u32::MAX } else { 0 }),
        flags,
        return_type: return_type(resource),
        dimension: dimension(resource.kind),
        samples,
        space: resource.space.unwrap_or(u32::MAX),
        id: id as u32,
    }
}

impl Bindings {
    /// `used` has positions among `all`.
    pub fn new(all: &[Resource], used: &[usize], is_shader: bool) -> Bindings {
        let resource = |position: &usize| {
            let id = all[..*position].iter().filter(|earlier| earlier.class == all[*position].class).count();
            (c_string(&all[*position].name), describe(&all[*position], id))
        };
        let has_members =
            |resource: &&Resource| matches!(resource.kind, Kind::CBuffer | Kind::TBuffer | Kind::StructuredBuffer);
        let mut buffers: Vec<_> = used.iter().map(|position| &all[*position]).filter(has_members).collect();
        if is_shader {
            buffers
                .sort_by_key(|buffer| (buffer.class != Class::ConstantBuffer, buffer.class != Class::UnorderedAccess));
        }
        Bindings {
            resources: used.iter().map(resource).collect(),
            buffers: buffers.into_iter().map(new_buffer).collect(),
        }
    }
}

/// The first argument of the methods that shaders and functions share.
pub trait HasBindings {
    fn bindings(&self) -> Option<&Bindings>;
}

fn buffers(this: &impl HasBindings) -> impl Iterator<Item = &Plain<Buffer>> {
    this.bindings().into_iter().flat_map(|bindings| &bindings.buffers).map(Box::as_ref)
}

fn answer_with(
    out: Out<BindingDescription>,
    found: Option<&(CString, BindingDescription)>,
    otherwise: Status,
) -> Status {
    answer(out, || found.map(|(name, rest)| BindingDescription { name: Text::of(name), ..*rest }).ok_or(otherwise))
}

pub extern "system" fn buffer_at<T: HasBindings>(this: T, index: u32) -> *const Plain<Buffer> {
    buffers(&this).nth(index as usize).unwrap_or(&NO_BUFFER)
}

pub extern "system" fn buffer_named<T: HasBindings>(this: T, name: Text) -> *const Plain<Buffer> {
    buffers(&this).find(|buffer| buffer.is_named(name)).unwrap_or(&NO_BUFFER)
}

pub extern "system" fn variable_named<T: HasBindings>(this: T, name: Text) -> *const Plain<Variable> {
    buffers(&this).find_map(|buffer| buffer.variable_named(name)).unwrap_or(&NO_VARIABLE)
}

pub extern "system" fn resource_at<T: HasBindings>(this: T, index: u32, out: Out<BindingDescription>) -> Status {
    answer_with(
        out,
        this.bindings().and_then(|bindings| bindings.resources.get(index as usize)),
        Status::INVALID_ARGUMENT,
    )
}

pub extern "system" fn resource_named<T: HasBindings>(this: T, name: Text, out: Out<BindingDescription>) -> Status {
    let found = this.bindings().and_then(|bindings| bindings.resources.iter().find(|(own, _)| is_named(own, name)));
    answer_with(out, found, Status::NOT_FOUND)
}
