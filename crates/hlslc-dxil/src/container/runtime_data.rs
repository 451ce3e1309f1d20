//! The `RDAT` part: a library's resources, functions, subobjects and nodes, as tables.
//!
//! The validator compares it byte by byte with its own, so strings and arrays are added in the order that it uses.

use hlslc_lang::{NodeLaunch, ResourceClass, Stage, SubobjectKind};
use hlslc_source::Name;
use rustc_hash::FxHashMap;

use super::{PutWords, word};
use crate::emit::Requirements;
use crate::mangle::demangled;
use crate::program::{Program, Routine, RoutineRole};
use crate::resources::BoundResource;
use crate::stage::Properties;
use crate::stage::node::NodePort;

const VERSION: u32 = 0x10;
const NULL: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Section {
    Strings = 1,
    Arrays,
    Resources,
    Functions,
    Bytes,
    Subobjects,
    NodeIds,
    PortAttributes,
    NodeAttributes,
    Ports,
    Nodes,
}

/// The order of the sections in the part.
const SECTIONS: [Section; 11] = {
    use Section::*;
    [Strings, Resources, Functions, Arrays, Bytes, Subobjects, NodeIds, NodeAttributes, PortAttributes, Ports, Nodes]
};

enum NodeAttribute {
    Id = 1,
    Threads,
    SharesInputOf,
    DispatchGrid,
    MaxRecursionDepth,
    LocalRootArgumentsIndex,
    MaxDispatchGrid,
}

enum PortAttribute {
    Id = 1,
    MaxRecords,
    SharesMaxRecords,
    RecordSize,
    DispatchGrid,
    ArraySize,
    Sparse,
    RecordAlignment,
}

/// `D3D12_STATE_SUBOBJECT_TYPE`.
enum SubobjectType {
    StateObjectConfig = 0,
    GlobalRootSignature = 1,
    LocalRootSignature = 2,
    ExportsAssociation = 8,
    ShaderConfig = 9,
    PipelineConfig = 10,
    HitGroup = 11,
    PipelineConfig1 = 12,
}

struct Writer<'a> {
    program: &'a Program<'a>,
    /// The bytes of each section, and the number of its entries.
    sections: FxHashMap<Section, (Vec<u8>, u32)>,
    /// The offset or the row of each entry. Equal entries share one.
    known: FxHashMap<(Section, Vec<u8>), u32>,
}

/// `subobject_bytes` has the root signature of each subobject that is one.
pub fn runtime_data_part(
    program: &Program,
    requirements: &[Requirements],
    subobject_bytes: &[Option<Vec<u8>>],
) -> Vec<u8> {
    let mut writer = Writer { program, sections: FxHashMap::default(), known: FxHashMap::default() };
    writer.string("");
    program.resources.in_pipeline_order().for_each(|resource| writer.resource(resource));
    for import in program.routines.iter().filter(|routine| routine.role == RoutineRole::Import) {
        writer.string(&import.symbol);
    }
    for (routine, needs) in
        program.routines.iter().zip(requirements).filter(|(routine, _)| routine.role != RoutineRole::Import)
    {
        writer.function(routine, needs);
    }
    for (subobject, bytes) in program.module.subobjects.iter().zip(subobject_bytes) {
        writer.subobject(subobject.name, &subobject.kind, bytes.as_deref().unwrap_or_default());
    }
    writer.finish()
}

