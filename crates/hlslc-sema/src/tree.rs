//! The typed tree: what the checker makes and lowering reads.
//!
//! Names are resolved, templates are instantiated, default arguments are filled in and every conversion is explicit.
//! A program that had errors is never lowered.

use cranelift_entity::{PrimaryMap, entity_impl};
use hlslc_lang::{
    Constant, Declaration, EntryAttributes, InlineInstruction, InlineType, Operation, Stage, Subobject, Type, Types,
};
use hlslc_source::{Location, Name};

#[derive(Default)]
pub struct Program {
    pub types: Types,
    /// In the order of their declarations.
    pub globals: PrimaryMap<GlobalId, Global>,
    pub functions: PrimaryMap<FunctionId, Function>,
    /// The parameters and local variables of all functions.
    pub locals: PrimaryMap<LocalId, Local>,
    pub expressions: PrimaryMap<ExprId, Expr>,
    pub statements: PrimaryMap<StmtId, Stmt>,
    /// What the [`List`]s of each kind refer to.
    pub expression_lists: Vec<ExprId>,
    pub statement_lists: Vec<StmtId>,
    pub entries: Vec<Entry>,
    /// The functions that a library gives to others.
    pub exports: Vec<Export>,
    pub subobjects: Vec<Subobject>,
    pub inline_types: Vec<InlineType>,
    pub inline_instructions: Vec<InlineInstruction>,
}

impl Program {
    pub fn expression_list(&self, list: List) -> &[ExprId] {
        &self.expression_lists[list.range()]
    }

