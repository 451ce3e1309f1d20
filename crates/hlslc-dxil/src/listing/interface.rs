//! The listing's comments on features, signatures and the stage.

use std::fmt::{self, Write};

use hlslc_interface::reflection::{EntryPoint, StageVariable};
use hlslc_interface::signature::Interpolation;
use hlslc_lang::Scalar;

use super::assembly::{escaped, list};
use crate::container::system_name_of;
use crate::flags::ShaderFlags;
use crate::llvm::{Constant, Module};
use crate::reflect::Node;

pub(super) fn write_features(features: &[String], out: &mut String) -> fmt::Result {
    if features.is_empty() {
        return Ok(());
    }
    writeln!(out, ";\n; Note: shader requires additional functionality:")?;
    features.iter().try_for_each(|description| writeln!(out, ";       {description}"))?;
    writeln!(out, ";")
}

/// The signatures that a stage has, with their headings.
fn signatures(shader: &EntryPoint) -> impl Iterator<Item = (&'static str, &[StageVariable])> {
    let [outputs, patch] =
        if shader.stage == "mesh" { ["Vertex Output", "Primitive Output"] } else { ["Output", "Patch Constant"] };
    let patch = Some((patch, &shader.patch[..])).filter(|(_, elements)| !elements.is_empty());
    [("Input", &shader.inputs[..]), (outputs, &shader.outputs[..])].into_iter().chain(patch)
}

fn components(mask: u8) -> String {
    (0..).zip("xyzw".chars()).map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { ' ' }).collect()
}

fn format_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "uint",
        Scalar::F16 | Scalar::MinFloat => "fp16",
        Scalar::I16 | Scalar::MinInt => "int16",
        Scalar::U16 | Scalar::MinUint => "uint16",
        _ => scalar.name(),
    }
}

pub(super) fn write_signatures(shader: &EntryPoint, out: &mut String) -> fmt::Result {
    for (heading, elements) in signatures(shader) {
        writeln!(out, ";\n; {heading} signature:\n;")?;
        writeln!(out, "; Name                 Index   Mask Register SysValue  Format   Used")?;
        writeln!(out, "; -------------------- ----- ------ -------- -------- ------- ------")?;
        if elements.is_empty() {
            writeln!(out, "; no parameters")?;
            continue;
        }
        let mut rows: Vec<_> =
            elements.iter().flat_map(|element| (0..).zip(&element.indices).map(move |row| (element, row))).collect();
        rows.sort_by_key(|(element, (row, _))| {
            (element.stream, element.location.map_or(u32::MAX, |first| first + row))
        });
        let has_streams = elements.iter().any(|element| element.stream > 0);
        for (element, (row, index)) in rows {
            let stream = if has_streams { format!("m{}:", element.stream) } else { String::new() };
            let name = format!("{stream}{}", escaped(element.semantic.as_bytes()));
            let (mask, register, used) = match element.location {
                Some(first) => (
                    components(element.mask()),
                    (first + row).to_string(),
                    components(element.used << element.first_component),
                ),
                None => ("N/A".into(), "special".into(), if element.used == 0 { "NO" } else { "YES" }.into()),
            };
            let (system, format) =
                (system_name_of(shader, element, row).1, format_name(element.component.scalar(false)));
            writeln!(out, "; {name:<20} {index:>5} {mask:>6} {register:>8} {system:>8} {format:>7} {used:>6}")?;
        }
        writeln!(out, ";")?;
    }
    Ok(())
}

fn interpolation_name(interpolation: Interpolation) -> &'static str {
    match interpolation {
        Interpolation::Undefined => "",
        Interpolation::Constant => "nointerpolation",
        Interpolation::Linear => "linear",
        Interpolation::Centroid => "centroid",
        Interpolation::NoPerspective => "noperspective",
        Interpolation::NoPerspectiveCentroid => "noperspective centroid",
        Interpolation::Sample => "sample",
        Interpolation::NoPerspectiveSample => "noperspective sample",
    }
}

pub(super) fn write_pipeline_state(shader: &EntryPoint, out: &mut String) -> fmt::Result {
    let (initial, rest) = shader.stage.split_at(1);
    writeln!(out, ";\n; Pipeline Runtime Information: \n;\n; {}{rest} Shader", initial.to_ascii_uppercase())?;
    if let Some([x, y, z]) = shader.threads {
        writeln!(out, "; NumThreads=({x},{y},{z})")?;
    }
    let state = shader.direct3d.unwrap_or_default();
    for (name, count) in [
        ("InputControlPointCount", state.input_control_points),
        ("OutputControlPointCount", state.output_control_points),
        ("MaxVertexCount", state.max_vertices),
    ] {
        if count > 0 {
            writeln!(out, "; {name}={count}")?;
        }
    }
    writeln!(out, ";")?;
    for (heading, elements) in signatures(shader).filter(|(_, elements)| !elements.is_empty()) {
        writeln!(out, ";\n; {heading} signature:\n;")?;
        writeln!(out, "; Name                 Index             InterpMode DynIdx")?;
        writeln!(out, "; -------------------- ----- ---------------------- ------")?;
        for element in elements {
            let (name, index) =
                (escaped(element.semantic.as_bytes()).to_string(), element.indices.first().unwrap_or(&0));
            let (mode, dynamic) =
                (interpolation_name(element.interpolation), components(element.dynamically_indexed).replace(' ', ""));
            writeln!(out, "; {name:<20} {index:>5} {mode:>22} {dynamic:>6}")?;
        }
    }
    Ok(())
}

/// Describes the first table of `dx.viewIdState`.
pub(super) fn write_dependencies(module: &Module, shader: &EntryPoint, out: &mut String) -> fmt::Result {
    let array = Node::named(module, "dx.viewIdState").find_map(|node| module.as_constant(node.at(0).value()?));
    let Some(Constant::Data(words)) = array else { return Ok(()) };
    let &[inputs, outputs @ 1..=128, ref masks @ ..] = &words[..] else { return Ok(()) };
    let mut masks = masks.chunks_exact(outputs.div_ceil(32) as usize);
    let has = |mask: &[u64], output: u64| mask[output as usize / 32] >> (output % 32) & 1 != 0;
    let uses_view_id =
        shader.direct3d.is_some_and(|state| state.required_features & ShaderFlags::VIEW_ID.features() != 0);
    let view_mask = uses_view_id.then(|| masks.next()).flatten();
    writeln!(out, ";\n; ViewId state:\n;\n; Number of inputs: {inputs}, outputs: {outputs}")?;
    let on_view_id = list((0..outputs).filter(|output| view_mask.is_some_and(|mask| has(mask, *output))));
    writeln!(
        out,
        "; Outputs dependent on ViewId: {{ {on_view_id} }}\n; Inputs contributing to computation of Outputs:"
    )?;
    for output in 0..outputs {
        let inputs = (0..inputs).zip(masks.clone()).filter(|(_, mask)| has(mask, output)).map(|(input, _)| input);
        if inputs.clone().next().is_some() {
            writeln!(out, ";   output {output} depends on inputs: {{ {} }}", list(inputs))?;
        }
    }
    writeln!(out, ";")
}
