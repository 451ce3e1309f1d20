//! The errors about signatures, registers and root signatures.

use std::fmt;

use hlslc_lang::RootSignatureText;
use hlslc_source::{Diagnostics, Location};

use crate::binding::Binding;
use crate::semantic::{SignaturePoint, SystemValue};
use crate::signature::MAX_ROWS;

/// A `String` is the name of the semantic, unless noted.
pub(crate) enum SignatureError {
    /// The name of the parameter or field.
    NoSemantic(String, SignaturePoint),
    /// The name of the parameter or field.
    NotData(String),
    Unknown(String),
    Misplaced(String, SignaturePoint),
    TooNew(SystemValue),
    WrongType(String, &'static str),
    LongName(usize),
    CannotInterpolate(String),
    InterpolatedPrimitive(String),
    MustInterpolate(String),
    HighIndex(String, u32),
    Repeated(String, u32, Location),
    Exclusive(SystemValue, SystemValue, Location),
    SamePerspective,
    FactorCount(SystemValue, u32),
    NotInHull(String),
    TooManyDistances,
    TooLarge,
}

/// What an error about a signature element can point to.
pub(crate) struct Places {
    pub semantic: Location,
    /// The semantic again, if the parameter has it.
    pub parameter: Location,
    pub entry: Location,
}

impl SignatureError {
    /// A semantic can be right alone and wrong in one parameter or entry point: a struct can serve several stages.
    pub fn report(self, places: Places, diagnostics: &mut Diagnostics) {
        let blamed = match self {
            Self::Misplaced(..) | Self::TooNew(_) => places.parameter,
            Self::Repeated(..) | Self::Exclusive(..) | Self::InterpolatedPrimitive(_) => places.entry,
            _ => places.semantic,
        };
        let error = diagnostics.error(blamed, self.to_string());
        if blamed != places.semantic {
            error.note(places.semantic, "the semantic is here");
        }
        if let Self::Repeated(_, _, other) | Self::Exclusive(_, _, other) = self {
            error.note(other, "the other is here");
        }
    }
}

impl fmt::Display for SignatureError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoSemantic(name, point) => {
                write!(f, "'{name}' needs a semantic, because it is {}", point.description())
            }
            Self::NotData(name) => write!(f, "'{name}' is an object, which cannot pass between stages"),
            Self::Unknown(name) => write!(f, "'{name}' is no system value; only system values can start with 'SV_'"),
            Self::Misplaced(name, point) => write!(f, "semantic '{name}' is invalid for {}", point.description()),
            Self::TooNew(value) => write!(f, "'{}' needs shader model {} or later", value.name(), value.least_model()),
            Self::WrongType(name, wanted) => write!(f, "semantic '{name}' takes {wanted}"),
            Self::LongName(limit) => write!(f, "a semantic has at most {limit} characters"),
            Self::CannotInterpolate(name) => {
                write!(f, "'{name}' cannot be interpolated: integers are 'nointerpolation'")
            }
            Self::InterpolatedPrimitive(name) => {
                write!(f, "this shader gives '{name}' for each primitive, so it cannot be interpolated")
            }
            Self::MustInterpolate(name) => write!(f, "'{name}' cannot be 'nointerpolation'"),
            Self::HighIndex(name, highest) => write!(f, "the semantic index of '{name}' is at most {highest}"),
            Self::Repeated(name, index, _) => write!(f, "semantic '{name}' with index {index} is used twice"),
            Self::Exclusive(a, b, _) => write!(f, "'{}' cannot be used together with '{}'", a.name(), b.name()),
            Self::SamePerspective => {
                f.write_str("of two 'SV_Barycentrics' inputs, exactly one must be 'noperspective'")
            }
            Self::FactorCount(value, count) => write!(f, "this domain has {count} values of '{}'", value.name()),
            Self::NotInHull(name) => write!(f, "the hull shader's control points have no '{name}' of this type"),
            Self::TooManyDistances => f.write_str("clip and cull distances must fit in two adjacent registers"),
            Self::TooLarge => write!(f, "the signature does not fit in {MAX_ROWS} registers"),
        }
    }
}

