//! Loads of a stage's inputs and stores to its outputs, one component of a signature element at a time.

use hlslc_interface::semantic::{SignaturePoint, SystemValue};
use hlslc_interface::signature::{Interpolation, Leaf, SignatureKind, leaf_count};
use hlslc_ir::{Builder, Op, Value, Values};
use hlslc_lang::layout::matrix_vectors;
use hlslc_lang::{Hint, Operation, Qualifiers, Scalar, Shape, Type};

use super::buffer::select_member;
use super::{Lowering, add_scaled, call, fail, node, padded};
use crate::messages::Error;
use crate::opcode::Opcode;
use crate::stage::Port;

/// A scalar, vector or matrix of an entry point's parameter.
struct Member {
    leaf: Leaf,
    point: SignaturePoint,
    /// The vertex or primitive, or nothing.
    vertex: Value,
    /// The position among the elements of the arrays around the member.
    element: Value,
    ty: Type,
    row_major: bool,
    is_position: bool,
    is_flat: bool,
}

impl Member {
    /// The row and the column of a lane.
    fn cell(&self, b: &mut Builder, lane: u32) -> [Value; 2] {
        let Shape::Matrix { rows, columns } = self.ty.shape() else { return [self.element, b.u32(lane)] };
        let (row, column) = matrix_vectors(lane / columns, lane % columns, self.row_major);
        let (row, height) = (b.u32(row), matrix_vectors(rows, columns, self.row_major).0);
        [add_scaled(b, row, self.element, height), b.u32(column)]
    }
}

/// Booleans travel as words.
fn signature_scalar(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::U32 } else { scalar }
}

/// The vector or matrix that a place is a row or a component of, and its index there.
fn numeric_parent(b: &Builder, place: Value) -> Option<(Value, Value)> {
    match (b.body[place].op, b.body.operands(place)) {
        (Op::Access, &[parent, index]) if b.ty(parent).is_numeric() => Some((parent, index)),
        _ => None,
    }
}

