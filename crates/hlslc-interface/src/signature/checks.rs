//! The rules that Direct3D sets for signature elements.

use hlslc_lang::{Domain, Scalar};

use super::{Interpolation, SignatureElement};
use crate::messages::SignatureError;
use crate::semantic::{Role, SignaturePoint, SystemValue};

const MAX_NAME_LENGTH: usize = 64;
const MAX_TARGET: u32 = 7;

/// Checks an element's type, interpolation and indices.
pub(super) fn check_alone(element: &SignatureElement) -> Result<(), SignatureError> {
    use SystemValue::*;
    let SignatureElement { system_value: value, scalar, columns, interpolation, .. } = *element;
    let name = || element.name.clone();
    let is_float = scalar.is_float() && scalar.bits() <= 32;
    let is_integer = scalar.is_integer() && scalar.bits() <= 32;
    let (fits, wanted) = match value {
        None | Target => (scalar.bits() <= 32 && columns <= 4, "at most four components of at most 32 bits"),
        Position => (is_float && columns == 4, "'float4'"),
        Barycentrics => (is_float && columns == 3, "'float3'"),
        Depth | DepthLessEqual | DepthGreaterEqual => (is_float && columns == 1, "'float'"),
        TessFactor | InsideTessFactor => (is_float && columns == 1, "'float' or an array of 'float'"),
        ClipDistance | CullDistance => (is_float && columns <= 4, "'float' components"),
        DomainLocation => (is_float && columns <= 3, "'float2' or 'float3'"),
        DispatchThreadId | GroupId | GroupThreadId => (is_integer && columns <= 3, "at most three integers"),
        CullPrimitive => (scalar == Scalar::Bool && columns == 1, "'bool'"),
        IsFrontFace => (matches!(scalar, Scalar::I32 | Scalar::U32) && columns == 1, "'bool' or 'uint'"),
        _ if element.role == Role::Intrinsic => (is_integer && columns == 1, "'uint'"),
        Coverage => (scalar == Scalar::U32 && columns == 1, "'uint'"),
        _ => (is_integer && scalar.is_unsigned() && columns == 1, "'uint'"),
    };
    if !fits {
        return Err(SignatureError::WrongType(name(), wanted));
    }
    if element.name.len() > MAX_NAME_LENGTH {
        return Err(SignatureError::LongName(MAX_NAME_LENGTH));
    }
    if interpolation > Interpolation::Constant && !scalar.is_float() {
        return Err(SignatureError::CannotInterpolate(name()));
    }
    if interpolation > Interpolation::Constant && element.point == SignaturePoint::MeshPrimitiveOut {
        return Err(SignatureError::InterpolatedPrimitive(name()));
    }
    if interpolation == Interpolation::Constant && matches!(value, Position | Barycentrics) {
        return Err(SignatureError::MustInterpolate(name()));
    }
    let (highest, indices) = match value {
        None | ClipDistance | CullDistance => return Ok(()),
        Target => (MAX_TARGET, &element.indices[..]),
        Barycentrics => (1, &element.indices[..]),
        TessFactor | InsideTessFactor => (0, &element.indices[..1]),
        _ if element.role == Role::Intrinsic && element.rows() == 1 => return Ok(()),
        _ => (0, &element.indices[..]),
    };
    if indices.iter().any(|index| *index > highest) { Err(SignatureError::HighIndex(name(), highest)) } else { Ok(()) }
}

/// Checks that an element neither repeats nor excludes an earlier one.
pub(super) fn check_distinct<'a>(
    element: &SignatureElement,
    earlier: impl Iterator<Item = &'a SignatureElement>,
) -> Result<(), SignatureError> {
    use SystemValue::*;
    for other in earlier.filter(|other| other.stream == element.stream) {
        if other.name.eq_ignore_ascii_case(&element.name)
            && let Some(index) = element.indices.iter().find(|index| other.indices.contains(index))
        {
            return Err(SignatureError::Repeated(element.name.clone(), *index, other.location));
        }
        let has_perspective =
            |element: &SignatureElement| element.interpolation.without_perspective() != element.interpolation;
        match (element.system_value, other.system_value) {
            (Barycentrics, Barycentrics) if has_perspective(element) == has_perspective(other) => {
                return Err(SignatureError::SamePerspective);
            }
            (a, b) if a.is_depth() && b.is_depth() => return Err(SignatureError::Exclusive(a, b, other.location)),
            (a @ Coverage, b @ InnerCoverage) | (a @ InnerCoverage, b @ Coverage) => {
                return Err(SignatureError::Exclusive(a, b, other.location));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks an element against the rest of its signature, after packing.
pub(super) fn check_placed(
    element: &SignatureElement,
    earlier: &[SignatureElement],
    domain: Option<Domain>,
) -> Result<(), SignatureError> {
    check_distinct(element, earlier.iter())?;
    let factors = domain.map(|domain| match domain {
        Domain::Isoline => (2, 0),
        Domain::Triangle => (3, 1),
        Domain::Quad => (4, 2),
    });
    match (element.system_value, factors) {
        (SystemValue::TessFactor, Some((count, _))) | (SystemValue::InsideTessFactor, Some((_, count)))
            if element.rows() != count =>
        {
            Err(SignatureError::FactorCount(element.system_value, count))
        }
        _ if element.start.is_some() || matches!(element.role, Role::Unpacked | Role::Shadow) => Ok(()),
        _ if element.role == Role::ClipOrCull => Err(SignatureError::TooManyDistances),
        _ => Err(SignatureError::TooLarge),
    }
}
