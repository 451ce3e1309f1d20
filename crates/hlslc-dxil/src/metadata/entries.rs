//! `dx.entryPoints`: each entry point's signatures and properties.

use hlslc_interface::reflection::ComponentType;
use hlslc_interface::signature::{SignatureElement, SignatureKind, Signatures};
use hlslc_lang::{NodeLaunch, Stage};
use hlslc_source::{Name, Names};
use smallvec::SmallVec;

use super::{Summary, Tagged, tags};
use crate::flags::ShaderFlags;
use crate::llvm::{self, MetadataId, TypeId};
use crate::program::RoutineRole;
use crate::stage::Properties;
use crate::stage::node::NodePort;
use crate::symbols::Symbols;

tags!(EntryTag {
    Flags = 0, Geometry = 1, Domain = 2, Hull = 3, Threads = 4, AutoBindingSpace = 5, PayloadSize = 6,
    AttributeSize = 7, Kind = 8, Mesh = 9, Amplification = 10, WaveSize = 11, LaunchType = 13,
    IsProgramEntry = 14, NodeId = 15, LocalRootArgumentsIndex = 16, SharesInputOf = 17, DispatchGrid = 18,
    MaxRecursionDepth = 19, NodeInputs = 20, NodeOutputs = 21, MaxDispatchGrid = 22, WaveSizeRange = 23,
});
tags!(ElementTag { Stream = 0, DynamicallyIndexed = 2, Used = 3 });
tags!(PortTag { Id = 0, Flags = 1, Record = 2, MaxRecords = 3, SharesMaxRecords = 4, ArraySize = 5, Sparse = 6 });
tags!(RecordTag { Size = 0, DispatchGrid = 1, Alignment = 2 });

const DEFAULT_MAX_TESS_FACTOR: f32 = 64.0;

pub(super) fn write(symbols: &mut Symbols, summary: &Summary, resources: MetadataId) {
    let program = symbols.program;
    let mut records = Vec::new();
    if program.options.is_library() {
        let module = &mut symbols.llvm;
        let mut properties = Tagged::default();
        add_flags(module, &mut properties, summary.flags);
        if let Some(space) = program.options.auto_binding_space {
            properties.add_numbers(module, EntryTag::AutoBindingSpace, &[space]);
        }
        let record = [MetadataId::NULL, module.md_string(""), MetadataId::NULL, resources, properties.finish(module)];
        records.push(module.md_node(&record));
    }
    let mut routines: Vec<_> = program.routines.iter().zip(symbols.routines.clone()).collect();
    routines.sort_by_key(|(routine, _)| &routine.symbol);
    for (routine, function) in routines {
        let RoutineRole::Entry(index) = routine.role else { continue };
        let signatures = signatures(symbols, &program.interfaces[index].signatures);
        let properties = properties(symbols, summary, index);
        let (module, resources) =
            (&mut symbols.llvm, if program.options.is_library() { MetadataId::NULL } else { resources });
        let record = [module.md_value(function), module.md_string(&routine.symbol), signatures, resources, properties];
        records.push(module.md_node(&record));
    }
    symbols.llvm.name_metadata("dx.entryPoints", &records);
}

fn add_flags(module: &mut llvm::Module, properties: &mut Tagged, flags: ShaderFlags) {
    if !flags.is_empty() {
        let value = module.md_scalar(TypeId::I64, flags.bits());
        properties.add(module, EntryTag::Flags, value);
    }
}

fn signatures(symbols: &mut Symbols, signatures: &Signatures) -> MetadataId {
    if signatures.is_empty() {
        return MetadataId::NULL;
    }
    let (has_usage, module) = (symbols.program.options.has_validator(5), &mut symbols.llvm);
    let lists = SignatureKind::ALL.map(|kind| {
        let elements = (0..).zip(&signatures[kind]).map(|(id, each)| element(module, id, each, has_usage));
        let elements: SmallVec<[_; 16]> = elements.collect();
        module.md_list(&elements)
    });
    module.md_node(&lists)
}

