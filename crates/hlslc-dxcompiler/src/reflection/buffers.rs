//! The reflection of constant buffers, their variables and the types of those.
//!
//! These objects have no reference count: they live as long as the shader's reflection. A lookup that fails gives an
//! object too, whose `GetDesc` fails.

use std::ffi::CString;
use std::ptr;
use std::sync::OnceLock;

use hlslc::reflection::{ComponentType, Kind, Member, Resource, Shape};

use super::{c_string, is_named};
use crate::abi::{Out, Status, Text, answer};
use crate::object::Method;

/// A table of methods, and what the object describes.
#[repr(C)]
pub struct Plain<T> {
    methods: *const Method,
    pub value: Option<T>,
}

// SAFETY: only those without a value are shared as statics, and the table is constant.
unsafe impl<T> Sync for Plain<T> {}

impl<T> Plain<T> {
    pub const fn new(methods: &'static [Method], value: Option<T>) -> Plain<T> {
        Plain { methods: methods.as_ptr(), value }
    }

    pub fn describe<D: Default>(&self, out: Out<D>, description: impl FnOnce(&T) -> D) -> Status {
        answer(out, || self.value.as_ref().map(description).ok_or(Status::FAILED))
    }
}

pub struct Buffer {
    name: CString,
    kind: u32,
    size: u32,
    variables: Vec<Plain<Variable>>,
}

pub struct Variable {
    name: CString,
    offset: u32,
    size: u32,
    is_used: bool,
    first_resource: u32,
    ty: Plain<Type>,
    buffer: OnceLock<*const Plain<Buffer>>,
}

pub struct Type {
    description: TypeDescription,
    name: CString,
    members: Vec<(CString, Plain<Type>)>,
}

const BUFFER_METHODS: &[Method] = &[describe_buffer as _, variable_at as _, variable_named as _];
const VARIABLE_METHODS: &[Method] = &[describe_variable as _, type_of as _, buffer_of as _, interface_slot as _];
#[rustfmt::skip]
const TYPE_METHODS: &[Method] = &[
    describe_type as _, member_at as _, member_named as _, member_name as _, is_equal as _, no_type as _, no_type as _,
    interface_count as _, interface_at as _, is_equal as _, implements as _,
];

pub static NO_BUFFER: Plain<Buffer> = Plain::new(BUFFER_METHODS, None);
pub static NO_VARIABLE: Plain<Variable> = Plain::new(VARIABLE_METHODS, None);
static NO_TYPE: Plain<Type> = Plain::new(TYPE_METHODS, None);

/// `D3D12_SHADER_BUFFER_DESC`
#[derive(Default)]
#[repr(C)]
struct BufferDescription {
    name: Text,
    kind: u32,
    variable_count: u32,
    size: u32,
    flags: u32,
}

/// `D3D12_SHADER_VARIABLE_DESC`
#[derive(Default)]
#[repr(C)]
struct VariableDescription {
    name: Text,
    offset: u32,
    size: u32,
    flags: u32,
    default_value: usize,
    /// The first texture and their number, and the same for samplers.
    resources: [u32; 4],
}

/// `D3D12_SHADER_TYPE_DESC`
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct TypeDescription {
    class: u32,
    scalar: u32,
    rows: u32,
    columns: u32,
    elements: u32,
    members: u32,
    offset: u32,
    name: Text,
}

/// `D3D_SHADER_VARIABLE_TYPE`, and the name that DXC gives.
fn scalar_type(component: ComponentType, is_min_precision: bool) -> (u32, &'static str) {
    use ComponentType::*;
    match (component, is_min_precision) {
        (Bool, _) => (1, "bool"),
        (I32, _) => (2, "int"),
        (F32 | SnormF32 | UnormF32, _) => (3, "float"),
        (U32, _) => (19, "uint"),
        (F64 | SnormF64 | UnormF64, _) => (39, "double"),
        (F16 | SnormF16 | UnormF16, true) => (54, "min16float"),
        (I16, true) => (56, "min16int"),
        (U16, true) => (57, "min16uint"),
        (I16, false) => (58, "int16_t"),
        (U16, false) => (59, "uint16_t"),
        (F16 | SnormF16 | UnormF16, false) => (60, "float16_t"),
        (I64, _) => (61, "int64_t"),
        (U64, _) => (62, "uint64_t"),
    }
}

fn new_type(member: &Member, offset: u32, is_bit_field: bool) -> Plain<Type> {
    let (scalar, scalar_name) =
        member.component.map_or((0, ""), |component| scalar_type(component, member.is_min_precision));
    let is_struct = member.shape == Shape::Struct;
    let members: Vec<_> =
        member.members.iter().map(|field| (c_string(&field.name), new_type(field, field.offset, !is_struct))).collect();
    let scalars = members.iter().flat_map(|(_, ty)| &ty.value).map(|Type { description, .. }| {
        description.rows.wrapping_mul(description.columns).wrapping_mul(description.elements.max(1))
    });
    let alone = if scalar_name == "uint" { "dword" } else { scalar_name }.to_owned();
    let (class, rows, columns, name) = match member.shape {
        Shape::Scalar if is_bit_field => (8, 1, member.size, alone),
        Shape::Scalar => (0, 1, 1, alone),
        Shape::Vector { length } => (1, 1, length, format!("{scalar_name}{length}")),
        Shape::Matrix { rows, columns, row_major } => {
            (if row_major { 2 } else { 3 }, rows, columns, format!("{scalar_name}{rows}x{columns}"))
        }
        Shape::Struct => (5, 1, scalars.fold(0, u32::wrapping_add), member.type_name.clone()),
    };
    let elements = if member.array.is_empty() { 0 } else { member.element_count() };
    let description = TypeDescription {
        class,
        scalar,
        rows,
        columns,
        elements,
        members: members.len() as u32,
        offset,
        name: Text::default(),
    };
    Plain::new(TYPE_METHODS, Some(Type { description, name: c_string(&name), members }))
}

