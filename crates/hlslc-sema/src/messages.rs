//! The wording of the checker's errors, warnings and notes.

use crate::checker::Checker;
use hlslc_lang::Type;
use hlslc_source::Name;

/// A value that a message mentions.
trait Mention {
    fn spell(&self, checker: &Checker) -> String;
}

impl Mention for Name {
    fn spell(&self, checker: &Checker) -> String {
        checker.names[*self].to_owned()
    }
}

impl Mention for Type {
    fn spell(&self, checker: &Checker) -> String {
        checker.type_spelling(*self)
    }
}

macro_rules! mention_as_displayed {
    ($($ty:ty),*) => {
        $(impl Mention for $ty {
            fn spell(&self, _: &Checker) -> String {
                self.to_string()
            }
        })*
    };
}

mention_as_displayed!(Text, String, char, i64, u32, u64, usize);

type Text = &'static str;

/// A warning has its `-W` name in brackets.
macro_rules! messages {
    ($($name:ident $(($($value:ident: $ty:ty),*))? $([$warning:literal])? = $text:literal,)*) => {
        pub(crate) enum Message {
            $($name $(($($ty),*))?,)*
        }

        impl Message {
            pub fn text(&self, checker: &Checker) -> String {
                match self {
                    $(Message::$name $(($($value),*))? => format!($text $($(, $value = $value.spell(checker))*)?),)*
                }
            }

            pub fn warning_name(&self) -> Option<&'static str> {
                match self {
                    $($(Message::$name { .. } => Some($warning),)?)*
                    _ => None,
                }
            }
        }
    };
}

