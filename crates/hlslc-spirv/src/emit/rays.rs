//! Ray tracing stages and ray queries.

use hlslc_ir::Value;
use hlslc_lang::{Object, Operation, QueryValue, RayValue, Scalar, Shape, Type, TypeKind};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::Emitter;
use super::variables::Key;
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// A transform as SPIR-V gives it: four columns of three.
const TRANSFORM: Type = Type::matrix(Scalar::F32, 4, 3);

fn built_in(value: RayValue) -> BuiltIn {
    use RayValue::*;
    match value {
        DispatchRaysIndex => BuiltIn::LaunchIdKHR,
        DispatchRaysDimensions => BuiltIn::LaunchSizeKHR,
        WorldRayOrigin => BuiltIn::WorldRayOriginKHR,
        WorldRayDirection => BuiltIn::WorldRayDirectionKHR,
        ObjectRayOrigin => BuiltIn::ObjectRayOriginKHR,
        ObjectRayDirection => BuiltIn::ObjectRayDirectionKHR,
        RayTMin => BuiltIn::RayTminKHR,
        RayFlags => BuiltIn::IncomingRayFlagsKHR,
        PrimitiveIndex => BuiltIn::PrimitiveId,
        InstanceId => BuiltIn::InstanceCustomIndexKHR,
        InstanceIndex => BuiltIn::InstanceId,
        GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        HitKind => BuiltIn::HitKindKHR,
        ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        WorldToObject => BuiltIn::WorldToObjectKHR,
    }
}

/// The instruction for a getter, and whether it takes the choice between the candidate and the committed hit.
fn getter(value: QueryValue) -> (Op, bool) {
    use QueryValue::*;
    match value {
        RayFlags => (Op::RayQueryGetRayFlagsKHR, false),
        WorldRayOrigin => (Op::RayQueryGetWorldRayOriginKHR, false),
        WorldRayDirection => (Op::RayQueryGetWorldRayDirectionKHR, false),
        RayTMin => (Op::RayQueryGetRayTMinKHR, false),
        ProceduralPrimitiveNonOpaque => (Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, false),
        Status => (Op::RayQueryGetIntersectionTypeKHR, true),
        RayT => (Op::RayQueryGetIntersectionTKHR, true),
        TriangleBarycentrics => (Op::RayQueryGetIntersectionBarycentricsKHR, true),
        TriangleFrontFace => (Op::RayQueryGetIntersectionFrontFaceKHR, true),
        InstanceIndex => (Op::RayQueryGetIntersectionInstanceIdKHR, true),
        InstanceId => (Op::RayQueryGetIntersectionInstanceCustomIndexKHR, true),
        InstanceContributionToHitGroupIndex => {
            (Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, true)
        }
        GeometryIndex => (Op::RayQueryGetIntersectionGeometryIndexKHR, true),
        PrimitiveIndex => (Op::RayQueryGetIntersectionPrimitiveIndexKHR, true),
        ObjectRayOrigin => (Op::RayQueryGetIntersectionObjectRayOriginKHR, true),
        ObjectRayDirection => (Op::RayQueryGetIntersectionObjectRayDirectionKHR, true),
        ObjectToWorld => (Op::RayQueryGetIntersectionObjectToWorldKHR, true),
        WorldToObject => (Op::RayQueryGetIntersectionWorldToObjectKHR, true),
    }
}

