//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`.

use std::ffi::CString;

use hlslc::reflection::{EntryPoint, Reflection};

use super::bindings::{self, Bindings, HasBindings};
use super::buffers::Plain;
use super::{c_string, version};
use crate::abi::{Out, Status, Text, answer};
use crate::object::{Class, Interface, Method, This, interface};

/// `D3D12_LIBRARY_DESC`
#[derive(Default)]
#[repr(C)]
struct LibraryDescription {
    creator: Text,
    flags: u32,
    functions: u32,
}

/// `D3D12_FUNCTION_DESC`
#[derive(Default)]
#[repr(C)]
struct FunctionDescription {
    version: u32,
    creator: Text,
    flags: u32,
    buffers: u32,
    resources: u32,
    instruction_counts: [u32; 21],
    feature_level: u32,
    required_features: u64,
    name: Text,
    /// Of parameters and of shaders for old hardware, which DXC does not give either.
    other_facts: [u32; 4],
}

pub struct Library {
    creator: CString,
    functions: Vec<Plain<Function>>,
}

struct Function {
    name: CString,
    version: u32,
    required_features: u64,
    bindings: Bindings,
}

impl Class for Library {
    const INTERFACES: &'static [Interface] =
        &[interface!([0x8e349d19_54db_4a56_9dc9_119d87bdb804], [describe_library, function_at])];
}

type ThisFunction = &'static Plain<Function>;

const FUNCTION_METHODS: &[Method] = &[
    describe_function as _,
    bindings::buffer_at::<ThisFunction> as _,
    bindings::buffer_named::<ThisFunction> as _,
    bindings::resource_at::<ThisFunction> as _,
    bindings::variable_named::<ThisFunction> as _,
    bindings::resource_named::<ThisFunction> as _,
    parameter_at as _,
];
const PARAMETER_METHODS: &[Method] = &[describe_parameter as _];

static NO_FUNCTION: Plain<Function> = Plain::new(FUNCTION_METHODS, None);
static NO_PARAMETER: Plain<()> = Plain::new(PARAMETER_METHODS, None);

impl HasBindings for ThisFunction {
    fn bindings(&self) -> Option<&Bindings> {
        Some(&self.value.as_ref()?.bindings)
    }
}

impl Library {
    pub fn new(reflection: &Reflection) -> Library {
        let function = |entry: &EntryPoint| Function {
            name: c_string(&entry.name),
            version: version(reflection, entry),
            required_features: entry.direct3d.unwrap_or_default().required_features,
            bindings: Bindings::new(&reflection.resources, &entry.resources, false),
        };
        let functions = reflection.entry_points.iter().map(|entry| Plain::new(FUNCTION_METHODS, Some(function(entry))));
        Library { creator: c_string(&reflection.producer), functions: functions.collect() }
    }
}

extern "system" fn describe_library(this: This<Library>, out: Out<LibraryDescription>) -> Status {
    answer(out, || {
        Ok(LibraryDescription { creator: Text::of(&this.creator), flags: 0, functions: this.functions.len() as u32 })
    })
}

extern "system" fn function_at(this: This<Library>, index: u32) -> *const Plain<Function> {
    this.functions.get(index as usize).unwrap_or(&NO_FUNCTION)
}

extern "system" fn describe_function(this: ThisFunction, out: Out<FunctionDescription>) -> Status {
    this.describe(out, |function| FunctionDescription {
        version: function.version,
        buffers: function.bindings.buffers.len() as u32,
        resources: function.bindings.resources.len() as u32,
        required_features: function.required_features,
        name: Text::of(&function.name),
        ..FunctionDescription::default()
    })
}

extern "system" fn parameter_at(_: ThisFunction, _index: u32) -> &'static Plain<()> {
    &NO_PARAMETER
}

extern "system" fn describe_parameter(_: &Plain<()>, _: Out<()>) -> Status {
    Status::FAILED
}
