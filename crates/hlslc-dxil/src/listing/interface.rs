//! The listing's comments on features, signatures and the stage.

use std::fmt::{self, Write};

use hlslc_interface::signature::{Interpolation, SignatureElement, SignatureKind};
use hlslc_lang::{Scalar, Stage};

use super::assembly::list;
use crate::container::system_name;
use crate::flags::{ShaderFlags, feature_description};
use crate::stage::Properties;
use crate::view_id::Dependencies;

pub(super) fn write_features(flags: ShaderFlags, out: &mut String) -> fmt::Result {
    let features = flags.features();
    if features == 0 {
        return Ok(());
    }
    writeln!(out, ";\n; Note: shader requires additional functionality:")?;
    for description in (0..u64::BITS).filter(|bit| features >> bit & 1 != 0).filter_map(feature_description) {
        writeln!(out, ";       {description}")?;
    }
    writeln!(out, ";")
}

/// The signatures that a stage has, with their headings.
fn signatures(shader: Properties<'_>) -> impl Iterator<Item = (&'static str, &[SignatureElement])> {
    let is_mesh = shader.entry.stage == Stage::Mesh;
    let headings = [
        "Input",
        if is_mesh { "Vertex Output" } else { "Output" },
        if is_mesh { "Primitive Output" } else { "Patch Constant" },
    ];
    let all = headings
        .into_iter()
        .zip(SignatureKind::ALL)
        .map(move |(heading, kind)| (heading, kind, &shader.interface.signatures[kind][..]));
    all.filter(|(_, kind, elements)| *kind != SignatureKind::Patch || !elements.is_empty())
        .map(|(heading, _, elements)| (heading, elements))
}

fn components(mask: u8) -> String {
    (0..).zip("xyzw".chars()).map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { ' ' }).collect()
}

fn format_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "uint",
        Scalar::F16 => "fp16",
        Scalar::I16 => "int16",
        Scalar::U16 => "uint16",
        Scalar::MinFloat => "min16f",
        Scalar::MinInt => "min16i",
        Scalar::MinUint => "min16u",
        _ => scalar.name(),
    }
}

pub(super) fn write_signatures(shader: Properties, out: &mut String) -> fmt::Result {
    for (heading, elements) in signatures(shader) {
        writeln!(out, ";\n; {heading} signature:\n;")?;
        writeln!(out, "; Name                 Index   Mask Register SysValue  Format   Used")?;
        writeln!(out, "; -------------------- ----- ------ -------- -------- ------- ------")?;
        if elements.is_empty() {
            writeln!(out, "; no parameters")?;
            continue;
        }
        let mut rows: Vec<_> =
            elements.iter().flat_map(|element| (0..element.rows()).map(move |row| (element, row))).collect();
        let register = |element: &SignatureElement, row| element.start.map(|(first, _)| u32::from(first) + row);
        rows.sort_by_key(|(element, row)| (element.stream, register(element, *row).unwrap_or(u32::MAX)));
        let has_streams = elements.iter().any(|element| element.stream > 0);
        for (element, row) in rows {
            let name = if has_streams { format!("m{}:{}", element.stream, element.name) } else { element.name.clone() };
            let (mask, register, used) = match register(element, row) {
                Some(register) => (
                    components(element.mask()),
                    register.to_string(),
                    components(element.used << element.first_column()),
                ),
                None => ("N/A".into(), "special".into(), if element.used == 0 { "NO" } else { "YES" }.into()),
            };
            let (index, format) = (element.indices[row as usize], format_name(element.scalar));
            let system = system_name(element.system_value, shader.entry.attributes.domain, row).1;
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

pub(super) fn write_pipeline_state(shader: Properties, out: &mut String) -> fmt::Result {
    let (stage, [x, y, z]) = (shader.entry.stage, shader.threads());
    writeln!(out, ";\n; Pipeline Runtime Information: \n;\n; {stage:?} Shader")?;
    match stage {
        Stage::Pixel => writeln!(
            out,
            "; DepthOutput={}\n; SampleFrequency={}",
            u8::from(shader.writes_depth()),
            u8::from(shader.runs_per_sample())
        )?,
        Stage::Compute | Stage::Mesh | Stage::Amplification => writeln!(out, "; NumThreads=({x},{y},{z})")?,
        Stage::Hull | Stage::Domain => {
            writeln!(out, "; InputControlPointCount={}", shader.interface.input_control_points)?
        }
        _ => {}
    }
    writeln!(out, ";")?;
    for (heading, elements) in signatures(shader).filter(|(_, elements)| !elements.is_empty()) {
        writeln!(out, ";\n; {heading} signature:\n;")?;
        writeln!(out, "; Name                 Index             InterpMode DynIdx")?;
        writeln!(out, "; -------------------- ----- ---------------------- ------")?;
        for element in elements {
            let (mode, dynamic) =
                (interpolation_name(element.interpolation), components(element.dynamically_indexed).replace(' ', ""));
            writeln!(out, "; {:<20} {:>5} {mode:>22} {dynamic:>6}", element.name, element.indices[0])?;
        }
    }
    Ok(())
}

pub(super) fn write_dependencies(dependencies: &Dependencies, out: &mut String) -> fmt::Result {
    let table = &dependencies.streams[0];
    let has = |mask: u128, output: u32| mask >> output & 1 != 0;
    writeln!(out, ";\n; ViewId state:\n;\n; Number of inputs: {}, outputs: {}", dependencies.inputs, table.outputs)?;
    let on_view_id = (0..table.outputs).filter(|output| has(table.on_view_id.unwrap_or(0), *output));
    writeln!(
        out,
        "; Outputs dependent on ViewId: {{ {} }}\n; Inputs contributing to computation of Outputs:",
        list(on_view_id)
    )?;
    for output in 0..table.outputs {
        let inputs = (0..table.on_input.len()).filter(|input| has(table.on_input[*input], output));
        if inputs.clone().next().is_some() {
            writeln!(out, ";   output {output} depends on inputs: {{ {} }}", list(inputs))?;
        }
    }
    writeln!(out, ";")
}