impl Writer<'_> {
    fn add(&mut self, section: Section, entry: Vec<u8>) -> u32 {
        *self.known.entry((section, entry)).or_insert_with_key(|(_, entry)| {
            let (bytes, count) = self.sections.entry(section).or_default();
            let position = match section {
                Section::Strings | Section::Bytes => bytes.len() as u32,
                Section::Arrays => bytes.len() as u32 / 4,
                _ => *count,
            };
            bytes.extend_from_slice(entry);
            *count += 1;
            position
        })
    }

    fn string(&mut self, text: &str) -> u32 {
        self.add(Section::Strings, text.bytes().chain([0]).collect())
    }

    fn row(&mut self, section: Section, words: &[u32]) -> u32 {
        let mut bytes = Vec::new();
        bytes.put(words);
        self.add(section, bytes)
    }

    fn array(&mut self, words: &[u32]) -> u32 {
        self.row(Section::Arrays, &[&[words.len() as u32], words].concat())
    }

    fn array_or_null(&mut self, words: &[u32]) -> u32 {
        if words.is_empty() { NULL } else { self.array(words) }
    }

    fn resource(&mut self, resource: &BoundResource) {
        let (properties, [space, first]) = (resource.properties, resource.place());
        let flags = [
            properties.is_globally_coherent,
            properties.has_counter,
            properties.is_rasterizer_ordered(),
            false,
            resource.usage.has_64bit_atomics,
        ];
        let flags = (0..).zip(flags).fold(0, |word, (bit, is_set)| word | u32::from(is_set) << bit);
        // The validator adds the count to a first register that has all bits set.
        let last = resource.binding.count.map_or(u32::MAX, |count| first.wrapping_add(count).wrapping_sub(1));
        let (class, name) = (properties.class(), self.string(&resource.binding.name));
        let flags = if class == ResourceClass::Uav { flags } else { 0 };
        self.row(
            Section::Resources,
            &[class as u32, properties.kind as u32, resource.id, space, first, last, name, flags],
        );
    }

    fn function(&mut self, routine: &Routine, needs: &Requirements) {
        let program = self.program;
        let names = [self.string(&routine.symbol), self.string(demangled(&routine.symbol))];
        let used = (0..)
            .zip(program.resources.in_pipeline_order())
            .filter(|(_, resource)| needs.resources.contains(&resource.source));
        let resources = self.array_or_null(&used.map(|(row, _)| row).collect::<Vec<_>>());
        let imports = (0..)
            .zip(&program.routines)
            .filter(|(index, callee)| callee.role == RoutineRole::Import && needs.callees.contains(index));
        let imports: Vec<_> = imports.map(|(_, callee)| self.string(&callee.symbol)).collect();
        let imports = self.array_or_null(&imports);
        let shader = if let RoutineRole::Entry(index) = routine.role { Some(program.entry(index)) } else { None };
        let stage = shader.map_or(Stage::Library, |shader| shader.entry.stage);
        let sizes = shader
            .filter(|_| stage.is_ray_tracing())
            .map_or([0; 2], |shader| [shader.interface.payload_size, shader.interface.attribute_size]);
        let last_stage = match program.options.validator.0 {
            ..5 => Stage::Callable,
            5..8 => Stage::Amplification,
            _ => Stage::Node,
        };
        let (features, stages) = (needs.flags.features(), u32::from(needs.stages) & ((2 << last_stage as u32) - 1));
        let target = (stage as u32) << 16 | 6 << 4 | u32::from(needs.least_model);
        let mut words = vec![names[0], names[1], resources, imports, stage as u32, sizes[0], sizes[1]];
        words.extend([features as u32, (features >> 32) as u32, stages, target]);
        if program.options.has_validator(8) {
            let node = shader.filter(|_| stage == Stage::Node);
            let (least, most) = shader.and_then(Properties::wave_lanes).unwrap_or_default();
            let is_program_entry = node.is_some_and(|node| node.entry.attributes.node.is_program_entry);
            words.push(least | most << 8 | u32::from(is_program_entry) << 16);
            words.push(node.map_or(NULL, |node| self.node(node, needs.group_shared_size)));
        }
        self.row(Section::Functions, &words);
    }

    fn node_id(&mut self, (name, index): (Name, u32)) -> u32 {
        let name = self.string(&self.program.names[name]);
        self.row(Section::NodeIds, &[name, index])
    }

    fn node(&mut self, shader: Properties, group_shared_size: u32) -> u32 {
        use NodeAttribute::*;
        let node = shader.entry.attributes.node;
        let attributes = [
            (Id, Some(self.node_id(shader.node_id()))),
            (Threads, Some(self.array(&shader.threads()))),
            (LocalRootArgumentsIndex, node.local_root_arguments_index.filter(|index| *index as i32 >= 0)),
            (SharesInputOf, node.shares_input_of.map(|id| self.node_id(id))),
            (DispatchGrid, node.dispatch_grid.map(|grid| self.array(&grid))),
            (MaxRecursionDepth, node.max_recursion_depth.filter(|depth| *depth > 0)),
            (MaxDispatchGrid, node.max_dispatch_grid.map(|grid| self.array(&grid))),
        ];
        let attributes = self.attributes(Section::NodeAttributes, attributes.map(|(kind, value)| (kind as u32, value)));
        let [inputs, outputs] = [&shader.interface.node_inputs, &shader.interface.node_outputs].map(|ports| {
            let rows: Vec<_> = ports.iter().map(|port| self.port(port)).collect();
            self.array(&rows)
        });
        let launch = node.launch.unwrap_or(NodeLaunch::Broadcasting) as u32 + 1;
        self.row(Section::Nodes, &[launch, group_shared_size, attributes, outputs, inputs])
    }

    /// Adds a row for each attribute that has a value, and gives the array of the rows.
    fn attributes(&mut self, section: Section, attributes: impl IntoIterator<Item = (u32, Option<u32>)>) -> u32 {
        let rows: Vec<_> =
            attributes.into_iter().filter_map(|(kind, value)| Some(self.row(section, &[kind, value?]))).collect();
        self.array(&rows)
    }

    fn port(&mut self, port: &NodePort) -> u32 {
        use PortAttribute::*;
        let (is_output, has_record) = (!port.record.is_input(), port.record.size > 0);
        let attributes = [
            (Id, is_output.then(|| self.node_id(port.id))),
            (ArraySize, is_output.then_some(port.array_size)),
            (MaxRecords, (port.max_records > 0).then_some(port.max_records)),
            (SharesMaxRecords, port.shares_max_records_with.filter(|_| port.max_records == 0)),
            (Sparse, (is_output && port.is_sparse).then_some(1)),
            (RecordSize, has_record.then_some(port.record.size)),
            (
                DispatchGrid,
                port.dispatch_grid.map(|grid| grid.offset | (grid.count | (grid.component as u32) << 2) << 16),
            ),
            (RecordAlignment, has_record.then_some(port.record.alignment)),
        ];
        let attributes = self.attributes(Section::PortAttributes, attributes.map(|(kind, value)| (kind as u32, value)));
        self.row(Section::Ports, &[port.record.flags.bits(), attributes])
    }

    fn subobject(&mut self, name: Name, kind: &SubobjectKind, root_signature: &[u8]) {
        use SubobjectType::*;
        let name = self.string(&self.program.names[name]);
        let (ty, [a, b, c, d]) = match kind {
            SubobjectKind::StateObjectConfig { flags } => (StateObjectConfig, [*flags, 0, 0, 0]),
            SubobjectKind::GlobalRootSignature(_) | SubobjectKind::LocalRootSignature(_) => {
                let ty = if matches!(kind, SubobjectKind::LocalRootSignature(_)) {
                    LocalRootSignature
                } else {
                    GlobalRootSignature
                };
                (ty, [self.add(Section::Bytes, root_signature.to_vec()), root_signature.len() as u32, 0, 0])
            }
            SubobjectKind::ExportsAssociation { subobject, exports } => {
                let subobject = self.string(subobject);
                let exports: Vec<_> =
                    exports.split(';').filter(|name| !name.is_empty()).map(|name| self.string(name)).collect();
                (ExportsAssociation, [subobject, self.array(&exports), 0, 0])
            }
            SubobjectKind::ShaderConfig { max_payload_size, max_attribute_size } => {
                (ShaderConfig, [*max_payload_size, *max_attribute_size, 0, 0])
            }
            SubobjectKind::PipelineConfig { max_recursion_depth, flags } => (
                if flags.is_some() { PipelineConfig1 } else { PipelineConfig },
                [*max_recursion_depth, flags.unwrap_or(0), 0, 0],
            ),
            SubobjectKind::HitGroup { any_hit, closest_hit, intersection } => {
                let [any, closest, intersect] =
                    [any_hit, closest_hit, intersection.as_deref().unwrap_or_default()].map(|name| self.string(name));
                (HitGroup, [intersection.is_some().into(), any, closest, intersect])
            }
        };
        self.row(Section::Subobjects, &[ty as u32, name, a, b, c, d]);
    }

    fn finish(mut self) -> Vec<u8> {
        let (mut offsets, mut body) = (Vec::new(), Vec::new());
        let header_size = 8 + 4 * self.sections.len() as u32;
        for section in SECTIONS {
            let Some((mut bytes, count)) = self.sections.remove(&section) else { continue };
            offsets.push(header_size + body.len() as u32);
            bytes.pad();
            let size = bytes.len() as u32;
            match section {
                Section::Strings | Section::Arrays | Section::Bytes => body.put(&[section as u32, size]),
                _ => body.put(&[section as u32, size + 8, count, size / count]),
            }
            body.extend(bytes);
        }
        let mut part = Vec::new();
        part.put(&[VERSION, offsets.len() as u32]);
        part.put(&offsets);
        part.extend(body);
        part
    }
}

