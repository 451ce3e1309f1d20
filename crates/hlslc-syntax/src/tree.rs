//! The syntax trees. Expressions and types are whole trees; statements and declarations are only their heads,
//! because the checker must see each part before the next one can be parsed.

use crate::arena::{Id, List};
use hlslc_source::{Location, Name};

/// Tokens that are parsed later, or once for each instance of a template: indices `start..end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TokenRange {
    pub start: u32,
    pub end: u32,
}

/// One name of a [`Path`], with its template arguments if it has angle brackets.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub name: Name,
    pub location: Location,
    pub arguments: Option<List<TemplateArgument>>,
}

/// `a::b<c>::d`.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Whether it starts with `::`.
    pub global: bool,
    pub qualifiers: List<Segment>,
    pub last: Segment,
}

impl Path {
    pub fn simple(name: Name, location: Location) -> Path {
        Path { global: false, qualifiers: List::EMPTY, last: Segment { name, location, arguments: None } }
    }

    pub fn is_qualified(&self) -> bool {
        self.global || !self.qualifiers.is_empty()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateArgument {
    Type(Id<TypeSyntax>),
    Value(Id<Expression>),
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter {
    pub name: Option<Name>,
    pub location: Location,
    /// The type of a value parameter; `None` for `typename` and `class`.
    pub value_type: Option<Id<TypeSyntax>>,
    pub default: Option<TemplateArgument>,
}

bitflags::bitflags! {
    /// The words that may surround a type's name.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Modifiers: u64 {
        const CONST = 1 << 0;
        const STATIC = 1 << 1;
        const EXTERN = 1 << 2;
        const UNIFORM = 1 << 3;
        const GROUPSHARED = 1 << 4;
        const SHARED = 1 << 5;
        const VOLATILE = 1 << 6;
        const INLINE = 1 << 7;
        const EXPORT = 1 << 8;
        const TYPEDEF = 1 << 9;
        const PRECISE = 1 << 10;
        const IN = 1 << 11;
        const OUT = 1 << 12;
        const ROW_MAJOR = 1 << 13;
        const COLUMN_MAJOR = 1 << 14;
        const SNORM = 1 << 15;
        const UNORM = 1 << 16;
        const GLOBALLYCOHERENT = 1 << 17;
        const REORDERCOHERENT = 1 << 18;
        const LINEAR = 1 << 19;
        const CENTROID = 1 << 20;
        const NOINTERPOLATION = 1 << 21;
        const NOPERSPECTIVE = 1 << 22;
        const SAMPLE = 1 << 23;
        const CENTER = 1 << 24;
        const POINT = 1 << 25;
        const LINE = 1 << 26;
        const TRIANGLE = 1 << 27;
        const LINEADJ = 1 << 28;
        const TRIANGLEADJ = 1 << 29;
        const INDICES = 1 << 30;
        const VERTICES = 1 << 31;
        const PRIMITIVES = 1 << 32;
        const PAYLOAD = 1 << 33;
        const UNSIGNED = 1 << 34;
    }
}

/// A type as written, with the modifiers around it.
#[derive(Clone, Copy, Debug)]
pub struct TypeSyntax {
    pub kind: TypeKind,
    pub location: Location,
    pub modifiers: Modifiers,
    /// The array sizes of a cast or template argument, outermost first. A declaration's are in its [`Declarator`].
    pub dimensions: List<Expression>,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    Name(Name),
    Path(Id<Path>),
    Record(Id<Record>),
    Enumeration(Id<Enumeration>),
    Decltype(Id<Expression>),
    /// `unsigned` with no type after it.
    ImplicitInt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordTag {
    Struct,
    Class,
    Interface,
}

/// `struct S`, `struct S : Base { ... }` or `struct { ... }`.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub tag: RecordTag,
    pub attributes: List<Attribute>,
    pub name: Option<Path>,
    pub is_final: bool,
    /// From the `:` or `{` to after the `}`.
    pub definition: Option<TokenRange>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumeration {
    pub name: Option<Path>,
    /// `enum class` or `enum struct`.
    pub scoped: bool,
    pub underlying: Option<Id<TypeSyntax>>,
    pub enumerators: Option<List<Enumerator>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub location: Location,
    pub value: Option<Id<Expression>>,
}

/// `[name(arguments)]` or `[[namespace::name(arguments)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Name>,
    pub name: Name,
    pub location: Location,
    pub arguments: List<Expression>,
}

/// What follows a `:` after a declared name.
#[derive(Clone, Copy, Debug)]
pub struct Annotation {
    pub kind: AnnotationKind,
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub enum AnnotationKind {
    Semantic(Name),
    /// `register(ps, t3[1], space2)`; each part may be missing.
    Register {
        profile: Option<Name>,
        slot: Option<Name>,
        offset: Option<Id<Expression>>,
        space: Option<Name>,
    },
    /// `packoffset(c1.y)`.
    PackOffset {
        register: Name,
        component: Option<Name>,
    },
    /// One stage of `read(...)` or `write(...)` on a ray payload's field; `None` for an empty list.
    PayloadAccess {
        write: bool,
        stage: Option<Name>,
    },
    BitWidth(Id<Expression>),
}

/// One declared name, with what follows it up to the initialiser or body.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    /// An operator function has the name `operator+`.
    pub path: Path,
    /// Outermost first. `[]` is [`ExpressionKind::Omitted`].
    pub dimensions: List<Expression>,
    /// Present for a function.
    pub parameters: Option<List<Parameter>>,
    /// `const` after a method's parameters.
    pub is_const: bool,
    pub annotations: List<Annotation>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub attributes: List<Attribute>,
    pub ty: TypeSyntax,
    pub name: Option<Name>,
    pub location: Location,
    pub dimensions: List<Expression>,
    pub annotations: List<Annotation>,
    pub default: Option<TokenRange>,
}

/// The start of a declaration. The parser stops where each variant says.
#[derive(Clone, Copy, Debug)]
pub enum DeclarationHead {
    /// A lone `;`, an access label or an effect's `technique`; consumed.
    Empty,
    /// Before the `{`.
    Namespace { name: Option<Name>, location: Location },
    /// `cbuffer` or `tbuffer`; before the `{`.
    Buffer { texture: bool, name: Name, location: Location, annotations: List<Annotation> },
    /// After `template <`.
    Template,
    /// `template struct S<int>;`; consumed.
    Instantiation(Path),
    /// Consumed.
    UsingNamespace(Path),
    /// `using a::b;`; consumed.
    Using(Path),
    /// `using A = B;`; consumed.
    Alias { name: Name, location: Location, ty: TypeSyntax },
    /// Consumed.
    StaticAssert { condition: Id<Expression>, message: Option<Id<Expression>> },
    /// Variables, functions, typedefs or a lone type; before the first declarator.
    Typed(TypeSyntax),
}

/// The start of a statement. The parser stops where each variant says.
#[derive(Clone, Copy, Debug)]
pub enum StatementHead {
    /// Consumed, with its `;`, as are the other variants without a note.
    Empty,
    Expression(Id<Expression>),
    Return(Option<Id<Expression>>),
    Break,
    Continue,
    Discard,
    /// After the `:`.
    Case(Id<Expression>),
    /// After the `:`.
    Default,
    /// Before the declaration.
    Declaration,
    /// Before the `{`.
    Block,
    /// After the `(`, as are `Switch`, `While` and `For`.
    If,
    Switch,
    While,
    For,
    /// After `do`.
    Do,
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// The operator's, or else the first token's.
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind {
    /// The spelling of a number.
    Number(Name),
    /// The spelling of a character, with its quotes.
    Character(Name),
    Bool(bool),
    /// Adjacent string tokens.
    String(TokenRange),
    Name(Name),
    Path(Id<Path>),
    This,
    Unary(UnaryOperator, Id<Expression>),
    Binary(BinaryOperator, Id<Expression>, Id<Expression>),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOperator>, Id<Expression>, Id<Expression>),
    Comma(Id<Expression>, Id<Expression>),
    Conditional(Id<Expression>, Id<Expression>, Id<Expression>),
    Call(Id<Expression>, List<Expression>),
    Index(Id<Expression>, Id<Expression>),
    /// `a.b`.
    Member(Id<Expression>, Name),
    /// `a.b<c>` or `a.Base::b`.
    MemberPath(Id<Expression>, Id<Path>),
    Cast(Id<TypeSyntax>, Id<Expression>),
    /// `float3(a, b)`.
    Construct(Id<TypeSyntax>, List<Expression>),
    SizeOfType(Id<TypeSyntax>),
    SizeOf(Id<Expression>),
    /// `{ a, b }`.
    List(List<Expression>),
    /// The size in `[]`.
    Omitted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOperator {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Not => "!",
            Self::Complement => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl BinaryOperator {
    /// Higher binds tighter.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 10,
            Self::Add | Self::Subtract => 9,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 7,
            Self::Equal | Self::NotEqual => 6,
            Self::BitAnd => 5,
            Self::BitXor => 4,
            Self::BitOr => 3,
            Self::And => 2,
            Self::Or => 1,
        }
    }

    pub fn spelling(self) -> &'static str {
        match self {
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessEqual => "<=",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}