impl Lowering<'_> {
    fn port(&self, b: &Builder, place: Value) -> Option<&Port> {
        match b.body.op(b.body.root(place)) {
            Op::Global(global) => self.ports.get(&global),
            _ => None,
        }
    }

    /// `place` holds a whole scalar, vector or matrix.
    fn member(&self, b: &mut Builder, place: Value) -> Option<Member> {
        let path = b.body.path(place);
        let (Op::Global(global), Port::Data(port)) = (b.body.op(path.root), self.port(b, place)?) else { return None };
        let mut ty = b.ty(path.root);
        let mut row_major = b.module.globals[global].declaration.is(Qualifiers::ROW_MAJOR);
        let mut indices = path.indices.into_iter();
        let (mut vertex, mut element, mut leaf) = (Value::NONE, b.u32(0), 0);
        if port.has_vertex_index {
            let is_input = b.space(place) == hlslc_ir::Space::Input;
            vertex = indices.next().filter(|&index| !is_input || !is_past_end(b, ty, index))?;
            ty = b.module.types.member(ty, 0);
        }
        for index in indices {
            let types = &b.module.types;
            if let Some(definition) = types.as_struct(ty) {
                let (earlier, rest) = definition.fields.split_at(b.as_u32(index)? as usize);
                leaf += earlier.iter().map(|field| leaf_count(types, field.ty)).sum::<usize>();
                (ty, row_major) = (rest[0].ty, rest[0].is_row_major());
            } else {
                if is_past_end(b, ty, index) {
                    return None;
                }
                let length = types.member_count(ty);
                ty = types.member(ty, 0);
                let index = b.convert(index, Scalar::U32);
                element = add_scaled(b, index, element, length);
            }
        }
        let leaf = *port.leaves.get(leaf).filter(|_| ty.is_numeric())?;
        let (is_position, is_flat) = match leaf {
            Leaf::Element(kind, id) => {
                let element = &self.interfaces[port.entry].signatures[kind][id as usize];
                (element.system_value == SystemValue::Position, element.interpolation == Interpolation::Constant)
            }
            _ => (false, false),
        };
        Some(Member { leaf, point: port.point, vertex, element, ty, row_major, is_position, is_flat })
    }

    /// Reads a part of an input, with `read` for each lane of the scalar, vector or matrix that it is in.
    fn read_lanes(&self, b: &mut Builder, place: Value, read: &impl Fn(&mut Builder, &Member, u32) -> Value) -> Value {
        if let Some((parent, index)) = numeric_parent(b, place) {
            let whole = self.read_lanes(b, parent, read);
            return if index.is_constant() { b.extract_at(whole, index) } else { select_member(b, whole, index) };
        }
        match self.member(b, place) {
            Some(member) => b.map_lanes(member.ty, |b, lane| read(b, &member, lane)),
            None => b.zero(b.ty(place)),
        }
    }

    pub(super) fn load_input(&mut self, b: &mut Builder, place: Value) -> Value {
        match self.port(b, place) {
            Some(&Port::Node { position, record }) => node::create_handle(b, b.ty(place), position, record),
            _ if b.space(place) == hlslc_ir::Space::Output => fail(b, Error::ReadOfOutput, b.ty(place)),
            _ => self.read_lanes(b, place, &load_lane),
        }
    }

    pub(super) fn evaluate(&mut self, b: &mut Builder, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        if !b.body.op(operands[0]).is_place() || self.port(b, operands[0]).is_none() {
            return fail(b, Error::EvaluationOfNoInput, ty);
        }
        let (opcode, count) = match operation {
            Operation::EvaluateAtSample => (Opcode::EvalSampleIndex, 1),
            Operation::EvaluateSnapped => (Opcode::EvalSnapped, 2),
            Operation::AttributeAtVertex => (Opcode::AttributeAtVertex, 1),
            _ => (Opcode::EvalCentroid, 0),
        };
        if opcode == Opcode::AttributeAtVertex && b.as_u32(operands[1]).is_none_or(|vertex| vertex > 2) {
            return fail(b, Error::VariableVertex, ty);
        }
        let extra: [Value; 2] = padded(b, operands.get(1).copied().unwrap_or(Value::NONE));
        let value = self.read_lanes(b, operands[0], &|b, member, lane| {
            let scalar = member.ty.element();
            let Leaf::Element(_, id) = member.leaf else {
                return fail(b, Error::EvaluationOfNoInput, Type::scalar(scalar));
            };
            if opcode == Opcode::AttributeAtVertex && !member.is_flat {
                return fail(b, Error::VertexAttributeIsInterpolated, Type::scalar(scalar));
            } else if opcode != Opcode::AttributeAtVertex && (member.is_position || member.is_flat) {
                return fail(b, Error::EvaluationOfNoInput, Type::scalar(scalar));
            }
            let mut arguments = Values::from_slice(&[b.u32(id)]);
            arguments.extend(member.cell(b, lane));
            arguments.extend_from_slice(&extra[..count]);
            let value = call(b, opcode, Type::scalar(signature_scalar(scalar)), &arguments);
            b.convert(value, scalar)
        });
        b.map_lanes(ty, |b, lane| {
            let value = b.lane(value, lane);
            b.convert(value, ty.element())
        })
    }

    pub(super) fn store_output(&mut self, b: &mut Builder, place: Value, value: Value) {
        if let Some(Port::Indices) = self.port(b, place) {
            return store_indices(b, place, value);
        }
        let lanes = b.lanes(value);
        self.store_lanes(b, place, 0, &lanes);
    }

    /// Stores `lanes` from the `first` lane of a place on.
    fn store_lanes(&mut self, b: &mut Builder, place: Value, first: u32, lanes: &[Value]) {
        let Some((parent, index)) = numeric_parent(b, place) else {
            if let Some(member) = self.member(b, place) {
                (first..).zip(lanes).for_each(|(lane, value)| store_lane(b, &member, lane, *value));
            }
            return;
        };
        let (width, count) = (b.ty(place).lanes(), b.module.types.member_count(b.ty(parent)));
        match b.as_u32(index) {
            Some(index) if index < count => self.store_lanes(b, parent, index * width + first, lanes),
            Some(_) => {}
            // A column is always a constant.
            None => (0..count).for_each(|candidate| {
                let is_chosen = b.binary_with(Operation::Equal, index, candidate.into());
                b.begin_if(is_chosen, Hint::None);
                self.store_lanes(b, parent, candidate * width + first, lanes);
                b.begin_else();
                b.end();
            }),
        }
    }

    pub(super) fn end_vertex(&mut self, b: &mut Builder, operation: Operation, stream: Value) -> Value {
        let Some(Port::Data(port)) = self.port(b, stream) else {
            return fail(b, Error::StreamOutsideEntry, Type::VOID);
        };
        let opcode = if operation == Operation::EmitVertex { Opcode::EmitStream } else { Opcode::CutStream };
        let id = b.u32(port.stream.into());
        call(b, opcode, Type::VOID, &[id])
    }
}

