//! The `PSV0` part: what the runtime needs to check a pipeline without reading bitcode.

use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::{SignatureElement, SignatureKind};
use hlslc_lang::{ResourceClass, Stage};

use super::PutWords;
use super::signature::register_type;
use crate::Options;
use crate::program::Program;
use crate::resources::{BoundResource, Kind};
use crate::stage::Properties;
use crate::view_id::{Dependencies, Table};

const ELEMENT_SIZE: u32 = 16;

/// What the part says of a shader's code.
pub struct CodeFacts<'a> {
    pub uses_view_id: bool,
    pub group_shared_size: u32,
    pub dependencies: Option<&'a Dependencies>,
}

/// The strings and the semantic indices that elements refer to.
struct Pools {
    text: Vec<u8>,
    indices: Vec<u32>,
}

pub fn pipeline_state_part(program: &Program, shader: Properties, code: &CodeFacts) -> Vec<u8> {
    let (options, signatures) = (program.options, &shader.interface.signatures);
    let mut pools = Pools { text: vec![0], indices: Vec::new() };
    let elements = SignatureKind::ALL.into_iter().flat_map(|kind| &signatures[kind]);
    let elements: Vec<_> = elements.flat_map(|element| pools.element(element, options)).collect();
    let mut info = stage_words(shader, code).to_vec();
    info.extend(<[u32; 2]>::from(
        shader.wave_lanes().filter(|_| shader.entry.stage == Stage::Compute).unwrap_or((0, u32::MAX)),
    ));
    if options.has_validator(1) {
        info.extend(signature_words(shader, code));
    }
    if options.has_validator(6) {
        let has_threads = matches!(shader.entry.stage, Stage::Compute | Stage::Mesh | Stage::Amplification);
        info.extend(if has_threads { shader.threads() } else { [0; 3] });
    }
    if options.has_validator(8) {
        info.push(pools.add_text(&program.names[shader.entry.name]));
    }
    let mut part = Vec::with_capacity(512);
    part.put(&[info.len() as u32 * 4]);
    part.put(&info);
    part.put(&[program.resources.all.len() as u32]);
    let binding_words = if options.has_validator(6) { 6 } else { 4 };
    if !program.resources.all.is_empty() {
        part.put(&[binding_words as u32 * 4]);
    }
    program.resources.in_pipeline_order().for_each(|resource| part.put(&binding(resource)[..binding_words]));
    if !options.has_validator(1) {
        return part;
    }
    pools.text.pad();
    part.put(&[pools.text.len() as u32]);
    part.extend(pools.text);
    part.put(&[pools.indices.len() as u32]);
    part.put(&pools.indices);
    if !elements.is_empty() {
        part.put(&[ELEMENT_SIZE]);
        part.put(&elements);
    }
    part.put(&code.dependencies.map(dependency_words).unwrap_or_default());
    part
}

