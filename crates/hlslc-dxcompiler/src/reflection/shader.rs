//! `ID3D12ShaderReflection`.

use std::ffi::CString;

use hlslc::reflection::{ComponentType, Direct3DState, EntryPoint, Interpolation, Reflection, StageVariable};
use hlslc_dxil::system_name_of;

use super::bindings::{self, Bindings, HasBindings};
use super::{c_string, version};
use crate::abi::{Out, Status, Text, answer, guard};
use crate::object::{Class, Interface, This, interface};

/// `D3D12_SIGNATURE_PARAMETER_DESC`
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct ParameterDescription {
    name: Text,
    index: u32,
    register: u32,
    system_value: u32,
    component: u32,
    mask: u8,
    /// What an input reads, or what an output never writes.
    usage_mask: u8,
    stream: u32,
    min_precision: u32,
}

/// `D3D12_SHADER_DESC`
#[derive(Default)]
#[repr(C)]
struct ShaderDescription {
    version: u32,
    creator: Text,
    flags: u32,
    buffers: u32,
    resources: u32,
    inputs: u32,
    outputs: u32,
    instruction_counts: [u32; 19],
    output_topology: u32,
    max_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    instances: u32,
    control_points: u32,
    tessellator_output: u32,
    partitioning: u32,
    domain: u32,
    more_instruction_counts: [u32; 3],
}

const INPUTS: usize = 0;
const OUTPUTS: usize = 1;
const PATCH: usize = 2;

pub struct Shader {
    version: u32,
    creator: CString,
    entry: EntryPoint,
    state: Direct3DState,
    bindings: Bindings,
    signatures: [Vec<(CString, ParameterDescription)>; 3],
}

impl Class for Shader {
    #[rustfmt::skip]
    const INTERFACES: &'static [Interface] = &[interface!([0x5a58797d_a72c_478d_8ba2_efc6b0efe88e], [
        describe, bindings::buffer_at::<This<Self>>, bindings::buffer_named::<This<Self>>,
        bindings::resource_at::<This<Self>>, parameter::<INPUTS>, parameter::<OUTPUTS>, parameter::<PATCH>,
        bindings::variable_named::<This<Self>>, bindings::resource_named::<This<Self>>, zero, zero, zero, zero,
        input_primitive, runs_per_sample, zero, feature_level, threads, required_features,
    ])];
}

impl HasBindings for This<Shader> {
    fn bindings(&self) -> Option<&Bindings> {
        Some(&self.bindings)
    }
}

/// `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION`. As in DXC, every 16-bit type is one of minimum precision.
fn register_type(variable: &StageVariable) -> (u32, u32) {
    use ComponentType::*;
    match variable.component {
        Bool | U32 => (1, 0),
        I32 => (2, 0),
        F32 => (3, 0),
        U16 => (1, 5),
        I16 => (2, 4),
        F16 => (3, 1),
        _ => (0, 0),
    }
}

fn signature(entry: &EntryPoint, variables: &[StageVariable], is_input: bool) -> Vec<(CString, ParameterDescription)> {
    let mut rows = Vec::new();
    for variable in variables {
        let is_system_value = variable.system_value.is_some();
        let name =
            c_string(&if is_system_value { variable.semantic.to_ascii_uppercase() } else { variable.semantic.clone() });
        let ((component, min_precision), used) = (register_type(variable), variable.used << variable.first_component);
        rows.extend((0..).zip(&variable.indices).map(|(row, index)| {
            let description = ParameterDescription {
                name: Text::default(),
                index: *index,
                register: variable.location.map_or(u32::MAX, |first| first + row),
                system_value: system_name_of(entry, variable, row).0,
                component,
                mask: variable.mask(),
                usage_mask: if is_input { used } else { !used & 0xf },
                stream: variable.stream.into(),
                min_precision,
            };
            (name.clone(), description)
        }));
    }
    rows
}

impl Shader {
    pub fn new(reflection: &Reflection, entry: &EntryPoint) -> Shader {
        Shader {
            version: version(reflection, entry),
            creator: c_string(&reflection.producer),
            entry: entry.clone(),
            state: entry.direct3d.unwrap_or_default(),
            bindings: Bindings::new(&reflection.resources, &entry.resources, true),
            signatures: [(&entry.inputs, true), (&entry.outputs, false), (&entry.patch, false)]
                .map(|(variables, is_input)| signature(entry, variables, is_input)),
        }
    }

    /// `D3D_PRIMITIVE`
    fn input_primitive(&self) -> u32 {
        const PATCH_OF_NO_POINTS: u32 = 7;
        let points = self.state.input_control_points;
        if self.entry.stage == "hull" && points > 0 {
            PATCH_OF_NO_POINTS.saturating_add(points)
        } else {
            self.state.input_primitive
        }
    }
}

extern "system" fn describe(this: This<Shader>, out: Out<ShaderDescription>) -> Status {
    let ([inputs, outputs, patch_constants], state) =
        (this.signatures.each_ref().map(|rows| rows.len() as u32), this.state);
    answer(out, || {
        Ok(ShaderDescription {
            version: this.version,
            creator: Text::of(&this.creator),
            buffers: this.bindings.buffers.len() as u32,
            resources: this.bindings.resources.len() as u32,
            inputs,
            outputs,
            output_topology: state.output_topology,
            max_vertices: state.max_vertices,
            input_primitive: this.input_primitive(),
            patch_constants,
            instances: state.instances,
            control_points: if this.entry.stage == "hull" {
                state.output_control_points
            } else {
                state.input_control_points
            },
            tessellator_output: state.tessellator_output,
            partitioning: state.partitioning,
            domain: state.domain,
            ..ShaderDescription::default()
        })
    })
}

extern "system" fn parameter<const SIGNATURE: usize>(
    this: This<Shader>,
    index: u32,
    out: Out<ParameterDescription>,
) -> Status {
    let row = this.signatures[SIGNATURE].get(index as usize).ok_or(Status::INVALID_ARGUMENT);
    answer(out, || row.map(|(name, rest)| ParameterDescription { name: Text::of(name), ..*rest }))
}

extern "system" fn zero(_: This<Shader>) -> u32 {
    0
}

extern "system" fn input_primitive(this: This<Shader>) -> u32 {
    this.state.input_primitive
}

extern "system" fn runs_per_sample(this: This<Shader>) -> u32 {
    let is_per_sample = |input: &StageVariable| {
        matches!(input.interpolation, Interpolation::Sample | Interpolation::NoPerspectiveSample)
            || input.system_value.as_deref() == Some("SV_SampleIndex")
    };
    (this.entry.stage == "pixel" && this.entry.inputs.iter().any(is_per_sample)).into()
}

extern "system" fn feature_level(_: This<Shader>, out: Out<u32>) -> Status {
    const LEVEL_12_0: u32 = 0xc000;
    guard(|| out.set(LEVEL_12_0))
}

extern "system" fn threads(this: This<Shader>, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    let counts = this.entry.threads.unwrap_or_default();
    [x, y, z].iter().zip(counts).for_each(|(out, count)| out.offer(|| count));
    counts.into_iter().fold(1, u32::wrapping_mul)
}

extern "system" fn required_features(this: This<Shader>) -> u64 {
    this.state.required_features
}