fn load_lane(b: &mut Builder, member: &Member, lane: u32) -> Value {
    let scalar = member.ty.element();
    let value = match member.leaf {
        Leaf::Element(kind, id) => {
            let (id, [row, column]) = (b.u32(id), member.cell(b, lane));
            let (opcode, count) = match kind {
                SignatureKind::Input => (Opcode::LoadInput, 4),
                SignatureKind::Output => (Opcode::LoadOutputControlPoint, 4),
                SignatureKind::Patch => (Opcode::LoadPatchConstant, 3),
            };
            call(b, opcode, Type::scalar(signature_scalar(scalar)), &[id, row, column, member.vertex][..count])
        }
        Leaf::Intrinsic(value) => system_value(b, value, lane),
        Leaf::Targets(_) | Leaf::Invalid => b.u32(0),
    };
    b.convert(value, scalar)
}

fn system_value(b: &mut Builder, value: SystemValue, lane: u32) -> Value {
    let opcode = match value {
        SystemValue::DispatchThreadId => Opcode::ThreadId,
        SystemValue::GroupId => Opcode::GroupId,
        SystemValue::GroupThreadId => Opcode::ThreadIdInGroup,
        SystemValue::GroupIndex => Opcode::FlattenedThreadIdInGroup,
        SystemValue::DomainLocation => Opcode::DomainLocation,
        SystemValue::OutputControlPointId => Opcode::OutputControlPointID,
        SystemValue::PrimitiveId => Opcode::PrimitiveID,
        SystemValue::GsInstanceId => Opcode::GSInstanceID,
        SystemValue::SampleIndex => Opcode::SampleIndex,
        SystemValue::Coverage => Opcode::Coverage,
        SystemValue::InnerCoverage => Opcode::InnerCoverage,
        SystemValue::ViewId => Opcode::ViewID,
        SystemValue::StartVertexLocation => Opcode::StartVertexLocation,
        SystemValue::StartInstanceLocation => Opcode::StartInstanceLocation,
        // `SV_CullPrimitive`: a primitive that reaches the pixel shader was not culled.
        _ => return b.u32(0),
    };
    let lane = [b.u32(lane)];
    let ty = if opcode == Opcode::DomainLocation { Type::F32 } else { Type::U32 };
    call(b, opcode, ty, &lane[..opcode.class().parameters().count()])
}

fn is_past_end(b: &Builder, array: Type, index: Value) -> bool {
    b.as_u32(index).is_some_and(|index| index >= b.module.types.member_count(array))
}

/// A value that was never set is not stored: drivers have crashed on `undef`.
fn store_lane(b: &mut Builder, member: &Member, lane: u32, value: Value) {
    if b.is_undefined(value) {
        return;
    }
    let [mut row, column] = member.cell(b, lane);
    let id = match (member.leaf, b.as_u32(row)) {
        (Leaf::Element(_, id), _) => id,
        (Leaf::Targets(first), Some(target)) => {
            row = b.u32(0);
            first + target
        }
        _ => return,
    };
    let (opcode, count) = match member.point {
        SignaturePoint::PatchConstantOut => (Opcode::StorePatchConstant, 4),
        SignaturePoint::MeshVertexOut => (Opcode::StoreVertexOutput, 5),
        SignaturePoint::MeshPrimitiveOut => (Opcode::StorePrimitiveOutput, 5),
        _ => (Opcode::StoreOutput, 4),
    };
    let (id, value) = (b.u32(id), b.convert(value, signature_scalar(member.ty.element())));
    call(b, opcode, Type::VOID, &[id, row, column, value, member.vertex][..count]);
}

fn store_indices(b: &mut Builder, place: Value, value: Value) {
    let [primitive] = b.body.path(place).indices[..] else {
        fail(b, Error::PartialIndices, Type::VOID);
        return;
    };
    let [first, second, third] = padded(b, value);
    let third = if third.is_none() { b.u32(0) } else { third };
    call(b, Opcode::EmitIndices, Type::VOID, &[primitive, first, second, third]);
}