messages! {
    // Limits.
    NestingTooDeep(limit: u32) = "statements and operators nest deeper than the limit of {limit}",
    DependenciesTooDeep(limit: u32) = "templates or declarations nest deeper than the limit of {limit}",
    CallsTooDeep(limit: u32) = "calls nest deeper than the limit of {limit}",
    TooManyInstances(limit: u32) = "templates have more instances than the limit of {limit}",
    ArrayTooLarge(scalars: u64, dimensions: usize) = "the array is past the limit of {scalars} scalars or {dimensions} dimensions",
    ValueTooLarge(ty: Type, limit: u64) = "a value of type '{ty}' is past the limit of {limit} scalars",
    TooManyFields(limit: u32) = "the struct and those in it have more fields than the limit of {limit}",
    TooManyExpressions(limit: usize) = "the shader has more expressions than the limit of {limit}",
    TooManyErrors(limit: usize) = "stopping at the limit of {limit} errors",

    // Names.
    Undeclared(name: Name, hint: String) = "use of undeclared identifier '{name}'{hint}",
    UnknownType(name: Name, hint: String) = "unknown type name '{name}'{hint}",
    NotInScope(name: Name, scope: Name, hint: String) = "no member named '{name}' in '{scope}'{hint}",
    NoMember(name: Name, ty: Type, hint: String) = "no member named '{name}' in '{ty}'{hint}",
    Unavailable(name: Name, reason: Text) = "'{name}' {reason}",
    NoScope(ty: Type) = "'{ty}' has no members that '::' could name",
    NotAType(name: Name) = "'{name}' is not a type",
    NotAValue(name: Name) = "'{name}' is not a value",
    NotANamespace(name: Name) = "'{name}' is not a namespace",
    Redefinition(name: Name) = "redefinition of '{name}'",
    EarlierDeclaration = "the earlier declaration is here",
    ForRedefinition(name: Name) ["for-redefinition"] = "'{name}' is declared again: before HLSL 2021, a 'for' declares its variables in the enclosing block",
    NoSuchDeclaration(name: Name) = "this definition of '{name}' matches no declaration",
    NeedsVersion(feature: Text, version: String) = "{feature} need -HV {version} or later",
    NeedsModel(feature: Text, model: String) = "{feature} needs shader model {model} or later",
    NeedsModel69(feature: Text) = "{feature} need shader model 6.9",

    // Types.
    Incomplete(ty: Type) = "the type '{ty}' is incomplete",
    ModifierOnType(modifier: String, ty: Type) = "'{modifier}' does not apply to the type '{ty}'",
    ModifierOnSubject(modifier: String, subject: Text) = "'{modifier}' does not apply to {subject}",
    Conflict(first: String, second: String) = "'{first}' and '{second}' cannot be used together",
    InnerSizeMissing = "only the first size of an array can be left out",
    ArraySizeNotPositive(size: i64) = "an array cannot have {size} elements",
    SizeMissing(name: Name) = "the array '{name}' needs a size",
    ElementType(name: Name, wanted: Text, ty: Type) = "'{name}' holds {wanted}, not '{ty}'",
    OutOfRange(value: i64, least: u32, most: u32) = "{value} is outside the range from {least} to {most}",
    WrongTag(ty: Type) = "'{ty}' is an enum, not a struct",
    UnderlyingType(ty: Type) = "an enum's underlying type must be an integer, not '{ty}'",
    BaseNotAStruct(ty: Type) = "the base '{ty}' is not a struct",
    FinalBase(ty: Type) = "the base '{ty}' is 'final'",
    BitFieldType(ty: Type) = "a bit field must be an integer or an enum, not '{ty}'",
    FieldInitializer = "a field cannot have an initialiser",
    NoSize(ty: Type) = "'sizeof' does not apply to '{ty}'",

    // Declarations.
    MisplacedDeclaration = "this cannot be declared inside a function or struct",
    AssertionFailed(text: String) = "static_assert failed: \"{text}\"",
    AnnotationOnTypedef = "a typedef cannot have a semantic or a register",
    EffectObject(name: Name) ["effects-syntax"] = "the effect object '{name}' is ignored",
    BracesWithoutEquals = "an initialiser in braces needs '='",
    GroupSharedInitializer(name: Name) ["ignored-attributes"] = "the initialiser of the 'groupshared' variable '{name}' is ignored",
    OwnInitializer(name: Name) = "'{name}' is used in its own initialiser",
    UniformInitializer(name: Name) ["ignored-initializer"] = "the initialiser of '{name}' is ignored, as the application supplies its value; add 'static' for a constant",
    OutputUnwritten(name: Name) ["parameter-usage"] = "the 'out' parameter '{name}' is never written",
    NotUniform(ty: Type) = "a global '{ty}' must be 'static'",
    BuiltInVariable(name: Name, problem: Text) = "the built-in variable '{name}' {problem}",
    SpecializationConstant(name: Name, problem: Text) = "the specialization constant '{name}' {problem}",
    StructInResult = "a struct cannot be defined in a function's result type",
    OperatorNotOverloadable(name: Name) = "'{name}' cannot be overloaded",
    OperatorOutsideStruct(name: Name) = "before HLSL 202x, '{name}' must be a method",
    DefaultMissing = "this parameter needs a default, since an earlier one has one",
    StreamNotInout = "a stream parameter must be 'inout'",
    NotPassable(ty: Type) = "a function cannot take or return a '{ty}'",
    ResultDiffers(name: Name) = "overloads of '{name}' cannot differ in their result type alone",
    SubobjectValues(name: Name) = "the subobject '{name}' has the wrong number of values",

    // Annotations and attributes.
    MisplacedAnnotation(what: Text) = "{what} does not apply to this declaration",
    BadRegister(text: Name) = "'{text}' is no register: expected 'b', 'c', 's', 't' or 'u' and a number",
    BadSpace(text: Name) = "'{text}' is no register space: expected 'space' and a number",
    WrongRegister(wanted: char, given: char) = "this resource takes a '{wanted}' register, not '{given}'",
    PackOffsetOutsideBuffer = "'packoffset' is allowed only in a constant buffer",
    BadPackOffset = "'packoffset' takes a register from 'c0' to 'c4095' and an optional component",
    BadPayloadStage(name: Name) = "'{name}' is not 'caller', 'anyhit', 'closesthit' or 'miss'",
    UnknownAttribute(name: Name) ["unknown-attributes"] = "the attribute '{name}' is unknown here, and is ignored",
    StructAttribute(name: Name) = "a struct's attribute is 'raypayload' or 'NodeTrackRWInputSharing', not '{name}'",
    HintIgnored(name: Name) ["attribute-statement"] = "'{name}' does not apply to this statement, and is ignored",
    AttributeArgumentMissing(name: Name, count: usize) = "'{name}' needs at least {count} argument(s)",
    AttributeNeedsGlobal(name: Name) = "'{name}' applies only to buffers and to globals that are not 'static'",
    AttributeNeedsParameter(name: Name) = "'{name}' takes the name of a parameter",
    AttributeChoice(name: Name, choices: String) = "'{name}' takes one of: {choices}",
    UnknownStage(text: String) = "'{text}' is not a shader stage",
    GridTooLarge(groups: i64, most: u32) = "a dispatch grid has at most {most} groups, not {groups}",
    InterpolatedArgument = "this argument reaches 'GetAttributeAtVertex', so it must be a 'nointerpolation' input",
    NotAnEnum(name: Name) = "'{name}' is not an enum",
    ConflictingAttribute(name: Name) = "'{name}' is given again with other values",
    OtherAttribute = "the other is here",
    WaveSize(rule: Text) = "wave sizes {rule}",

    // Templates.
    CannotBeTemplate = "only a function, struct, alias or variable can be a template",
    NotATemplate(name: Name) = "'{name}' is not a template",
    TemplateArgumentsNeeded(name: Name) = "too few template arguments for '{name}'",
    TooManyTemplateArguments(name: Name) = "too many template arguments for '{name}'",
    TemplateArgumentKind(position: usize, name: Name, wanted: Text) = "template argument {position} of '{name}' must be {wanted}",
    TemplateParameterType(ty: Type) = "a template's value parameter must be an integer, not '{ty}'",
    AmbiguousSpecialization(name: Name) = "several specialisations of '{name}' fit equally well",
    InInstance(name: Name) = "in the instance of '{name}' that is needed here",

    // Expressions.
    MalformedNumber(text: Name) = "'{text}' is not a valid number",
    NumberTooLarge(text: Name) = "'{text}' does not fit in 64 bits",
    MalformedCharacter = "a character literal holds one character",
    MisplacedList = "a list in braces can only initialise a variable",
    NoThis = "there is no 'this' outside a method that is not 'static'",
    NeedsObject(name: Name) = "'{name}' needs an object",
    NotConstant(wanted: Text) = "expected {wanted} that is known at compile time",
    NoConversion(from: Type, to: Type, hint: Text) = "cannot convert from '{from}' to '{to}'{hint}",
    Truncation(from: Type, to: Type) ["conversion"] = "implicit truncation of '{from}' to '{to}'",
    Narrowing(from: Type, to: Type) ["conversion"] = "implicit conversion from '{from}' to the smaller '{to}' may lose data",
    Promoted(from: Type, to: Type) ["conversion"] = "'{from}' is promoted to '{to}'",
    LiteralChanged(from: String, to: i64) ["literal-conversion"] = "implicit conversion changes {from} to {to}",
    AmbiguousShift ["ambig-lit-shift"] = "the type of this shift is ambiguous; give the literal a suffix such as 'u'",
    UnusedComparison ["unused-comparison"] = "the result of this comparison is unused",
    ConditionNotScalar(ty: Type) = "a condition must be a scalar, not '{ty}'; use 'any' or 'all'",
    NoConstructor(ty: Type) = "only scalars, vectors and matrices have constructors, not '{ty}'",
    ScalarCount(ty: Type, wanted: u64, given: u64) = "'{ty}' takes {wanted} value(s), but {given} are given",
    OperandType(operator: Text, ty: Type) = "'{operator}' does not apply to '{ty}'",
    OperandShapes(operator: Text, left: Type, right: Type) = "'{operator}' cannot combine '{left}' and '{right}'",
    ShortCircuitOnVectors(operator: Text, function: Text) = "'{operator}' short-circuits, so it tests only scalars; use '{function}' for vectors and matrices",
    NotAssignable(reason: Text) = "cannot assign to this: {reason}",
    BadSwizzle(name: Name, ty: Type) = "'{name}' is not a valid swizzle of '{ty}'",
    NoSubscript(ty: Type) = "'{ty}' cannot be indexed",
    OutOfBounds(index: i64, ty: Type) = "the index {index} is out of bounds for '{ty}'",

    // Calls.
    NotCallable(ty: Type) = "'{ty}' cannot be called",
    NoMatchingCall(name: Name, types: String) = "no matching function for call to '{name}({types})'",
    AmbiguousCall(name: Name, types: String) = "the call to '{name}({types})' is ambiguous",
    Candidate(signature: String, reason: String) = "candidate '{signature}'{reason}",
    ArgumentCount(wanted: usize, given: usize) = " takes {wanted} argument(s), not {given}",
    ArgumentRange(least: usize, most: usize, given: usize) = " takes {least} to {most} arguments, not {given}",
    ArgumentType(position: usize, given: Type, wanted: Type) = ": argument {position} is '{given}', which does not convert to or from '{wanted}'",
    ArgumentKind(position: usize, given: Type, wanted: Text) = ": argument {position} is '{given}', but must be {wanted}",
    ArgumentNotWritable(position: usize, reason: Text) = ": argument {position} is written to, but {reason}",
    ArgumentsOfTemplate = ": no template arguments make it fit",
    Recursion(name: Name) = "recursive functions are not allowed: '{name}' reaches itself",
    RecursiveCall = "this call closes the cycle",

    // Statements.
    Misplaced(keyword: Text, place: Text) = "'{keyword}' is allowed only in {place}",
    ValueMissing(ty: Type) = "'return' needs a value of type '{ty}'",
    DuplicateLabel = "the 'switch' already has this label",
    EndWithoutValue(name: Name) ["return-type"] = "control can reach the end of '{name}' without returning a value",

    // Entry points.
    EntryMissing(name: String, hint: String) = "the entry point '{name}' is not defined{hint}",
    EntryOverloaded(name: String) = "the entry point '{name}' cannot be overloaded",
    StageDiffers(name: Name, marked: Text, asked: Text) = "'{name}' is marked as a {marked} shader, but the profile is for a {asked} shader",
    EntryAttributeMissing(stage: Text, attribute: Text) = "a {stage} shader needs the attribute '{attribute}'",
    EntryResult(stage: Text) = "a {stage} shader must return 'void'",
    ExportMissing(name: Name) = "-exports names '{name}', which is not defined",
    EntryParameter(name: Name, problem: Text) = "the parameter '{name}' {problem}",
    EntryParameters(stage: Text, wanted: Text) = "a {stage} shader takes {wanted}",
    AttributeNeedsStage(name: String, stage: Text) = "'{name}' applies only to {stage} shaders",
    GroupSize(most: u32, depth: u32) = "'numthreads' must make from 1 to {most} threads, with at most {depth} in z",
    MeshSizesDiffer = "the 'indices' and 'primitives' outputs must have the same size",
    PatchSize(name: Name, given: u32, wanted: u32) = "the patch '{name}' has {given} control points, but the hull shader's has {wanted}",
    HullPhasesCall(hull: Name, patch: Name) = "the hull shader '{hull}' and its patch constant function '{patch}' cannot call each other",
    PayloadNotMarked(ty: Type) = "the payload '{ty}' needs the attribute 'raypayload'; or use -disable-payload-qualifiers",
    PayloadAccessMissing(name: Name) = "the payload's field '{name}' needs ': read(...) : write(...)'",
    PayloadAccessTwice(name: Name) = "'{name}' is a payload itself, so its own fields say who reads and writes them",
    ClipPlanesNeedPosition = "'clipplanes' needs an output that is a 'float4' with the semantic 'SV_Position'",
    PatchFunctionMissing(name: String) = "the patch constant function '{name}' is not defined",
}