fn element(module: &mut llvm::Module, id: u32, element: &SignatureElement, has_usage: bool) -> MetadataId {
    let mut extras = Tagged::default();
    for (tag, number) in [
        (ElementTag::Stream, element.stream),
        (ElementTag::DynamicallyIndexed, element.dynamically_indexed),
        (ElementTag::Used, if has_usage { element.used } else { 0 }),
    ] {
        if number != 0 {
            extras.add_number(module, tag, number.into());
        }
    }
    let fields = [
        module.md_i32(id),
        module.md_string(&element.name),
        module.md_i8(ComponentType::new(element.scalar, element.normalization) as u8),
        module.md_i8(element.system_value as u8),
        module.md_i32_node(&element.indices),
        module.md_i8(element.interpolation as u8),
        module.md_i32(element.rows()),
        module.md_i8(element.columns),
        module.md_i32(element.start.map_or(u32::MAX, |(row, _)| row.into())),
        module.md_i8(element.start.map_or(u8::MAX, |(_, column)| column)),
        extras.finish(module),
    ];
    module.md_node(&fields)
}

fn properties(symbols: &mut Symbols, summary: &Summary, index: usize) -> MetadataId {
    let program = symbols.program;
    let (shader, options) = (program.entry(index), program.options);
    let patch_function = symbols.routines[program.patch_routine(index)];
    let (module, attributes) = (&mut symbols.llvm, &shader.entry.attributes);
    let mut list = Tagged::default();
    let mut flags = if options.is_library() { ShaderFlags::empty() } else { summary.flags };
    flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, attributes.early_depth_stencil && shader.entry.stage == Stage::Pixel);
    add_flags(module, &mut list, flags);
    if options.is_library() {
        list.add_number(module, EntryTag::Kind, shader.entry.stage as u32);
    }
    if shader.entry.stage == Stage::Node {
        add_node_state(module, &mut list, shader, program.names);
    }
    add_stage_state(module, &mut list, shader, patch_function);
    match attributes.wave_size.filter(|_| matches!(shader.entry.stage, Stage::Compute | Stage::Node)) {
        Some(size) if options.has_model(8) => {
            list.add_numbers(module, EntryTag::WaveSizeRange, &[size.min, size.max, size.preferred])
        }
        Some(size) => list.add_numbers(module, EntryTag::WaveSize, &[size.min]),
        None => {}
    }
    if options.is_library() {
        list.add_numbers(module, EntryTag::AutoBindingSpace, &[0]);
    }
    list.finish(module)
}

fn add_stage_state(module: &mut llvm::Module, list: &mut Tagged, shader: Properties, patch_function: llvm::Value) {
    let (attributes, interface) = (&shader.entry.attributes, shader.interface);
    let mut add_record =
        |module: &mut llvm::Module, tag, first: MetadataId, numbers: &[u32], last: Option<MetadataId>| {
            let fields: SmallVec<[_; 8]> =
                [first].into_iter().chain(numbers.iter().map(|number| module.md_i32(*number))).chain(last).collect();
            let node = module.md_node(&fields);
            list.add(module, tag, node);
        };
    match shader.entry.stage {
        Stage::Hull => {
            let factor = attributes.max_tessellation_factor.unwrap_or(DEFAULT_MAX_TESS_FACTOR);
            let (function, factor) =
                (module.md_value(patch_function), module.md_scalar(TypeId::F32, factor.to_bits().into()));
            let numbers = [
                interface.input_control_points,
                shader.output_control_points(),
                shader.domain(),
                shader.partitioning(),
                shader.tessellator_output(),
            ];
            add_record(module, EntryTag::Hull, function, &numbers, Some(factor));
        }
        Stage::Mesh => {
            let numbers =
                [interface.max_vertices, interface.max_primitives, shader.mesh_topology(), interface.payload_size];
            let threads = module.md_i32_node(&shader.threads());
            add_record(module, EntryTag::Mesh, threads, &numbers, None);
        }
        Stage::Amplification => {
            let threads = module.md_i32_node(&shader.threads());
            add_record(module, EntryTag::Amplification, threads, &[interface.payload_size], None);
        }
        Stage::Compute | Stage::Node => list.add_numbers(module, EntryTag::Threads, &shader.threads()),
        Stage::Geometry => {
            let (vertices, instances) = (attributes.max_vertex_count.unwrap_or(0), attributes.instances.unwrap_or(1));
            let numbers =
                [shader.input_primitive(), vertices, shader.stream_mask(), shader.stream_topology(), instances];
            list.add_numbers(module, EntryTag::Geometry, &numbers);
        }
        Stage::Domain => list.add_numbers(module, EntryTag::Domain, &[shader.domain(), interface.input_control_points]),
        Stage::AnyHit | Stage::ClosestHit => {
            list.add_number(module, EntryTag::PayloadSize, interface.payload_size);
            list.add_number(module, EntryTag::AttributeSize, interface.attribute_size);
        }
        Stage::Miss | Stage::Callable => list.add_number(module, EntryTag::PayloadSize, interface.payload_size),
        _ => {}
    }
}

