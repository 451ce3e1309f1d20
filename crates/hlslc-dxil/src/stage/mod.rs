//! What each entry point takes and gives: its signatures, and the sizes and counts that a pipeline reads.

pub mod node;
mod properties;

use hlslc_interface::semantic::{Passing, SignaturePoint, SystemValue};
use hlslc_interface::signature::{Leaf, Parameter, SignatureBuilder, SignatureKind, SignatureOptions, Signatures};
use hlslc_ir::{Entry, Global, GlobalId, Module, Space};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{Domain, Object, Qualifiers, Stage, Topology, Type, TypeKind};
use hlslc_source::{Diagnostics, Names};
use rustc_hash::FxHashMap;

use crate::Options;
use crate::messages::Error;
use crate::opcode::Stages;
pub use properties::Properties;

pub const MAX_MESH_PAYLOAD_SIZE: u32 = 16384;

/// What is known of an entry point from its declaration. [`Module::entries`] has the rest.
#[derive(Default)]
pub struct EntryInterface {
    pub signatures: Signatures,
    pub input_control_points: u32,
    /// The qualifier of a geometry shader's input, if that is no patch.
    pub input_primitive: Qualifiers,
    /// The topology of each of a geometry shader's streams.
    pub streams: Vec<Topology>,
    pub max_vertices: u32,
    pub max_primitives: u32,
    /// Of a ray, a callable shader's parameter, or a mesh.
    pub payload_size: u32,
    pub attribute_size: u32,
    pub node_inputs: Vec<node::NodePort>,
    pub node_outputs: Vec<node::NodePort>,
}

/// How the code reaches one of an entry point's globals.
pub enum Port {
    Data(DataPort),
    /// A mesh shader's `indices`.
    Indices,
    Node {
        position: u32,
        record: node::Record,
    },
}

/// A parameter that is made of signature elements and system values.
pub struct DataPort {
    pub leaves: Vec<Leaf>,
    pub point: SignaturePoint,
    /// Whether the first index chooses a vertex or a primitive, or is that of a stream's next vertex.
    pub has_vertex_index: bool,
    pub stream: u8,
}

pub type Ports = FxHashMap<GlobalId, Port>;

pub fn describe_entry(
    module: &Module,
    entry: &Entry,
    names: &Names,
    options: &Options,
    ports: &mut Ports,
    diagnostics: &mut Diagnostics,
) -> EntryInterface {
    let mut this = EntryInterface::default();
    let mut errors = Vec::new();
    let Options { packing, legacy_semantics, profile, .. } = *options;
    let signature_options = SignatureOptions { model: profile.model, packing, legacy_semantics };
    let mut builder = SignatureBuilder::new(&module.types, names, signature_options, diagnostics);
    for (function, in_patch_function) in entry.functions().zip([false, true]) {
        for &id in &function.variables {
            let global = &module.globals[id];
            match this.add_variable(module, entry.stage, global, in_patch_function, &mut builder) {
                Ok(port) => ports.extend(port.map(|port| (id, port))),
                Err(error) => errors.push((global.declaration.location, error)),
            }
        }
    }
    if entry.stage == Stage::Hull {
        this.input_control_points = this.input_control_points.max(1);
    }
    this.signatures = builder.finish(entry.attributes.domain);
    node::link_outputs(&mut this.node_outputs, &mut errors);
    let location = module.functions[entry.main.source].declaration.location;
    if !diagnostics.has_errors() {
        errors.extend(this.check(entry).err().map(|error| (location, error)));
    }
    for (location, error) in errors {
        diagnostics.error(location, error.to_string());
    }
    this
}

