//! The entry points in `dx.entryPoints`, and a library's functions in `RDAT`.

use hlslc_interface::reflection::{ComponentType, Direct3DState, EntryPoint, StageVariable};
use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::Interpolation;
use hlslc_lang::Stage;

use super::Node;
use crate::container::{FunctionRecord, function_records};
use crate::flags::ShaderFlags;
use crate::llvm::Module;
use crate::metadata::{ElementTag, EntryTag};

/// Direct3D's reflection puts this in the place of a feature that shader model 6 never needs.
const REQUIRES_EARLY_DEPTH_STENCIL: u64 = 2;

pub(super) fn flags(record: Node) -> u64 {
    record.at(4).tagged(EntryTag::Flags).wide_number().unwrap_or(0)
}

/// A library's functions are sorted by name.
pub(super) fn read(
    module: &Module,
    profile_prefix: &str,
    runtime_data: Option<&[u8]>,
    resource_count: usize,
) -> Option<Vec<EntryPoint>> {
    let records = Node::named(module, "dx.entryPoints").filter(|record| !record.at(0).is_null());
    let mut entries: Vec<_> =
        records.map(|record| entry(module, record, profile_prefix, resource_count)).collect::<Option<_>>()?;
    for FunctionRecord { name, features, resources } in runtime_data.map_or(Some(Vec::new()), function_records)? {
        let index = entries.iter().position(|entry| entry.name == name).unwrap_or_else(|| {
            entries.push(EntryPoint { name, stage: Stage::Library.name(), ..EntryPoint::default() });
            entries.len() - 1
        });
        entries[index].direct3d.get_or_insert_default().required_features |=
            features & !ShaderFlags::USES_DERIVATIVES.features();
        entries[index].resources = resources.into_iter().filter(|position| *position < resource_count).collect();
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Some(entries)
}

fn entry(module: &Module, record: Node, profile_prefix: &str, resource_count: usize) -> Option<EntryPoint> {
    let (signatures, properties) = (record.at(2), record.at(4));
    let stage = match properties.tagged(EntryTag::Kind).number() {
        Some(kind) => Stage::from_number(kind)?,
        None => Stage::from_prefix(profile_prefix)?,
    };
    let signature =
        |index| signatures.at(index).operands().map(|element| variable(module, element)).collect::<Option<_>>();
    let threads = [
        properties.tagged(EntryTag::Threads),
        properties.tagged(EntryTag::Mesh).at(0),
        properties.tagged(EntryTag::Amplification).at(0),
    ];
    let flags = ShaderFlags::from_bits_retain(flags(record));
    let early = if flags.contains(ShaderFlags::EARLY_DEPTH_STENCIL) { REQUIRES_EARLY_DEPTH_STENCIL } else { 0 };
    let [input_primitive, max_vertices, _, output_topology, instances] =
        properties.tagged(EntryTag::Geometry).numbers();
    let [_, hull_inputs, output_control_points, hull_domain, partitioning, tessellator_output] =
        properties.tagged(EntryTag::Hull).numbers();
    let [domain, domain_inputs] = properties.tagged(EntryTag::Domain).numbers();
    Some(EntryPoint {
        name: record.at(1).text()?.into(),
        stage: stage.name(),
        threads: threads.into_iter().find(|node| !node.is_null()).map(Node::numbers),
        inputs: signature(0)?,
        outputs: signature(1)?,
        patch: signature(2)?,
        resources: (0..resource_count).collect(),
        direct3d: Some(Direct3DState {
            required_features: flags.features() | early,
            input_primitive,
            output_topology,
            max_vertices,
            instances,
            input_control_points: hull_inputs | domain_inputs,
            output_control_points,
            domain: hull_domain | domain,
            partitioning,
            tessellator_output,
        }),
    })
}

fn variable(module: &Module, element: Node) -> Option<StageVariable> {
    let [_, _, component, system_value, _, interpolation, _, components, row, column] = element.numbers();
    let extra = |tag| element.at(10).tagged(tag).number().unwrap_or(0) as u8;
    let (component, location) = (ComponentType::from_number(component)?, Some(row).filter(|row| *row < 256));
    Some(StageVariable {
        semantic: element.at(1).text()?.into(),
        indices: element.at(4).operands().map(Node::number).collect::<Option<_>>()?,
        system_value: SystemValue::ALL
            .get(system_value as usize)
            .filter(|_| system_value != 0)
            .map(|value| value.name().into()),
        location,
        first_component: location.map_or(0, |_| column as u8 & 3),
        components: components as u8,
        component,
        is_min_precision: !module.native_16bit && component.scalar(true).is_min_precision(),
        interpolation: *Interpolation::ALL.get(interpolation as usize)?,
        stream: extra(ElementTag::Stream),
        used: extra(ElementTag::Used),
        dynamically_indexed: extra(ElementTag::DynamicallyIndexed),
    })
}
