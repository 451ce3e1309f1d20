//! `dx.resources`: a list of records for each class.

use hlslc_interface::reflection::ComponentType;
use hlslc_lang::{ResourceClass, ResourceKind};
use smallvec::SmallVec;

use super::{Tagged, tags};
use crate::llvm::MetadataId;
use crate::resources::{BoundResource, Kind};
use crate::symbols::Symbols;

tags!(ViewTag { ElementType = 0, Stride = 1, FeedbackKind = 2, Atomic64 = 3 });

/// Gives the node that entry points refer to.
pub(super) fn write(symbols: &mut Symbols, has_names: bool) -> MetadataId {
    let resources = &symbols.program.resources;
    if resources.all.is_empty() {
        return MetadataId::NULL;
    }
    let lists = [ResourceClass::Srv, ResourceClass::Uav, ResourceClass::Cbv, ResourceClass::Sampler].map(|class| {
        let records: SmallVec<[_; 16]> =
            resources.of_class(class).map(|resource| record(symbols, resource, has_names)).collect();
        symbols.llvm.md_list(&records)
    });
    let node = symbols.llvm.md_node(&lists);
    symbols.llvm.name_metadata("dx.resources", &[node]);
    node
}

fn record(symbols: &mut Symbols, resource: &BoundResource, has_name: bool) -> MetadataId {
    let symbol = symbols.resource_symbol(resource.source);
    let (module, properties) = (&mut symbols.llvm, resource.properties);
    let mut fields = SmallVec::<[_; 11]>::from_slice(&[
        module.md_i32(resource.id),
        module.md_value(symbol),
        module.md_string(if has_name { &resource.binding.name } else { "" }),
    ]);
    let [space, register] = resource.place();
    fields.extend([space, register, resource.binding.count.unwrap_or(u32::MAX)].map(|number| module.md_i32(number)));
    match properties.class() {
        ResourceClass::Cbv => fields.push(module.md_i32(properties.size)),
        ResourceClass::Sampler => {
            fields.push(module.md_i32((properties.ty.kind == ResourceKind::Sampler { comparison: true }).into()))
        }
        ResourceClass::Srv => {
            fields.extend([properties.kind as u32, properties.ty.samples.into()].map(|number| module.md_i32(number)))
        }
        ResourceClass::Uav => {
            fields.push(module.md_i32(properties.kind as u32));
            let flags = [properties.is_globally_coherent, properties.has_counter, properties.is_rasterizer_ordered()];
            fields.extend(flags.map(|flag| module.md_bool(flag)));
        }
    }
    let mut extras = Tagged::default();
    match (properties.kind, properties.ty.kind) {
        (Kind::CBuffer | Kind::Sampler | Kind::RawBuffer, _) => {}
        (Kind::StructuredBuffer, _) => extras.add_number(module, ViewTag::Stride, properties.size),
        (Kind::AccelerationStructure, _) => extras.add_number(module, ViewTag::ElementType, ComponentType::I32 as u32),
        (_, ResourceKind::Feedback { kind, .. }) => extras.add_number(module, ViewTag::FeedbackKind, kind as u32),
        _ => extras.add_number(module, ViewTag::ElementType, properties.component_type() as u32),
    }
    if resource.usage.has_64bit_atomics {
        extras.add_number(module, ViewTag::Atomic64, 1);
    }
    fields.push(extras.finish(module));
    module.md_node(&fields)
}