impl EntryInterface {
    fn add_variable<'a>(
        &mut self,
        module: &'a Module,
        stage: Stage,
        global: &'a Global,
        in_patch_function: bool,
        builder: &mut SignatureBuilder<'a>,
    ) -> Result<Option<Port>, Error> {
        let (types, declaration) = (&module.types, &global.declaration);
        let size = || Layouts::default().extent(types, global.ty, false, LayoutRule::Natural).size;
        let length = types.member_count(global.ty);
        let mut passing = if global.space == Space::Output { Passing::Out } else { Passing::In };
        let mut stream = None;
        match (global.space, types.kind(global.ty)) {
            (Space::RayPayload | Space::TaskPayload, _) => {
                self.payload_size = size();
                return Ok(None);
            }
            (Space::HitAttributes, _) => {
                self.attribute_size = size();
                return Ok(None);
            }
            (_, TypeKind::Object(Object::Node { kind, record })) => {
                let port = node::NodePort::new(module, kind, record, declaration, builder.names());
                let list = if port.record.is_input() { &mut self.node_inputs } else { &mut self.node_outputs };
                let (position, record) = (list.len() as u32, port.record);
                list.push(port);
                return Ok(Some(Port::Node { position, record }));
            }
            (_, TypeKind::Object(Object::Patch { is_output, .. })) => {
                passing = if is_output { Passing::OutputPatch } else { Passing::InputPatch };
                if !in_patch_function || !is_output && self.input_control_points == 0 {
                    self.input_control_points = length;
                }
            }
            (_, TypeKind::Object(Object::Stream { topology, .. })) => {
                stream = Some(self.streams.len() as u8);
                self.streams.push(topology);
            }
            _ if declaration.is(Qualifiers::INDICES) => {
                self.max_primitives = length;
                return Ok(Some(Port::Indices));
            }
            _ if declaration.is(Qualifiers::VERTICES) => self.max_vertices = length,
            _ => self.input_primitive |= declaration.qualifiers & Qualifiers::PRIMITIVE_KIND,
        }
        let point = SignaturePoint::of(stage, passing, declaration.qualifiers, in_patch_function)
            .filter(|point| (*point == SignaturePoint::GeometryOut) == stream.is_some())
            .ok_or(Error::MisplacedParameter(stage))?;
        let is_patch = matches!(passing, Passing::InputPatch | Passing::OutputPatch);
        let has_vertex_index = point.is_per_vertex() || is_patch || stream.is_some();
        if has_vertex_index && stream.is_none() && types.as_array(global.ty).is_none() {
            return Err(Error::VerticesNotArray);
        }
        let ty: Type = if has_vertex_index { types.member(global.ty, 0) } else { global.ty };
        let stream = stream.unwrap_or(0);
        let leaves =
            builder.add(Parameter { declaration, ty, point, stream, names_existing: in_patch_function && is_patch });
        Ok(Some(Port::Data(DataPort { leaves, point, has_vertex_index, stream })))
    }

    /// The limits that Direct3D sets on a stage as a whole.
    fn check(&self, entry: &Entry) -> Result<(), Error> {
        let attributes = &entry.attributes;
        let limit =
            |what, value: u32, most| if value > most { Err(Error::OverLimit { what, value, most }) } else { Ok(()) };
        let scalars =
            |kind| self.signatures[kind].iter().map(|element| element.rows() * u32::from(element.columns)).sum();
        if let Some([x, y, z]) = attributes.threads.filter(|_| Stages::Group.set().contains(entry.stage)) {
            let is_mesh = matches!(entry.stage, Stage::Mesh | Stage::Amplification);
            limit(
                "the number of threads in a group",
                x.saturating_mul(y).saturating_mul(z),
                if is_mesh { 128 } else { 1024 },
            )?;
            limit("the third number of 'numthreads'", z, if is_mesh { 128 } else { 64 })?;
        }
        match entry.stage {
            Stage::Geometry => {
                limit("the number of streams", self.streams.len() as u32, 4)?;
                limit("the number of instances", attributes.instances.unwrap_or(1), 32)?;
                let vertices = attributes.max_vertex_count.unwrap_or(0);
                limit(
                    "the number of scalars in all output vertices",
                    vertices.saturating_mul(scalars(SignatureKind::Output)),
                    1024,
                )?;
                if self.streams.len() > 1 && self.streams.iter().any(|topology| *topology != Topology::Point) {
                    return Err(Error::StreamsNotPoints);
                }
            }
            Stage::Hull => {
                let points = attributes.output_control_points.unwrap_or(0);
                limit("the number of output control points", points, 32)?;
                limit(
                    "the number of scalars in all output control points",
                    points * scalars(SignatureKind::Output),
                    3968,
                )?;
                let has = |value| self.signatures.has(SignatureKind::Patch, value);
                let needs_inside = attributes.domain != Some(Domain::Isoline);
                if !has(SystemValue::TessFactor) || needs_inside && !has(SystemValue::InsideTessFactor) {
                    return Err(Error::NoTessFactors);
                }
            }
            Stage::Mesh => {
                limit("the number of vertices", self.max_vertices, 256)?;
                limit("the number of primitives", self.max_primitives, 256)?;
                limit("the size of the payload", self.payload_size, MAX_MESH_PAYLOAD_SIZE)?;
                let rows = |kind| self.signatures.component_count(kind, 0).div_ceil(4);
                limit("the number of output registers", rows(SignatureKind::Output) + rows(SignatureKind::Patch), 32)?;
                let bytes = |kind, count: u32| scalars(kind) * 4 * count.next_multiple_of(32);
                let size =
                    bytes(SignatureKind::Output, self.max_vertices) + bytes(SignatureKind::Patch, self.max_primitives);
                limit("the size of the outputs", size, 32768)?;
                limit("the size of the outputs and the payload", size + self.payload_size, 48128)?;
            }
            _ => {}
        }
        limit("the number of input control points", self.input_control_points, 32)
    }
}
