//! The limits that Direct3D sets on a stage as a whole.

use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::{MAX_ROWS, SignatureKind};
use hlslc_lang::{Domain, OutputTopology, Stage, Topology};

use super::Properties;
use crate::messages::Error;
use crate::opcode::Stages;

pub const MAX_MESH_PAYLOAD_SIZE: u32 = 16384;

pub fn limit(what: &'static str, value: u32, most: u32) -> Result<(), Error> {
    if value > most { Err(Error::OverLimit { what, value, most }) } else { Ok(()) }
}

pub(super) fn check(shader: Properties) -> Result<(), Error> {
    let stage = shader.entry.stage;
    if Stages::Group.set().contains(stage) {
        let ([x, y, z], is_mesh) = (shader.threads(), matches!(stage, Stage::Mesh | Stage::Amplification));
        limit(
            "the number of threads in a group",
            x.saturating_mul(y).saturating_mul(z),
            if is_mesh { 128 } else { 1024 },
        )?;
        limit("the third number of 'numthreads'", z, if is_mesh { 128 } else { 64 })?;
    }
    limit("the number of input control points", shader.interface.input_control_points, 32)?;
    match stage {
        Stage::Geometry => check_geometry(shader),
        Stage::Hull => check_hull(shader),
        Stage::Mesh => check_mesh(shader),
        _ => Ok(()),
    }
}

fn scalars(shader: Properties, kind: SignatureKind) -> u32 {
    shader.interface.signatures[kind].iter().map(|element| element.rows() * u32::from(element.columns)).sum()
}

fn check_geometry(shader: Properties) -> Result<(), Error> {
    let (attributes, streams) = (&shader.entry.attributes, &shader.interface.streams);
    if streams.len() > 1 && streams.iter().any(|topology| *topology != Topology::Point) {
        return Err(Error::StreamsNotPoints);
    }
    limit("the number of streams", streams.len() as u32, 4)?;
    limit("the number of instances", attributes.instances.unwrap_or(1), 32)?;
    let total = attributes.max_vertex_count.unwrap_or(0).saturating_mul(scalars(shader, SignatureKind::Output).max(1));
    limit("the number of scalars in all output vertices", total, 1024)
}

fn check_hull(shader: Properties) -> Result<(), Error> {
    let (attributes, points) = (&shader.entry.attributes, shader.output_control_points());
    let is_isoline = attributes.domain == Some(Domain::Isoline);
    let has = |value| shader.interface.signatures.has(SignatureKind::Patch, value);
    if !has(SystemValue::TessFactor) || !is_isoline && !has(SystemValue::InsideTessFactor) {
        return Err(Error::NoTessFactors);
    }
    if attributes
        .output_topology
        .is_some_and(|topology| topology != OutputTopology::Point && (topology == OutputTopology::Line) != is_isoline)
    {
        return Err(Error::TopologyOfOtherDomain);
    }
    if attributes.max_tessellation_factor.is_some_and(|factor| !(1.0..=64.0).contains(&factor)) {
        return Err(Error::MaxTessFactor);
    }
    limit("the number of output control points", points, 32)?;
    limit("the number of scalars in all output control points", points * scalars(shader, SignatureKind::Output), 3968)
}

fn check_mesh(shader: Properties) -> Result<(), Error> {
    let interface = shader.interface;
    limit("the number of vertices", interface.max_vertices, 256)?;
    limit("the number of primitives", interface.max_primitives, 256)?;
    limit("the size of the payload", interface.payload_size, MAX_MESH_PAYLOAD_SIZE)?;
    let rows = |kind| interface.signatures.component_count(kind, 0).div_ceil(4);
    limit("the number of output registers", rows(SignatureKind::Output) + rows(SignatureKind::Patch), MAX_ROWS)?;
    let bytes = |kind, count: u32| scalars(shader, kind) * 4 * count.next_multiple_of(32);
    let size =
        bytes(SignatureKind::Output, interface.max_vertices) + bytes(SignatureKind::Patch, interface.max_primitives);
    limit("the size of the outputs", size, 32768)?;
    limit("the size of the outputs and the payload", size + interface.payload_size, 48128)
}
