//! What each entry point takes and gives: its signatures, and the sizes and counts that a pipeline reads.

mod limits;
pub mod node;
mod properties;

use hlslc_interface::semantic::{Passing, SignaturePoint, SystemValue};
use hlslc_interface::signature::{Leaf, Parameter, SignatureBuilder, SignatureOptions, Signatures};
use hlslc_ir::{Global, GlobalId, Module, Space};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{Object, Qualifiers, Stage, Topology, Type, TypeKind};
use hlslc_source::{Diagnostics, Location, Names};
use rustc_hash::FxHashMap;

use crate::Options;
use crate::messages::Error;
pub use limits::{MAX_MESH_PAYLOAD_SIZE, limit};
pub use properties::Properties;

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
    /// The inputs that have operations of their own, each with the place of its parameter.
    pub system_values: Vec<(SystemValue, Location)>,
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
    /// The position of its entry point.
    pub entry: usize,
    pub leaves: Vec<Leaf>,
    pub point: SignaturePoint,
    /// Whether the first index chooses a vertex or a primitive, or is that of a stream's next vertex.
    pub has_vertex_index: bool,
    pub stream: u8,
}

pub type Ports = FxHashMap<GlobalId, Port>;

pub fn describe_entry(
    module: &Module,
    index: usize,
    names: &Names,
    options: &Options,
    ports: &mut Ports,
    diagnostics: &mut Diagnostics,
) -> EntryInterface {
    let (entry, mut this) = (&module.entries[index], EntryInterface::default());
    let mut errors = Vec::new();
    let Options { packing, legacy_semantics, profile, .. } = *options;
    let signature_options = SignatureOptions { model: profile.model, packing, legacy_semantics };
    let location = module.functions[entry.main.source].declaration.location;
    let mut builder = SignatureBuilder::new(&module.types, names, signature_options, location, diagnostics);
    for (function, in_patch_function) in entry.functions().zip([false, true]) {
        for &id in &function.variables {
            let global = &module.globals[id];
            match this.add_variable(module, index, global, in_patch_function, &mut builder) {
                Ok(port) => ports.extend(port.map(|port| (id, port))),
                Err(error) => errors.push((global.declaration.location, error)),
            }
        }
    }
    if entry.stage == Stage::Hull {
        this.input_control_points = this.input_control_points.max(1);
    }
    this.signatures = builder.finish(entry.attributes.domain);
    if !diagnostics.has_errors() {
        node::check(entry, &mut this, location, &mut errors);
        errors.extend(limits::check(Properties { entry, interface: &this }).err().map(|error| (location, error)));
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
        entry: usize,
        global: &'a Global,
        in_patch_function: bool,
        builder: &mut SignatureBuilder<'a>,
    ) -> Result<Option<Port>, Error> {
        let (types, declaration, stage) = (&module.types, &global.declaration, module.entries[entry].stage);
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
        let intrinsics =
            leaves.iter().filter_map(|leaf| if let Leaf::Intrinsic(value) = leaf { Some(*value) } else { None });
        self.system_values.extend(intrinsics.map(|value| (value, declaration.location)));
        Ok(Some(Port::Data(DataPort { entry, leaves, point, has_vertex_index, stream })))
    }
}