fn add_node_id(
    module: &mut llvm::Module,
    list: &mut Tagged,
    tag: impl super::Tag,
    (name, index): (Name, u32),
    names: &Names,
) {
    let fields = [module.md_string(&names[name]), module.md_i32(index)];
    let node = module.md_node(&fields);
    list.add(module, tag, node);
}

fn add_node_state(module: &mut llvm::Module, list: &mut Tagged, shader: Properties, names: &Names) {
    let node = shader.entry.attributes.node;
    list.add_number(module, EntryTag::LaunchType, node.launch.unwrap_or(NodeLaunch::Broadcasting) as u32 + 1);
    if node.is_program_entry {
        list.add_true(module, EntryTag::IsProgramEntry);
    }
    add_node_id(module, list, EntryTag::NodeId, shader.node_id(), names);
    list.add_number(module, EntryTag::LocalRootArgumentsIndex, node.local_root_arguments_index.unwrap_or(u32::MAX));
    if let Some(id) = node.shares_input_of {
        add_node_id(module, list, EntryTag::SharesInputOf, id, names);
    }
    for (tag, grid) in
        [(EntryTag::DispatchGrid, node.dispatch_grid), (EntryTag::MaxDispatchGrid, node.max_dispatch_grid)]
    {
        if let Some(grid) = grid {
            list.add_numbers(module, tag, &grid);
        }
    }
    if let Some(depth) = node.max_recursion_depth.filter(|depth| *depth > 0) {
        list.add_number(module, EntryTag::MaxRecursionDepth, depth);
    }
    for (tag, ports) in
        [(EntryTag::NodeInputs, &shader.interface.node_inputs), (EntryTag::NodeOutputs, &shader.interface.node_outputs)]
    {
        let nodes: Vec<_> = ports.iter().map(|port| node_port(module, port, names)).collect();
        if !nodes.is_empty() {
            let node = module.md_node(&nodes);
            list.add(module, tag, node);
        }
    }
}

fn node_port(module: &mut llvm::Module, port: &NodePort, names: &Names) -> MetadataId {
    let mut list = Tagged::default();
    list.add_number(module, PortTag::Flags, port.record.flags.bits());
    if port.record.size > 0 {
        let mut record = Tagged::default();
        record.add_number(module, RecordTag::Size, port.record.size);
        if let Some(grid) = port.dispatch_grid {
            record.add_numbers(module, RecordTag::DispatchGrid, &[grid.offset, grid.component as u32, grid.count]);
        }
        record.add_number(module, RecordTag::Alignment, port.record.alignment);
        let record = record.finish(module);
        list.add(module, PortTag::Record, record);
    }
    if port.max_records > 0 || !port.record.is_input() {
        list.add_number(module, PortTag::MaxRecords, port.max_records);
    }
    if !port.record.is_input() {
        if port.array_size > 0 {
            list.add_number(module, PortTag::ArraySize, port.array_size);
        }
        if let Some(other) = port.shares_max_records_with {
            list.add_number(module, PortTag::SharesMaxRecords, other);
        }
        if port.is_sparse {
            list.add_true(module, PortTag::Sparse);
        }
        add_node_id(module, &mut list, PortTag::Id, port.id, names);
    }
    list.finish(module)
}
