//! Which system values are Vulkan built-ins, and the types that Vulkan gives those.

use hlslc_interface::semantic::{Role, SignaturePoint, SystemValue};
use hlslc_lang::{Qualifiers, Scalar, Type, Types};
use spirv::BuiltIn;

use crate::messages::Message;

/// None where the value passes as ordinary data.
pub fn of_system_value(value: SystemValue, point: SignaturePoint, interpolation: Qualifiers) -> Option<BuiltIn> {
    use SignaturePoint::*;
    use SystemValue as Sv;
    let reaches_rasterizer = matches!(point, VertexOut | DomainOut | GeometryOut | MeshPrimitiveOut | PixelIn);
    Some(match value {
        _ if value.role(point) == Some(Role::Arbitrary) => return None,
        Sv::None | Sv::Target => return None,
        Sv::RenderTargetArrayIndex | Sv::ViewportArrayIndex | Sv::ShadingRate if !reaches_rasterizer => return None,
        Sv::IsFrontFace if point != PixelIn => return None,
        Sv::Position if point == PixelIn => BuiltIn::FragCoord,
        Sv::Position => BuiltIn::Position,
        Sv::VertexId => BuiltIn::VertexIndex,
        Sv::InstanceId => BuiltIn::InstanceIndex,
        Sv::RenderTargetArrayIndex => BuiltIn::Layer,
        Sv::ViewportArrayIndex => BuiltIn::ViewportIndex,
        Sv::ClipDistance => BuiltIn::ClipDistance,
        Sv::CullDistance => BuiltIn::CullDistance,
        Sv::OutputControlPointId | Sv::GsInstanceId => BuiltIn::InvocationId,
        Sv::DomainLocation => BuiltIn::TessCoord,
        Sv::PrimitiveId => BuiltIn::PrimitiveId,
        Sv::SampleIndex => BuiltIn::SampleId,
        Sv::IsFrontFace => BuiltIn::FrontFacing,
        Sv::Coverage => BuiltIn::SampleMask,
        Sv::InnerCoverage => BuiltIn::FullyCoveredEXT,
        Sv::Depth | Sv::DepthLessEqual | Sv::DepthGreaterEqual => BuiltIn::FragDepth,
        Sv::StencilRef => BuiltIn::FragStencilRefEXT,
        Sv::DispatchThreadId => BuiltIn::GlobalInvocationId,
        Sv::GroupId => BuiltIn::WorkgroupId,
        Sv::GroupIndex => BuiltIn::LocalInvocationIndex,
        Sv::GroupThreadId => BuiltIn::LocalInvocationId,
        Sv::TessFactor => BuiltIn::TessLevelOuter,
        Sv::InsideTessFactor => BuiltIn::TessLevelInner,
        Sv::ViewId => BuiltIn::ViewIndex,
        Sv::Barycentrics if interpolation.contains(Qualifiers::NO_PERSPECTIVE) => BuiltIn::BaryCoordNoPerspKHR,
        Sv::Barycentrics => BuiltIn::BaryCoordKHR,
        Sv::ShadingRate if point == PixelIn => BuiltIn::ShadingRateKHR,
        Sv::ShadingRate => BuiltIn::PrimitiveShadingRateKHR,
        Sv::CullPrimitive => BuiltIn::CullPrimitiveEXT,
        Sv::StartVertexLocation => BuiltIn::BaseVertex,
        Sv::StartInstanceLocation => BuiltIn::BaseInstance,
    })
}