pub(crate) fn overlap(later: &Binding, earlier: &Binding, register: u32, diagnostics: &mut Diagnostics) {
    let (letter, space) = (later.class.letter(), later.space.unwrap_or(0));
    let message = format!(
        "resource '{}' overlaps resource '{}' at register {letter}{register}, space{space}",
        later.name, earlier.name
    );
    diagnostics.error(later.location, message).note(earlier.location, format!("'{}' is declared here", earlier.name));
}

pub(crate) fn no_free_registers(binding: &Binding, space: u32, diagnostics: &mut Diagnostics) {
    let (name, letter) = (&binding.name, binding.class.letter());
    let message = format!(
        "no '{letter}' registers are left for '{name}' in space{space}; give each unbounded array a space of its own"
    );
    diagnostics.error(binding.location, message);
}

pub(crate) enum RootSignatureError {
    Expected(String),
    UnknownClause(String),
    UnknownArgument(String),
    Repeated(String),
    BadValue(String),
    NoRegister(char),
    NoConstantCount,
    FlagsNeedVersion,
    LocalInGlobal,
    NoDescriptors,
    Overflow,
    ReservedSpace,
    SamplerData,
    ConflictingFlags,
    MixedTable,
    AfterUnbounded,
    Overlap,
}

/// An error, and the bytes of the root signature's text that it is about.
pub(crate) struct Fault(RootSignatureError, std::ops::Range<usize>);

impl RootSignatureError {
    pub fn at(self, span: &std::ops::Range<usize>) -> Fault {
        Fault(self, span.clone())
    }
}

impl Fault {
    pub fn report(self, source: &RootSignatureText, diagnostics: &mut Diagnostics) {
        let Fault(error, span) = self;
        let place = match source.text[span].split_whitespace().collect::<Vec<_>>().join(" ") {
            quoted if quoted.is_empty() => "its end".into(),
            quoted => format!("'{quoted}'"),
        };
        diagnostics.error(source.location, format!("root signature, at {place}: {error}"));
    }
}

impl fmt::Display for RootSignatureError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Expected(what) => return write!(f, "expected {what}"),
            Self::UnknownClause(name) => return write!(f, "'{name}' cannot stand here"),
            Self::UnknownArgument(name) => return write!(f, "this clause takes no '{name}'"),
            Self::Repeated(name) => return write!(f, "'{name}' is given twice"),
            Self::BadValue(word) => return write!(f, "'{word}' is no valid value here"),
            Self::NoRegister(letter) => return write!(f, "this needs a register such as '{letter}0'"),
            Self::NoConstantCount => "this needs 'num32BitConstants'",
            Self::FlagsNeedVersion => "'flags' needs root signature version 1.1",
            Self::LocalInGlobal => "only a local root signature can have 'LOCAL_ROOT_SIGNATURE'",
            Self::NoDescriptors => "'numDescriptors' cannot be 0",
            Self::Overflow => "the range goes past the last register or the end of the table",
            Self::ReservedSpace => "the spaces from 0xFFFFFFF0 on are reserved",
            Self::SamplerData => "samplers have no data, and so no 'DATA_*' flags",
            Self::ConflictingFlags => "these flags exclude each other",
            Self::MixedTable => "a table cannot hold both samplers and other resources",
            Self::AfterUnbounded => "a range after an unbounded one needs an 'offset'",
            Self::Overlap => "these registers overlap others that the same stage sees",
        })
    }
}

/// Why a root signature does not give a resource to a shader.
pub(crate) enum Unbound {
    Missing,
    NeedsTable,
    Denied,
}

pub(crate) fn unbound(binding: &Binding, reason: Unbound, root_signature: Location, diagnostics: &mut Diagnostics) {
    let (letter, register, space) = (binding.class.letter(), binding.register.unwrap_or(0), binding.space.unwrap_or(0));
    let reason = match reason {
        Unbound::Missing => "is not fully bound by the root signature for this stage",
        Unbound::NeedsTable => "is typed or has a counter, so it needs a descriptor table and not a root descriptor",
        Unbound::Denied => "is used, but the root signature's flags deny this stage all access",
    };
    let message = format!("'{}' at {letter}{register}, space{space} {reason}", binding.name);
    diagnostics.error(binding.location, message).note(root_signature, "the root signature is here");
}
