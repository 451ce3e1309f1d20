//! What a translation unit declares. All of it outlives optimisation: code alone tells what is used.

use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_lang::{
    Declaration, EntryAttributes, InlineInstruction, InlineType, ResourceType, Stage, Subobject, Type, Types,
};
use hlslc_source::{Diagnostics, Location, Name};
use rustc_hash::FxHashMap;

use crate::{Body, Constants, Origin, Value};

#[derive(Clone, Default)]
pub struct Module {
    /// All fields are erased.
    pub types: Types,
    pub constants: Constants,
    pub globals: PrimaryMap<GlobalId, Global>,
    /// In the order of their declarations. `$Globals` stands where its first member does.
    pub resources: PrimaryMap<ResourceId, Resource>,
    /// Callees come before their callers. After optimisation only roots and what they still call have code.
    pub functions: PrimaryMap<FunctionId, Function>,
    pub entries: Vec<Entry>,
    pub exports: Vec<Export>,
    pub subobjects: Vec<Subobject>,
    pub inline_types: Vec<InlineType>,
    pub inline_instructions: Vec<InlineInstruction>,
    /// Whether `precise` has yet to spread, so that only exact rules may run.
    pub has_pending_precise: bool,
    calls: Vec<Origin>,
    tables: FxHashMap<Value, GlobalId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ResourceId(u32);
entity_impl!(ResourceId, "resource");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

/// A call that was inlined.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CallSite(u32);

impl CallSite {
    pub const NONE: CallSite = CallSite(u32::MAX);
}

/// Memory that is neither a local variable nor a resource.
#[derive(Clone, Debug)]
pub struct Global {
    /// That of an entry's result has the function's name, and neither `IN` nor `OUT`.
    pub declaration: Declaration,
    pub ty: Type,
    pub space: Space,
    /// A constant, or [`Value::NONE`].
    pub initializer: Value,
}

/// Where a place is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Space {
    Function,
    /// Behind a reference parameter.
    Unknown,
    /// A `static`. After optimisation only functions that are not inlined have any.
    Private,
    /// A table that is indexed at run time.
    Constant,
    GroupShared,
    /// A parameter of an entry point, whole. An `inout` one is an input and an output. A node's ports are inputs.
    Input,
    /// Also a stream, or a mesh shader's `vertices`, `indices` or `primitives`.
    Output,
    /// A mesh shader's `in payload`.
    TaskPayload,
    /// The `inout` parameter of a ray tracing stage.
    RayPayload,
    HitAttributes,
    /// `vk::constant_id`, with its default as the initialiser.
    Specialization,
    ConstantBuffer,
    /// Any other read-only buffer.
    ReadOnlyBuffer,
    /// A writable resource, a node's record, or what a device address points to.
    Device,
}

impl Space {
    pub const fn is_read_only(self) -> bool {
        use Space::*;
        matches!(self, Constant | Input | TaskPayload | Specialization | ConstantBuffer | ReadOnlyBuffer)
    }
}

/// A range of registers.
#[derive(Clone, Debug)]
pub struct Resource {
    /// A resource in a struct has a dotted name, and its own share of the struct's `register` and `vk::binding`.
    /// `registers` holds at most the one that is for this resource's class.
    pub declaration: Declaration,
    /// `kind`, or arrays of it.
    pub ty: Type,
    /// The element of a block or of `$Globals` is a struct of its members. Fields that are resources take no room in it.
    pub kind: ResourceType,
    pub form: ResourceForm,
    /// `ty` as declared, not erased: `half` texels suggest another image format than `float`.
    pub source_type: Type,
    /// The `cbuffer` or `tbuffer` that it is declared in.
    pub block: Option<ResourceId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ResourceForm {
    Variable,
    /// A field of a global struct.
    Field,
    /// `cbuffer` or `tbuffer`.
    Block,
    /// `$Globals`.
    Globals,
}

#[derive(Clone)]
pub struct Function {
    pub declaration: Declaration,
    /// The namespaces and classes around it, outermost first.
    pub scopes: Vec<Name>,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    /// The result as declared: not erased, and also there if it goes through a parameter.
    pub source_result: Type,
    pub no_inline: bool,
    /// Empty if another library defines the function.
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub declaration: Declaration,
    pub ty: Type,
    /// Not erased, for mangled names.
    pub source_type: Type,
    pub by_reference: bool,
    pub role: ParameterRole,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ParameterRole {
    Declared,
    This,
    /// Receives an aggregate result of a function that is exported, imported or not inlined.
    Result,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Name,
    pub stage: Stage,
    pub attributes: EntryAttributes,
    pub main: StageFunction,
    pub patch_constants: Option<StageFunction>,
}

/// A root without parameters or result, which runs a source function on the stage's globals.
#[derive(Clone, Debug)]
pub struct StageFunction {
    pub function: FunctionId,
    /// The source function, whose signature outlives its code.
    pub source: FunctionId,
    /// The global of the result, if any, and then those of the parameters.
    pub variables: Vec<GlobalId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Export {
    pub function: FunctionId,
    pub rename: Option<Name>,
}

impl Entry {
    pub fn functions(&self) -> impl Iterator<Item = &StageFunction> {
        std::iter::once(&self.main).chain(&self.patch_constants)
    }
}

impl Module {
    /// The type of an instruction of `body`, or of a constant.
    #[inline]
    pub fn ty(&self, body: &Body, value: Value) -> Type {
        match value {
            _ if value.is_instruction() => body[value].ty,
            Value::NONE => Type::VOID,
            _ => self.constants.ty(value),
        }
    }

    /// The global that holds a constant array, for indexing at run time.
    pub fn table(&mut self, contents: Value, location: Location) -> GlobalId {
        *self.tables.entry(contents).or_insert_with(|| {
            let (declaration, ty) = (Declaration::new(Name::EMPTY, location), self.constants.ty(contents));
            self.globals.push(Global { declaration, ty, space: Space::Constant, initializer: contents })
        })
    }

    pub fn add_call_site(&mut self, call: Origin) -> CallSite {
        self.calls.push(call);
        CallSite(self.calls.len() as u32 - 1)
    }

    /// The calls that led to an instruction, innermost first.
    pub fn callers(&self, origin: Origin) -> impl Iterator<Item = Location> {
        let call = |origin: &Origin| self.calls.get(origin.call.0 as usize).copied();
        std::iter::successors(call(&origin), call).map(|call| call.location).filter(|location| !location.is_none())
    }

    /// Reports an error at an instruction, with a note for each call that led there. An inlined or unrolled copy of an
    /// instruction that already has this error gets no other; the result says whether it is new.
    #[cold]
    pub fn report(&self, diagnostics: &mut Diagnostics, origin: Origin, message: impl Into<String>) -> bool {
        let message = message.into();
        if diagnostics.list().iter().any(|known| known.location == origin.location && known.message == message) {
            return false;
        }
        let error = diagnostics.error(origin.location, message);
        // The outermost call is that of the entry point by its root.
        let is_entry = |location| {
            let mut stages = self.entries.iter().flat_map(|entry| entry.functions());
            stages.any(|stage| self.functions[stage.source].declaration.location == location)
        };
        for location in self.callers(origin).filter(|&location| !is_entry(location)) {
            error.note(location, "called from here");
        }
        true
    }
}