impl Emitter<'_> {
    pub(super) fn require_ray_tracing(&mut self) {
        self.require(if self.options.uses_nv_ray_tracing() {
            Capability::RayTracingNV
        } else {
            Capability::RayTracingKHR
        });
    }

    /// Either of the ray extensions has the type.
    pub(super) fn require_acceleration_structures(&mut self) {
        if self.current_stage().is_ray_tracing()
            || !self.options.allows("SPV_KHR_ray_query") && !self.has(Capability::RayQueryKHR)
        {
            self.require_ray_tracing();
        } else {
            self.require(Capability::RayQueryKHR);
        }
    }

    fn check_ray_flags(&mut self, flags: u32) {
        if flags >= spirv::RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT.bits() {
            self.error(Message::NoVulkanForm("a ray flag past those of shader model 6.5"));
        }
    }

    pub(super) fn ray_operation(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Option<Id> {
        use Operation::*;
        let is_nv = self.options.uses_nv_ray_tracing();
        Some(match operation {
            Ray(value) => self.in_shape(ty, |this, ty| this.load_built_in(built_in(value), ty)),
            RayTCurrent => self.load_built_in(BuiltIn::RayTmaxKHR, ty),
            TraceRay => {
                self.check_ray_flags(self.module.constants.as_u32(operands[1]).unwrap_or(0));
                self.pass_data(if is_nv { Op::TraceNV } else { Op::TraceRayKHR }, StorageClass::RayPayloadKHR, operands)
            }
            CallShader => self.pass_data(
                if is_nv { Op::ExecuteCallableNV } else { Op::ExecuteCallableKHR },
                StorageClass::CallableDataKHR,
                operands,
            ),
            ReportHit => {
                self.send(StorageClass::HitAttributeKHR, operands[2]);
                let ids = self.ids(&operands[..2]);
                self.emit(Op::ReportIntersectionKHR, ty, &ids)
            }
            IgnoreHit | AcceptHitAndEndSearch => {
                let ignores = operation == IgnoreHit;
                if is_nv {
                    self.code.push(if ignores { Op::IgnoreIntersectionNV } else { Op::TerminateRayNV }, &[]);
                    self.terminate(Op::Return, &[]);
                } else {
                    self.terminate(if ignores { Op::IgnoreIntersectionKHR } else { Op::TerminateRayKHR }, &[]);
                }
                NO_ID
            }
            // Its variable is made at its first use.
            AllocateRayQuery => NO_ID,
            TraceRayInline => self.start_query(operands),
            Proceed => {
                let query = self.id(operands[0]);
                self.emit(Op::RayQueryProceedKHR, ty, &[query])
            }
            AbortQuery => self.command(Op::RayQueryTerminateKHR, operands),
            CommitTriangleHit => self.command(Op::RayQueryConfirmIntersectionKHR, operands),
            CommitProceduralHit => self.command(Op::RayQueryGenerateIntersectionKHR, operands),
            Query(value) | Candidate(value) | Committed(value) => {
                let ((op, takes_choice), query) = (getter(value), self.id(operands[0]));
                let ids = [query, self.u32_id(matches!(operation, Committed(_)).into())];
                let result = self.in_shape(ty, |this, ty| this.emit(op, ty, &ids[..1 + usize::from(takes_choice)]));
                if value == QueryValue::ProceduralPrimitiveNonOpaque {
                    self.emit(Op::LogicalNot, ty, &[result])
                } else {
                    result
                }
            }
            _ => return None,
        })
    }

    /// Writes an instruction without a result.
    pub(super) fn command(&mut self, op: Op, operands: &[Value]) -> Id {
        let ids = self.ids(operands);
        self.code.push(op, &ids);
        NO_ID
    }

    /// Reads a value, and transposes it if it is a transform of three rows.
    fn in_shape(&mut self, ty: Type, read: impl FnOnce(&mut Self, Type) -> Id) -> Id {
        if !matches!(ty.shape(), Shape::Matrix { rows: 3, .. }) {
            return read(self, ty);
        }
        let transform = read(self, TRANSFORM);
        self.emit(Op::Transpose, ty, &[transform])
    }

    /// Copies a place to the variable through which data of its type reaches other shaders.
    pub(super) fn send(&mut self, class: StorageClass, place: Value) -> (Id, u32) {
        let ty = self.type_of(place);
        let known = self.entry.outgoing.iter().position(|&other| other == (class, ty));
        let location = known.unwrap_or(self.entry.outgoing.len()) as u32;
        self.entry.outgoing.extend(known.is_none().then_some((class, ty)));
        let variable = self.variable(Key::Outgoing(class, ty), |this| {
            let pointee = this.type_id(ty);
            let variable = this.declare_variable(class, pointee, None, "");
            if this.options.uses_nv_ray_tracing() && class != StorageClass::HitAttributeKHR {
                this.out.decorate(variable.id, Decoration::Location, &[location]);
            }
            variable
        });
        let value = self.load_place(place);
        self.code.push(Op::Store, &[variable.id, value]);
        (variable.id, location)
    }

    /// Calls other shaders. The last operand is the place of the data that they get and give back.
    fn pass_data(&mut self, op: Op, class: StorageClass, operands: &[Value]) -> Id {
        let (&place, arguments) = operands.split_last().expect("the data is an operand");
        let mut ids = self.ids(arguments);

        let (variable, location) = self.send(class, place);
        ids.push(if self.options.uses_nv_ray_tracing() { self.u32_id(location) } else { variable });
        self.code.push(op, &ids);
        self.copy_back(place, variable);
        NO_ID
    }

    /// `query, acceleration structure, flags, mask` and the ray.
    fn start_query(&mut self, operands: &[Value]) -> Id {
        let mut ids: Words = self.ids(operands);
        let TypeKind::Object(Object::RayQuery { ray_flags, .. }) = self.module.types.kind(self.type_of(operands[0]))
        else {
            return NO_ID;
        };
        let given = self.module.constants.as_u32(operands[2]);
        self.check_ray_flags(ray_flags | given.unwrap_or(0));
        if ray_flags != 0 {
            let all = self.u32_id(ray_flags | given.unwrap_or(0));
            ids[2] = if given.is_some() { all } else { self.emit(Op::BitwiseOr, Type::U32, &[ids[2], all]) };
        }
        self.code.push(Op::RayQueryInitializeKHR, &ids);
        NO_ID
    }
}
