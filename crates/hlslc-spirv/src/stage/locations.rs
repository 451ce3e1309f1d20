//! The locations of an entry point's variables.

use hlslc_ir::Module;
use hlslc_lang::{Stage, Type, Types};
use hlslc_source::Diagnostics;
use spirv::Decoration;

use super::StageVariable;
use crate::Options;
use crate::layout::true_matrix;
use crate::messages::Message;

const COMPONENTS: u32 = 4;

/// How many locations a value takes, and how many components of each. A matrix or a 64-bit value shares none.
pub fn size(types: &Types, ty: Type) -> (u32, u32) {
    let (numeric, length) = (types.innermost(ty), types.flat_length(ty).unwrap_or(1));
    if let Some(definition) = types.as_struct(numeric) {
        let each = definition.fields.iter().fold(0_u32, |sum, field| sum.saturating_add(size(types, field.ty).0));
        return (each.saturating_mul(length), COMPONENTS);
    }
    let (vectors, lanes) = true_matrix(numeric).unwrap_or((1, numeric.lanes()));
    let each = vectors * (lanes * numeric.element().bytes()).div_ceil(16);
    (each.saturating_mul(length), if numeric.element().bits() == 64 || vectors > 1 { COMPONENTS } else { lanes })
}

pub fn assign(
    variables: &mut [StageVariable],
    stage: Stage,
    module: &Module,
    options: &Options,
    packs: bool,
    diagnostics: &mut Diagnostics,
) {
    let annotations = |variable: &StageVariable| module.globals[variable.global].declaration.annotations();
    let is_placed_by_source = |variable: &StageVariable| {
        let placing = [Decoration::BuiltIn as u32, Decoration::Location as u32];
        annotations(variable).decorations.iter().any(|inline| placing.contains(&inline.decoration))
    };
    for is_output in [false, true] {
        let needs_location = |each: &&mut StageVariable| each.is_output == is_output && each.built_in.is_none();
        let mut list: Vec<_> =
            variables.iter_mut().filter(needs_location).filter(|each| !is_placed_by_source(each)).collect();
        let is_explicit = list.iter().any(|variable| annotations(variable).location.is_some());
        let is_between_shaders = stage != if is_output { Stage::Pixel } else { Stage::Vertex };
        if packs && is_between_shaders && !is_explicit && !options.alphabetical_locations {
            pack(&mut list);
            continue;
        }
        // Hull and domain shaders declare their shared data in different orders, so it is matched by name.
        if options.alphabetical_locations || stage == if is_output { Stage::Hull } else { Stage::Domain } {
            list.sort_by(|a, b| a.semantic.cmp(&b.semantic));
        }
        let mut next = 0_u32;
        for position in 0..list.len() {
            let (earlier, [variable, ..]) = list.split_at_mut(position) else { continue };
            let own = annotations(variable);
            if own.index.is_some_and(|index| index > 1 || stage != Stage::Pixel || own.location != Some(0)) {
                Message::BadBlendIndex.report(variable.source, diagnostics);
            }
            if is_explicit && own.location.is_none() {
                return Message::SomeLocationsMissing(&variable.semantic).report(variable.source, diagnostics);
            }
            let start = own.location.or(variable.target).unwrap_or(next);
            next = start.saturating_add(variable.size.0);
            variable.location = Some(start);
            let overlaps = |other: &&&mut StageVariable| {
                annotations(other).index.unwrap_or(0) == own.index.unwrap_or(0)
                    && other.location.is_some_and(|at| at < next && start < at.saturating_add(other.size.0))
            };
            if let Some(other) = earlier.iter().find(overlaps) {
                let shared = start.max(other.location.unwrap_or(0));
                Message::LocationTaken(shared, &other.semantic).report(variable.source, diagnostics);
            }
        }
    }
}

/// Puts each variable into the first locations that have room for its components. Patch constants go first.
fn pack(variables: &mut [&mut StageVariable]) {
    variables.sort_by_key(|variable| !variable.is_patch());
    let mut used: Vec<u32> = Vec::new();
    for variable in variables {
        // No device has this many locations, so the limit changes only what is refused anyway.
        let (count, components) = (variable.size.0.clamp(1, 1024) as usize, variable.size.1);
        let first_free = |rows: &[u32]| rows.iter().copied().max().unwrap_or(0);
        let start =
            used.windows(count).position(|rows| first_free(rows) + components <= COMPONENTS).unwrap_or(used.len());
        used.resize(used.len().max(start + count), 0);
        let component = first_free(&used[start..start + count]);
        used[start..start + count].fill(component + components);
        (variable.location, variable.component) = (Some(start as u32), Some(component).filter(|&first| first > 0));
    }
}