/// The union of each stage's own fields.
fn stage_words(shader: Properties, code: &CodeFacts) -> [u32; 4] {
    let (interface, signatures) = (shader.interface, &shader.interface.signatures);
    let has_position = signatures.has(SignatureKind::Output, SystemValue::Position).into();
    match shader.entry.stage {
        Stage::Vertex => [has_position, 0, 0, 0],
        Stage::Hull => [
            interface.input_control_points,
            shader.output_control_points(),
            shader.domain(),
            shader.tessellator_output(),
        ],
        Stage::Domain => [interface.input_control_points, has_position, shader.domain(), 0],
        Stage::Geometry => {
            [shader.input_primitive(), shader.stream_topology(), shader.stream_mask().max(1), has_position]
        }
        Stage::Pixel => [u32::from(shader.writes_depth()) | u32::from(shader.runs_per_sample()) << 8, 0, 0, 0],
        Stage::Mesh => {
            [code.group_shared_size, 0, interface.payload_size, interface.max_vertices | interface.max_primitives << 16]
        }
        Stage::Amplification => [interface.payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

fn signature_words(shader: Properties, code: &CodeFacts) -> [u32; 3] {
    let signatures = &shader.interface.signatures;
    let rows = |kind, stream| signatures.component_count(kind, stream).div_ceil(4) as u8;
    let [low, high] = match shader.entry.stage {
        Stage::Geometry => (shader.entry.attributes.max_vertex_count.unwrap_or(0) as u16).to_le_bytes(),
        Stage::Mesh => [rows(SignatureKind::Patch, 0), shader.mesh_topology() as u8],
        _ => [rows(SignatureKind::Patch, 0), 0],
    };
    let [inputs, outputs, patch] = SignatureKind::ALL.map(|kind| signatures[kind].len() as u8);
    [
        [shader.entry.stage as u8, code.uses_view_id.into(), low, high],
        [inputs, outputs, patch, rows(SignatureKind::Input, 0)],
        [0, 1, 2, 3].map(|stream| rows(SignatureKind::Output, stream)),
    ]
    .map(u32::from_le_bytes)
}

/// The part's own numbering of resources.
enum BindingType {
    Sampler = 1,
    ConstantBuffer,
    TypedView,
    RawView,
    StructuredView,
    TypedUav,
    RawUav,
    StructuredUav,
    UavWithCounter,
}

fn binding(resource: &BoundResource) -> [u32; 6] {
    use BindingType::*;
    let properties = resource.properties;
    let ty = match (properties.class(), properties.kind) {
        (ResourceClass::Sampler, _) => Sampler,
        (ResourceClass::Cbv, _) => ConstantBuffer,
        (ResourceClass::Srv, Kind::RawBuffer | Kind::AccelerationStructure) => RawView,
        (ResourceClass::Srv, Kind::StructuredBuffer) => StructuredView,
        (ResourceClass::Srv, _) => TypedView,
        (_, Kind::RawBuffer) => RawUav,
        (_, Kind::StructuredBuffer) if properties.has_counter => UavWithCounter,
        (_, Kind::StructuredBuffer) => StructuredUav,
        _ => TypedUav,
    };
    let [space, first] = resource.place();
    [
        ty as u32,
        space,
        first,
        resource.binding.last_register(),
        properties.kind as u32,
        resource.usage.has_64bit_atomics.into(),
    ]
}

impl Pools {
    fn add_text(&mut self, text: &str) -> u32 {
        let offset = self.text.len() as u32;
        self.text.extend(text.bytes().chain([0]));
        offset
    }

    fn element(&mut self, element: &SignatureElement, options: &Options) -> [u32; 4] {
        const HAS_REGISTERS: u8 = 0x40;
        let name = if element.system_value == SystemValue::None { self.add_text(&element.name) } else { 0 };
        let indices =
            self.indices.windows(element.indices.len()).position(|known| *known == *element.indices).unwrap_or_else(
                || {
                    self.indices.extend(&element.indices);
                    self.indices.len() - element.indices.len()
                },
            );
        let (row, placement) = element.start.map_or((0, 0), |(row, column)| (row, HAS_REGISTERS | column << 4));
        let shape = [element.rows() as u8, row, element.columns | placement, element.system_value as u8];
        let format = [
            register_type(element, options),
            element.interpolation as u8,
            element.dynamically_indexed | element.stream << 4,
            0,
        ];
        [name, indices as u32, u32::from_le_bytes(shape), u32::from_le_bytes(format)]
    }
}

/// All masks of the view id, and then all tables, each padded to whole rows of inputs.
fn dependency_words(dependencies: &Dependencies) -> Vec<u32> {
    let tables = || dependencies.streams.iter().chain(&dependencies.patch);
    let mut words = Vec::new();
    tables().for_each(|table| table.on_view_id.into_iter().for_each(|mask| table.write_mask(mask, &mut words)));
    for table @ Table { on_input, .. } in tables() {
        for input in 0..on_input.len().next_multiple_of(4) {
            table.write_mask(on_input.get(input).copied().unwrap_or(0), &mut words);
        }
    }
    words
}
