//! The words that are [`Name`] constants. To add one, add a row; a word may be listed only once.

use crate::Name;

macro_rules! predefined_names {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* }

        impl Name {
            $(#[doc = concat!("`", $text, "`")] pub const $constant: Name = Name(Index::$constant as u32);)*
        }

        /// Read only at compile time, so that the program holds no pointer for each word.
        pub(crate) const WORDS: &[&str] = &[$($text,)*];
        pub(crate) const TEXT: &str = concat!($($text,)*);
    };
}

predefined_names! {
    EMPTY = "",

    // The preprocessor's words.
    DEFINE = "define",
    UNDEF = "undef",
    INCLUDE = "include",
    IFDEF = "ifdef",
    IFNDEF = "ifndef",
    ELIF = "elif",
    ENDIF = "endif",
    LINE = "line",
    ERROR = "error",
    WARNING = "warning",
    PRAGMA = "pragma",
    DEFINED = "defined",
    ONCE = "once",
    PACK_MATRIX = "pack_matrix",
    DXC = "dxc",
    DIAGNOSTIC = "diagnostic",
    PUSH = "push",
    POP = "pop",
    IGNORED = "ignored",
    MESSAGE = "message",
    VA_ARGS = "__VA_ARGS__",
    HAS_INCLUDE = "__has_include",
    PRAGMA_OPERATOR = "_Pragma",
    ZERO = "0",
    ONE = "1",

    // Reserved words, from `IF` to `LAST_RESERVED`.
    IF = "if",
    ELSE = "else",
    FOR = "for",
    WHILE = "while",
    DO = "do",
    SWITCH = "switch",
    CASE = "case",
    DEFAULT = "default",
    BREAK = "break",
    CONTINUE = "continue",
    RETURN = "return",
    DISCARD = "discard",
    STRUCT = "struct",
    CLASS = "class",
    ENUM = "enum",
    INTERFACE = "interface",
    NAMESPACE = "namespace",
    TYPEDEF = "typedef",
    USING = "using",
    TEMPLATE = "template",
    TYPENAME = "typename",
    OPERATOR = "operator",
    THIS = "this",
    TRUE = "true",
    FALSE = "false",
    SIZEOF = "sizeof",
    VOID = "void",
    CONST = "const",
    STATIC = "static",
    EXTERN = "extern",
    INLINE = "inline",
    VOLATILE = "volatile",
    UNSIGNED = "unsigned",
    CBUFFER = "cbuffer",
    TBUFFER = "tbuffer",
    REGISTER = "register",
    PACKOFFSET = "packoffset",
    IN = "in",
    OUT = "out",
    INOUT = "inout",
    UNIFORM = "uniform",
    GROUPSHARED = "groupshared",
    SHARED = "shared",
    ROW_MAJOR = "row_major",
    COLUMN_MAJOR = "column_major",
    SNORM = "snorm",
    UNORM = "unorm",
    LINEAR = "linear",
    CENTROID = "centroid",
    NOINTERPOLATION = "nointerpolation",
    NOPERSPECTIVE = "noperspective",
    EXPORT = "export",

    // Words that have a meaning only in some places.
    PRECISE = "precise",
    SAMPLE = "sample",
    CENTER = "center",
    GLOBALLYCOHERENT = "globallycoherent",
    REORDERCOHERENT = "reordercoherent",
    POINT = "point",
    TRIANGLE = "triangle",
    LINEADJ = "lineadj",
    TRIANGLEADJ = "triangleadj",
    INDICES = "indices",
    VERTICES = "vertices",
    PRIMITIVES = "primitives",
    PAYLOAD = "payload",
    READ = "read",
    WRITE = "write",
    FINAL = "final",
    PUBLIC = "public",
    PRIVATE = "private",
    PROTECTED = "protected",
    DECLTYPE = "decltype",
    TYPEOF = "__decltype",
    STATIC_ASSERT = "static_assert",
    C_STATIC_ASSERT = "_Static_assert",
    TECHNIQUE = "technique",
    TECHNIQUE_10 = "technique10",
    TECHNIQUE_11 = "technique11",
    SAMPLER_STATE = "sampler_state",
    AUTO = "auto",
    VK = "vk",
    STD = "std",
}

impl Name {
    pub const LAST_RESERVED: Name = Name::EXPORT;
}