    pub fn statement_list(&self, list: List) -> &[StmtId] {
        &self.statement_lists[list.range()]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(u32);
entity_impl!(FunctionId, "function");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(u32);
entity_impl!(LocalId, "local");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(u32);
entity_impl!(ExprId, "expr");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StmtId(u32);
entity_impl!(StmtId, "stmt");

/// A run of ids in one of the program's lists.
#[derive(Clone, Copy, Default, Debug)]
pub struct List {
    pub start: u32,
    pub length: u32,
}

impl List {
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

#[derive(Debug)]
pub struct Entry {
    /// As the application sees it.
    pub name: Name,
    pub stage: Stage,
    pub function: FunctionId,
    pub patch_constant_function: Option<FunctionId>,
    pub attributes: EntryAttributes,
}

#[derive(Debug)]
pub struct Export {
    pub function: FunctionId,
    /// The other name that `-exports` gives it.
    pub rename: Option<Name>,
}

#[derive(Debug)]
pub struct Global {
    pub declaration: Declaration,
    pub ty: Type,
    pub kind: GlobalKind,
    /// Already converted to `ty`.
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GlobalKind {
    /// A `static` global, `const` or not, or a static member.
    Static,
    /// A `static` local. Its initialiser runs when its declaration is first reached.
    StaticLocal,
    GroupShared,
    /// What the application supplies, read only: data, a resource, or any mixture in structs and arrays. Data lives in
    /// `block`, or else in `$Globals`; lowering sorts that out. A `vk::push_constant` or shader record is one too.
    Uniform {
        block: Option<GlobalId>,
    },
    /// A `cbuffer` or `tbuffer`, of type `void`. No expression names it.
    Block {
        is_texture_buffer: bool,
    },
    /// `vk::constant_id`. The initialiser is its default.
    SpecializationConstant,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// The function's name, and the semantic and qualifiers of its result.
    pub declaration: Declaration,
    /// The namespaces and classes around it, outermost first.
    pub scopes: Vec<Name>,
    pub result: Type,
    /// The struct of a method that is not static.
    pub this: Option<Type>,
    pub parameters: Vec<LocalId>,
    /// There for every function that an entry or export reaches, unless it has no definition.
    pub body: Option<StmtId>,
    pub no_inline: bool,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub declaration: Declaration,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// A literal type is allowed only on a [`ExprKind::Constant`]: the checker folds literal arithmetic, and gives any
    /// other literal expression (`c ? 1 : 2`) the type that its context wants.
    pub ty: Type,
    pub location: Location,
}

/// An expression is read or written as its context says; there is no node for a load.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// A scalar or an enum.
    Constant(Constant),
    String(Name),
    Local(LocalId),
    Global(GlobalId),
    This,
    /// A field by its index. A base class is a field, so this also converts to a base.
    Field {
        base: ExprId,
        index: u32,
    },
    /// Bits of `unit`, which is a [`ExprKind::Field`].
    BitField {
        unit: ExprId,
        offset: u8,
        width: u8,
    },
    /// Lanes of a scalar, vector or matrix. Those of a matrix are numbered row by row.
    Swizzle {
        base: ExprId,
        lanes: [u8; 4],
        count: u8,
    },
    /// Indexes an array, patch, vector, matrix or structured buffer with any integer; a texture or typed buffer with a
    /// `uint` coordinate; or a node's records, as `Get` does too.
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `texture.mips[level][coordinate]` or `texture.sample[level][coordinate]`.
    LevelIndex {
        texture: ExprId,
        level: ExprId,
        coordinate: ExprId,
    },
    /// What a `ConstantBuffer<T>`, `TextureBuffer<T>` or `vk::BufferPointer` refers to.
    Contents(ExprId),
    /// An element of a descriptor heap, which has this expression's resource type.
    HeapIndex {
        index: ExprId,
        is_sampler: bool,
    },
    /// Any implicit conversion or cast between numbers, enums, arrays and structs, to this expression's type.
    ///
    /// One scalar fills everything; a matrix is cut to a smaller one's top left corner; anything else is flattened and
    /// refilled from its start. Written as an `out` argument, this converts back on the way out. To `void`, it discards.
    Convert(ExprId),
    /// A constructor or initialiser list: the parts are flattened, converted scalar by scalar, and fill the type.
    Construct(List),
    /// An operator without an assignment, an intrinsic or a built-in method: see [`Operation`] for the operands. They
    /// have the types that the operation takes, except those that it writes, which are left as written.
    Operation {
        operation: Operation,
        operands: List,
    },
    /// An operand that was left out.
    Absent,
    /// `this` is the first argument of a method. An argument for an `out` or `inout` parameter is left as written, and
    /// converted both ways by lowering.
    Call {
        function: FunctionId,
        arguments: List,
    },
    /// `value` has the type of `target`. The result is `target`.
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `+=` and its kin, and `++` and `--` with a constant 1. `target` is converted to the type of `value`, and the
    /// result back. The expression gives the old value if `is_postfix`.
    Update {
        operation: Operation,
        target: ExprId,
        value: ExprId,
        is_postfix: bool,
    },
    /// Evaluates one arm only, on a scalar `bool`. `&&` and `||` that short-circuit are this with a constant arm. The
    /// forms that evaluate everything are [`Operation::Select`], [`Operation::And`] and [`Operation::Or`].
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma {
        first: ExprId,
        second: ExprId,
    },
    /// Stands for what had an error.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub location: Location,
}

/// Conditions are scalar `bool`s. A variable declared in a condition comes before it, in an enclosing block.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Block(List),
    Expression(ExprId),
    Declare {
        local: LocalId,
        initializer: Option<ExprId>,
    },
    /// Where a [`GlobalKind::StaticLocal`] is declared.
    DeclareStatic(GlobalId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
        hint: Hint,
    },
    /// The initialiser of a `for` comes before it. `do` has `tests_first` false.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_first: bool,
        hint: Hint,
    },
    /// The selector is an integer. Labels stand directly in `body`.
    Switch {
        selector: ExprId,
        body: List,
        hint: Hint,
    },
    /// A `case` with a value of the selector's type, or `default`.
    Label(Option<Constant>),
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
}

pub use hlslc_lang::Hint;
