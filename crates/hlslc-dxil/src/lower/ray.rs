//! Ray tracing and ray queries.

use hlslc_ir::{Builder, Value, Values};
use hlslc_lang::{Object, Operation, QueryValue, RayValue, Shape, Type, TypeKind};

use super::call;
use super::math::all_lanes;
use crate::opcode::Opcode;

pub(super) fn lower(b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Option<Value> {
    use Operation::*;
    let opcode = match operation {
        Ray(value) => return Some(read(b, ray_opcode(value), ty, &[])),
        Query(value) | Candidate(value) => return Some(read(b, query_opcodes(value).0, ty, operands)),
        Committed(value) => return Some(read(b, query_opcodes(value).1, ty, operands)),
        AllocateRayQuery => {
            let TypeKind::Object(Object::RayQuery { ray_flags, .. }) = b.module.types.kind(ty) else { return None };
            let flags = b.u32(ray_flags);
            return Some(call(b, Opcode::AllocateRayQuery, ty, &[flags]));
        }
        RayTCurrent => Opcode::RayTCurrent,
        TraceRay => Opcode::TraceRay,
        ReportHit => Opcode::ReportHit,
        CallShader => Opcode::CallShader,
        IgnoreHit => Opcode::IgnoreHit,
        AcceptHitAndEndSearch => Opcode::AcceptHitAndEndSearch,
        TraceRayInline => Opcode::RayQuery_TraceRayInline,
        Proceed => Opcode::RayQuery_Proceed,
        AbortQuery => Opcode::RayQuery_Abort,
        CommitTriangleHit => Opcode::RayQuery_CommitNonOpaqueTriangleHit,
        CommitProceduralHit => Opcode::RayQuery_CommitProceduralPrimitiveHit,
        _ => return None,
    };
    let arguments = all_lanes(b, operands);
    Some(call(b, opcode, ty, &arguments))
}

/// Reads a value one scalar at a time. DXIL's matrices are 3x4; a 4x3 one is the transpose.
fn read(b: &mut Builder, opcode: Opcode, ty: Type, query: &[Value]) -> Value {
    b.map_lanes(ty, |b, lane| {
        let indices: &[u32] = match ty.shape() {
            Shape::Scalar => &[],
            Shape::Vector(_) => &[lane],
            Shape::Matrix { columns: 4, .. } => &[lane / 4, lane % 4],
            Shape::Matrix { columns, .. } => &[lane % columns, lane / columns],
        };
        let arguments: Values = query.iter().copied().chain(indices.iter().map(|index| b.u32(*index))).collect();
        call(b, opcode, Type::scalar(ty.element()), &arguments)
    })
}

fn ray_opcode(value: RayValue) -> Opcode {
    match value {
        RayValue::DispatchRaysIndex => Opcode::DispatchRaysIndex,
        RayValue::DispatchRaysDimensions => Opcode::DispatchRaysDimensions,
        RayValue::WorldRayOrigin => Opcode::WorldRayOrigin,
        RayValue::WorldRayDirection => Opcode::WorldRayDirection,
        RayValue::ObjectRayOrigin => Opcode::ObjectRayOrigin,
        RayValue::ObjectRayDirection => Opcode::ObjectRayDirection,
        RayValue::RayTMin => Opcode::RayTMin,
        RayValue::RayFlags => Opcode::RayFlags,
        RayValue::PrimitiveIndex => Opcode::PrimitiveIndex,
        RayValue::InstanceId => Opcode::InstanceID,
        RayValue::InstanceIndex => Opcode::InstanceIndex,
        RayValue::GeometryIndex => Opcode::GeometryIndex,
        RayValue::HitKind => Opcode::HitKind,
        RayValue::ObjectToWorld => Opcode::ObjectToWorld,
        RayValue::WorldToObject => Opcode::WorldToObject,
    }
}

/// The operations for the candidate and for the committed hit.
fn query_opcodes(value: QueryValue) -> (Opcode, Opcode) {
    use Opcode::*;
    let both = |opcode| (opcode, opcode);
    match value {
        QueryValue::RayFlags => both(RayQuery_RayFlags),
        QueryValue::WorldRayOrigin => both(RayQuery_WorldRayOrigin),
        QueryValue::WorldRayDirection => both(RayQuery_WorldRayDirection),
        QueryValue::RayTMin => both(RayQuery_RayTMin),
        QueryValue::ProceduralPrimitiveNonOpaque => both(RayQuery_CandidateProceduralPrimitiveNonOpaque),
        QueryValue::Status => (RayQuery_CandidateType, RayQuery_CommittedStatus),
        QueryValue::RayT => (RayQuery_CandidateTriangleRayT, RayQuery_CommittedRayT),
        QueryValue::TriangleBarycentrics => {
            (RayQuery_CandidateTriangleBarycentrics, RayQuery_CommittedTriangleBarycentrics)
        }
        QueryValue::TriangleFrontFace => (RayQuery_CandidateTriangleFrontFace, RayQuery_CommittedTriangleFrontFace),
        QueryValue::InstanceIndex => (RayQuery_CandidateInstanceIndex, RayQuery_CommittedInstanceIndex),
        QueryValue::InstanceId => (RayQuery_CandidateInstanceID, RayQuery_CommittedInstanceID),
        QueryValue::InstanceContributionToHitGroupIndex => (
            RayQuery_CandidateInstanceContributionToHitGroupIndex,
            RayQuery_CommittedInstanceContributionToHitGroupIndex,
        ),
        QueryValue::GeometryIndex => (RayQuery_CandidateGeometryIndex, RayQuery_CommittedGeometryIndex),
        QueryValue::PrimitiveIndex => (RayQuery_CandidatePrimitiveIndex, RayQuery_CommittedPrimitiveIndex),
        QueryValue::ObjectRayOrigin => (RayQuery_CandidateObjectRayOrigin, RayQuery_CommittedObjectRayOrigin),
        QueryValue::ObjectRayDirection => (RayQuery_CandidateObjectRayDirection, RayQuery_CommittedObjectRayDirection),
        QueryValue::ObjectToWorld => (RayQuery_CandidateObjectToWorld3x4, RayQuery_CommittedObjectToWorld3x4),
        QueryValue::WorldToObject => (RayQuery_CandidateWorldToObject3x4, RayQuery_CommittedWorldToObject3x4),
    }
}
