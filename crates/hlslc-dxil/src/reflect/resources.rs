//! The resources in `dx.resources`.

use hlslc_interface::reflection::{Class, ComponentType, Kind, Resource};

use super::Node;
use super::buffers::Annotations;
use crate::llvm::{Module, Type};
use crate::metadata::ViewTag;

/// In the order of `PSV0` and `RDAT`.
pub(super) fn read(module: &Module, lists: Node) -> Option<Vec<Resource>> {
    let annotations = Annotations::new(module);
    let classes = [Class::ConstantBuffer, Class::Sampler, Class::ShaderResource, Class::UnorderedAccess];
    let records =
        classes.into_iter().flat_map(|class| lists.at(class as usize).operands().map(move |record| (class, record)));
    records.map(|(class, record)| resource(module, &annotations, class, record)).collect()
}

fn resource(module: &Module, annotations: &Annotations, class: Class, record: Node) -> Option<Resource> {
    let [_, _, _, space, binding, count, detail, samples, has_counter] = record.numbers();
    let kind = match class {
        Class::ConstantBuffer => Kind::CBuffer,
        Class::Sampler => Kind::Sampler,
        _ => Kind::from_number(detail)?,
    };
    let Type::Pointer(symbol, _) = module.types[record.at(1).ty()?] else { return None };
    let (array, single) = module.types.without_arrays(symbol);
    let extras = record.operands().last()?;
    let components = match &module.types[single] {
        Type::Struct { fields, .. }
            if let Some(Type::Vector(_, length)) = fields.first().map(|texel| &module.types[*texel]) =>
        {
            *length
        }
        _ => 1,
    };
    let [space, binding, count] =
        [space, binding, count].map(|number| Some(number).filter(|number| *number != u32::MAX));
    let members = match kind {
        Kind::CBuffer | Kind::TBuffer => annotations.variables(single)?,
        Kind::StructuredBuffer => annotations.element(single)?.into_iter().collect(),
        _ => Vec::new(),
    };
    Some(Resource {
        space,
        binding,
        count,
        array,
        texel: extras
            .tagged(ViewTag::ElementType)
            .number()
            .and_then(ComponentType::from_number)
            .map(|component| (component, components)),
        size: match kind {
            Kind::CBuffer => detail,
            Kind::TBuffer => annotations.size(single),
            _ => extras.tagged(ViewTag::Stride).number().unwrap_or(0),
        },
        members,
        samples: if class == Class::ShaderResource { samples } else { 0 },
        has_counter: class == Class::UnorderedAccess && has_counter != 0,
        is_comparison: class == Class::Sampler && detail == 1,
        ..Resource::new(record.at(2).text()?.into(), class, kind)
    })
}
