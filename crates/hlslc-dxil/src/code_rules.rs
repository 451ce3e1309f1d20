//! The validator's rules about the order and the paths of an entry point's operations.

use std::ops::Range;

use hlslc_ir::{Body, Entry, Module, Op, Origin, Value};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{Domain, Operation, Stage};
use hlslc_source::Diagnostics;

use crate::lower::opcode_of;
use crate::messages::Error;
use crate::opcode::Opcode;
use crate::stage::{EntryInterface, MAX_MESH_PAYLOAD_SIZE, limit};

/// Also gives an amplification shader the size of its payload.
pub fn check(module: &Module, entry: &Entry, interface: &mut EntryInterface, diagnostics: &mut Diagnostics) {
    let body = &module.functions[entry.main.function].body;
    let outcome = match entry.stage {
        Stage::Mesh => check_output_counts(body),
        Stage::Amplification => dispatched_payload_size(module, body).map(|size| interface.payload_size = size),
        Stage::Domain if entry.attributes.domain == Some(Domain::Quad) => check_quad_coordinates(module, body),
        Stage::Node => check_completed_records(body),
        _ => Ok(()),
    };
    if let Err((culprit, error)) = outcome {
        let origin = culprit
            .map_or(Origin::at(module.functions[entry.main.source].declaration.location), |value| body[value].origin);
        module.report(diagnostics, origin, error.to_string());
    }
}

/// An error, and the instruction that it is about.
type Refusal = (Option<Value>, Error);

fn calls(body: &Body, operation: Operation) -> impl Iterator<Item = Value> {
    body.iter().filter(move |(_, inst)| inst.op == Op::Do(operation)).map(|(value, _)| value)
}

/// The instructions around `at` that cannot run without it: from the last jump or marker before it to the first point
/// that another path can reach.
fn dominated(body: &Body, at: Value) -> Range<Value> {
    let start = body
        .iter()
        .rev()
        .find(|(value, inst)| *value < at && inst.op.region().is_some())
        .map_or(Value::at(0), |(value, _)| value);
    let mut end = Value::at(body.len());
    for (_, inst) in body.iter().take_while(|(value, _)| *value < at) {
        let region = inst.op.region().map(|region| body.regions[region]).filter(|region| region.end > at);
        match (inst.op, region) {
            (Op::Exit(_), Some(region)) => end = end.min(region.end),
            (Op::If(_), Some(region)) if at < region.middle => end = end.min(region.middle),
            (Op::Case { .. }, Some(region)) => end = end.min(region.end),
            _ => {}
        }
    }
    // If the other arm of an `if` leaves for good, what follows the `if` still needs this one.
    match body.op(end) {
        Op::Else(region) if body.regions[region].exits == 1 => start..dominated(body, body.regions[region].open).end,
        _ => start..end,
    }
}

fn check_output_counts(body: &Body) -> Result<(), Refusal> {
    let mut calls = calls(body, Operation::SetMeshOutputCounts);
    let counted = calls.next().map(|call| dominated(body, call));
    let is_output = |op| {
        matches!(opcode_of(op), Some(Opcode::StoreVertexOutput | Opcode::StorePrimitiveOutput | Opcode::EmitIndices))
    };
    let early = body
        .iter()
        .find(|(value, inst)| is_output(inst.op) && !counted.as_ref().is_some_and(|counted| counted.contains(value)))
        .map(|(value, _)| value);
    calls.next().or(early).map_or(Ok(()), |culprit| Err((Some(culprit), Error::MeshCountsNotFirst)))
}

fn dispatched_payload_size(module: &Module, body: &Body) -> Result<u32, Refusal> {
    let mut calls = calls(body, Operation::DispatchMesh);
    let call = calls.next().ok_or((None, Error::DispatchMeshNotOnce))?;
    if calls.next().is_some() || dominated(body, call).end.index() < body.len() {
        return Err((Some(call), Error::DispatchMeshNotOnce));
    }
    let over = |what, value, most| limit(what, value, most).map(|()| value).map_err(|error| (Some(call), error));
    let (groups, payload) = body.operands(call).split_at(3);
    let counts = groups.iter().map(|count| module.constants.as_u32(*count).unwrap_or(1));
    over("the number of groups in one direction", counts.clone().max().unwrap_or(1), 65535)?;
    over("the number of groups", counts.fold(1, u32::saturating_mul), 1 << 22)?;
    let size = Layouts::default().extent(&module.types, body[payload[0]].ty, false, LayoutRule::Natural).size;
    if size < 4 {
        return Err((Some(call), Error::TinyPayload));
    }
    over("the size of the payload", size, MAX_MESH_PAYLOAD_SIZE)
}

fn operations(body: &Body, opcode: Opcode) -> impl Iterator<Item = Value> {
    body.iter().filter(move |(_, inst)| opcode_of(inst.op) == Some(opcode)).map(|(value, _)| value)
}

fn check_quad_coordinates(module: &Module, body: &Body) -> Result<(), Refusal> {
    let third = operations(body, Opcode::DomainLocation)
        .find(|read| module.constants.as_u32(body.operand(*read, 0)) == Some(2));
    third.map_or(Ok(()), |read| Err((Some(read), Error::DomainCoordinate)))
}

fn check_completed_records(body: &Body) -> Result<(), Refusal> {
    for completion in operations(body, Opcode::OutputComplete) {
        let records = body.operand(completion, 0);
        let uses_records = |operand: &Value| {
            *operand == records
                || body.op(body.root(*operand)) == Op::Element && body.operand(body.root(*operand), 0) == records
        };
        let mut later = body.between(completion, dominated(body, completion).end);
        if let Some((culprit, _)) = later.find(|(_, inst)| body.operands_of(inst).iter().any(uses_records)) {
            return Err((Some(culprit), Error::RecordAfterComplete));
        }
    }
    Ok(())
}