pub fn new_buffer(resource: &Resource) -> Box<Plain<Buffer>> {
    let first_resource = if resource.kind == Kind::CBuffer { 0 } else { u32::MAX };
    let variable = |member: &Member| {
        let Member { offset, size, is_used, .. } = *member;
        let (name, ty) = (c_string(&member.name), new_type(member, 0, false));
        Plain::new(
            VARIABLE_METHODS,
            Some(Variable { name, offset, size, is_used, first_resource, ty, buffer: OnceLock::new() }),
        )
    };
    let (kind, size, name) = match resource.kind {
        Kind::StructuredBuffer => (3, resource.size, resource.name.clone() + &"[0]".repeat(resource.array.len())),
        kind => ((kind == Kind::TBuffer).into(), resource.size.saturating_add(15) & !15, resource.name.clone()),
    };
    let buffer =
        Buffer { name: c_string(&name), kind, size, variables: resource.members.iter().map(variable).collect() };
    let buffer = Box::new(Plain::new(BUFFER_METHODS, Some(buffer)));
    for variable in buffer.value.iter().flat_map(|buffer| &buffer.variables).flat_map(|variable| &variable.value) {
        variable.buffer.get_or_init(|| &raw const *buffer);
    }
    buffer
}

impl Plain<Buffer> {
    pub fn is_named(&self, name: Text) -> bool {
        self.value.as_ref().is_some_and(|buffer| is_named(&buffer.name, name))
    }

    pub fn variable_named(&self, name: Text) -> Option<&Plain<Variable>> {
        self.value
            .as_ref()?
            .variables
            .iter()
            .find(|variable| variable.value.as_ref().is_some_and(|it| is_named(&it.name, name)))
    }
}

extern "system" fn describe_buffer(this: &Plain<Buffer>, out: Out<BufferDescription>) -> Status {
    this.describe(out, |Buffer { name, kind, size, variables }| BufferDescription {
        name: Text::of(name),
        kind: *kind,
        variable_count: variables.len() as u32,
        size: *size,
        flags: 0,
    })
}

extern "system" fn variable_at(this: &Plain<Buffer>, index: u32) -> &Plain<Variable> {
    this.value.as_ref().and_then(|buffer| buffer.variables.get(index as usize)).unwrap_or(&NO_VARIABLE)
}

extern "system" fn variable_named(this: &Plain<Buffer>, name: Text) -> &Plain<Variable> {
    this.variable_named(name).unwrap_or(&NO_VARIABLE)
}

extern "system" fn describe_variable(this: &Plain<Variable>, out: Out<VariableDescription>) -> Status {
    const USED: u32 = 2;
    this.describe(out, |variable| VariableDescription {
        name: Text::of(&variable.name),
        offset: variable.offset,
        size: variable.size,
        flags: if variable.is_used { USED } else { 0 },
        default_value: 0,
        resources: [variable.first_resource, 0, variable.first_resource, 0],
    })
}

extern "system" fn type_of(this: &Plain<Variable>) -> &Plain<Type> {
    this.value.as_ref().map_or(&NO_TYPE, |variable| &variable.ty)
}

extern "system" fn buffer_of(this: &Plain<Variable>) -> *const Plain<Buffer> {
    this.value.as_ref().and_then(|variable| variable.buffer.get().copied()).unwrap_or(&NO_BUFFER)
}

extern "system" fn interface_slot(_: &Plain<Variable>, _index: u32) -> u32 {
    u32::MAX
}

extern "system" fn describe_type(this: &Plain<Type>, out: Out<TypeDescription>) -> Status {
    this.describe(out, |ty| TypeDescription { name: Text::of(&ty.name), ..ty.description })
}

fn members(ty: &Plain<Type>) -> &[(CString, Plain<Type>)] {
    ty.value.as_ref().map_or(&[], |ty| &ty.members)
}

extern "system" fn member_at(this: &Plain<Type>, index: u32) -> &Plain<Type> {
    members(this).get(index as usize).map_or(&NO_TYPE, |(_, ty)| ty)
}

extern "system" fn member_named(this: &Plain<Type>, name: Text) -> &Plain<Type> {
    members(this).iter().find(|(own, _)| is_named(own, name)).map_or(&NO_TYPE, |(_, ty)| ty)
}

extern "system" fn member_name(this: &Plain<Type>, index: u32) -> Text {
    members(this).get(index as usize).map_or(Text::default(), |(name, _)| Text::of(name))
}

extern "system" fn is_equal(this: &Plain<Type>, other: *const Plain<Type>) -> Status {
    if ptr::eq(this, other) { Status::OK } else { Status::FALSE }
}

extern "system" fn no_type(_: &Plain<Type>) -> *const Plain<Type> {
    ptr::null()
}

extern "system" fn interface_count(_: &Plain<Type>) -> u32 {
    0
}

extern "system" fn interface_at(_: &Plain<Type>, _index: u32) -> *const Plain<Type> {
    ptr::null()
}

extern "system" fn implements(_: &Plain<Type>, _: *const Plain<Type>) -> Status {
    Status::FALSE
}