/// Checks a use of `vk::builtin`.
pub fn named<'a>(name: &'a str, point: SignaturePoint, types: &Types, ty: Type) -> Result<BuiltIn, Message<'a>> {
    use SignaturePoint::*;
    let is_output = matches!(
        point,
        VertexOut
            | HullPointOut
            | PatchConstantOut
            | DomainOut
            | GeometryOut
            | PixelOut
            | MeshVertexOut
            | MeshPrimitiveOut
    );
    let integer = (ty == Type::I32 || ty == Type::U32, "a 32-bit integer");
    let (built_in, fits_point, (fits_type, wanted)) = match name {
        "PointSize" => {
            (BuiltIn::PointSize, point.interpolates() && point != MeshPrimitiveOut, (ty == Type::F32, "a float"))
        }
        "HelperInvocation" => (BuiltIn::HelperInvocation, point == PixelIn, (ty == Type::BOOL, "a bool")),
        "BaseVertex" => (BuiltIn::BaseVertex, point == VertexIn, integer),
        "BaseInstance" => (BuiltIn::BaseInstance, point == VertexIn, integer),
        "DrawIndex" => (BuiltIn::DrawIndex, matches!(point, VertexIn | MeshIn | AmplificationIn), integer),
        "DeviceIndex" => (BuiltIn::DeviceIndex, !is_output, integer),
        "ViewportMaskNV" => {
            let is_mask = types.as_array(ty).is_some_and(|(element, _)| element == Type::I32);
            (BuiltIn::ViewportMaskNV, point == MeshPrimitiveOut, (is_mask, "an array of int"))
        }
        _ => return Err(Message::UnknownBuiltIn(name)),
    };
    match (fits_point, fits_type) {
        (false, _) => Err(Message::MisplacedBuiltIn(name, point)),
        (_, false) => Err(Message::StageType(name, wanted)),
        _ => Ok(built_in),
    }
}

pub fn is_array_of_scalars(built_in: BuiltIn) -> bool {
    use BuiltIn::*;
    matches!(built_in, ClipDistance | CullDistance | TessLevelOuter | TessLevelInner | SampleMask)
}

/// The type of the variable that holds a value of the type `ty`.
pub fn stored_type<'a>(
    built_in: Option<BuiltIn>,
    ty: Type,
    semantic: &'a str,
    types: &mut Types,
) -> Result<Type, Message<'a>> {
    use BuiltIn::*;
    let Some(built_in) = built_in.filter(|&built_in| built_in != ViewportMaskNV) else {
        return Ok(without_bool(ty, types));
    };
    if !types.innermost(ty).is_numeric() {
        return Err(Message::NotStageData(semantic));
    }
    let (scalar, count) = (types.innermost(ty).element(), types.flat_count(ty));
    let integer = if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
    let is_vector = |most| ty.is_numeric() && !ty.is_matrix() && count <= most;
    let (stored, fits, wanted) = match built_in {
        Position => (Type::vector(Scalar::F32, 4), is_vector(4) && count == 4 && scalar.is_float(), "a float4"),
        FragCoord => (Type::vector(Scalar::F32, 4), is_vector(4), "a float4"),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => {
            (Type::vector(Scalar::F32, 3), is_vector(3), "up to 3 floats")
        }
        GlobalInvocationId | WorkgroupId | LocalInvocationId => {
            (Type::vector(integer, 3), is_vector(3), "up to 3 integers")
        }
        ClipDistance | CullDistance => (types.array(Type::F32, 1), scalar.is_float(), "made of floats"),
        TessLevelOuter => (types.array(Type::F32, 4), count <= 4, "up to 4 floats"),
        TessLevelInner => (types.array(Type::F32, 2), count <= 2, "up to 2 floats"),
        SampleMask => (types.array(Type::U32, 1), count == 1, "a uint"),
        FullyCoveredEXT => (Type::BOOL, ty == Type::U32, "a uint"),
        FrontFacing | HelperInvocation | CullPrimitiveEXT => (Type::BOOL, is_vector(1), "a bool"),
        FragDepth | PointSize => (Type::F32, is_vector(1), "a float"),
        _ => (Type::scalar(integer), is_vector(1), "an integer"),
    };
    if fits { Ok(stored) } else { Err(Message::StageType(semantic, wanted)) }
}

/// A `bool` passes between stages as a `uint`.
fn without_bool(ty: Type, types: &mut Types) -> Type {
    match types.as_array(ty) {
        Some((element, length)) => {
            let element = without_bool(element, types);
            types.array(element, length.unwrap_or(1))
        }
        None if ty.is_numeric() && ty.element() == Scalar::Bool => ty.with_element(Scalar::U32),
        None => ty,
    }
}