/// What reflection needs of a row of the table of functions.
pub struct FunctionRecord {
    pub name: String,
    pub features: u64,
    /// Rows of the table of resources.
    pub resources: Vec<usize>,
}

/// Gives nothing if the part is damaged.
pub fn function_records(part: &[u8]) -> Option<Vec<FunctionRecord>> {
    let section = |wanted: Section| {
        let sections = (0..word(part, 1)? as usize).map_while(|index| part.get(word(part, 2 + index)? as usize..));
        sections.filter(|section| word(section, 0) == Some(wanted as u32)).find_map(|section| section.get(8..))
    };
    let Some(table) = section(Section::Functions) else { return Some(Vec::new()) };
    let (count, stride) = (word(table, 0)? as usize, word(table, 1).filter(|stride| *stride > 0)? as usize);
    let (strings, arrays) = (section(Section::Strings)?, section(Section::Arrays).unwrap_or_default());
    let record = |row: &[u8]| {
        let name = strings.get(word(row, 0)? as usize..)?.split(|byte| *byte == 0).next()?;
        let array = word(row, 2)? as usize;
        let resources =
            (1..=word(arrays, array).unwrap_or(0) as usize).map(|index| Some(word(arrays, array + index)? as usize));
        Some(FunctionRecord {
            name: String::from_utf8_lossy(name).into_owned(),
            features: u64::from(word(row, 7)?) | u64::from(word(row, 8)?) << 32,
            resources: resources.collect::<Option<_>>()?,
        })
    };
    table.get(8..)?.chunks(stride).take(count).map(record).collect()
}
