//! A compact in-memory LLVM 3.7 module: the subset that DXIL uses, from which bitcode and listing are written.

/// Defines an enum that is numbered as in bitcode.
macro_rules! coded {
    ($(#[$attribute:meta])* $name:ident { $($variant:ident $(= $code:literal)?),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $name { $($variant $(= $code)?),* }

        impl $name {
            pub fn from_code(code: impl Into<u64>) -> Option<Self> {
                let code = code.into();
                [$(Self::$variant),*].into_iter().find(|variant| *variant as u64 == code)
            }
        }
    };
}

mod debug;
mod function;
mod metadata;
mod types;
mod values;

pub use debug::{DebugField, DebugKind, DebugLocation};
pub use function::{
    AtomicOperator, Attachment, BinaryOperator, Block, Body, CastOperator, Instruction, InstructionKind, Predicate,
};
pub use metadata::{Metadata, MetadataId, MetadataTable};
pub use types::{AddressSpace, Type, TypeId, Types};
pub use values::{Constant, Value, ValueKind};

use rustc_hash::FxHashMap;

/// The target triple of every DXIL module.
pub const TRIPLE: &str = "dxil-ms-dx";

/// One module. Everything in it refers only to what was added earlier, except for phis and loop hints.
#[derive(Default)]
pub struct Module {
    /// Whether 16-bit types take 16 bits of memory, which picks the data layout.
    pub native_16bit: bool,
    pub types: Types,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub metadata: MetadataTable,
    constants: Vec<(TypeId, Constant)>,
    scalar_constants: FxHashMap<(TypeId, u64), Value>,
    other_constants: FxHashMap<(TypeId, Constant), Value>,
}

/// A global variable.
pub struct Global {
    pub name: String,
    /// The type of what it holds.
    pub content: TypeId,
    pub space: AddressSpace,
    pub linkage: Linkage,
    pub is_constant: bool,
    pub initializer: Option<Value>,
    /// In bytes, or 0 for the type's own.
    pub alignment: u32,
}

/// A function's declaration, and its body if it has one.
pub struct Function {
    pub name: String,
    pub ty: TypeId,
    pub linkage: Linkage,
    pub attributes: Attributes,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Linkage {
    External,
    Internal,
}

/// What a function promises or asks of the driver.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Attributes {
    pub flags: AttributeFlags,
    /// Keys and values; a key alone has an empty value.
    pub strings: Vec<(String, String)>,
}

bitflags::bitflags! {
    /// The function attributes that DXIL uses. Each bit's position is the attribute's number in bitcode.
    #[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
    pub struct AttributeFlags: u32 {
        const NODUPLICATE = 1 << 12;
        const NOINLINE = 1 << 14;
        const NORETURN = 1 << 17;
        const NOUNWIND = 1 << 18;
        const READNONE = 1 << 20;
        const READONLY = 1 << 21;
    }
}

impl From<AttributeFlags> for Attributes {
    fn from(flags: AttributeFlags) -> Self {
        Self { flags, strings: Vec::new() }
    }
}

impl Module {
    pub fn new(native_16bit: bool) -> Self {
        Self { native_16bit, ..Self::default() }
    }

    pub fn data_layout(&self) -> &'static str {
        if self.native_16bit {
            "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
        } else {
            "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        }
    }

    pub fn add_global(&mut self, global: Global) -> Value {
        self.types.pointer(global.content, global.space);
        self.globals.push(global);
        Value::new(ValueKind::Global, self.globals.len() - 1)
    }

    pub fn add_function(&mut self, function: Function) -> Value {
        self.types.pointer(function.ty, AddressSpace::Default);
        self.functions.push(function);
        Value::new(ValueKind::Function, self.functions.len() - 1)
    }

    /// The type of a global, a function or a constant.
    pub fn type_of(&self, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Global => {
                let global = &self.globals[value.index()];
                self.types.existing_pointer(global.content, global.space)
            }
            ValueKind::Function => self.types.existing_pointer(self.functions[value.index()].ty, AddressSpace::Default),
            ValueKind::Constant => self.constants[value.index()].0,
            ValueKind::Argument | ValueKind::Instruction => unreachable!("only a body knows its own values"),
        }
    }

    /// The type of any value that `body` can use.
    pub fn type_in(&self, body: &Body, value: Value) -> TypeId {
        match value.kind() {
            ValueKind::Argument => body.parameters[value.index()],
            ValueKind::Instruction => body.instructions[value.index()].ty,
            _ => self.type_of(value),
        }
    }

    /// The distinct attribute sets in order of first use, and each function's position among them.
    pub fn attribute_groups(&self) -> (Vec<&Attributes>, Vec<Option<usize>>) {
        let mut groups: Vec<&Attributes> = Vec::new();
        let mut positions = Vec::with_capacity(self.functions.len());
        for Function { attributes, .. } in &self.functions {
            positions.push((*attributes != Attributes::default()).then(|| {
                groups.iter().position(|group| *group == attributes).unwrap_or_else(|| {
                    groups.push(attributes);
                    groups.len() - 1
                })
            }));
        }
        (groups, positions)
    }
}
