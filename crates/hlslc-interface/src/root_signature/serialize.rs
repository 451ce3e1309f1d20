//! The bytes of a root signature: a header, the parameters, what each points to, and the static samplers.

use hlslc_lang::ResourceClass;

use super::{Parameter, ParameterKind, RootSignature, Version};

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

/// `D3D12_ROOT_PARAMETER_TYPE`.
fn parameter_type(parameter: &Parameter) -> u32 {
    match (parameter.kind, parameter.ranges.first().map(|range| range.class)) {
        (ParameterKind::Table, _) => 0,
        (ParameterKind::Constants(_), _) => 1,
        (_, Some(ResourceClass::Cbv)) => 2,
        (_, Some(ResourceClass::Srv)) => 3,
        _ => 4,
    }
}

impl RootSignature {
    pub fn serialize(&self) -> Vec<u8> {
        let offset = |words: &[u32]| words.len() as u32 * 4;
        let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * self.parameters.len()];
        for (index, parameter) in self.parameters.iter().enumerate() {
            let record = [parameter_type(parameter), parameter.visibility as u32, offset(&words)];
            words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&record);
            if parameter.kind == ParameterKind::Table {
                words.extend([parameter.ranges.len() as u32, offset(&words) + 8]);
            }
            for range in &parameter.ranges {
                let (place, flags) =
                    ([range.register, range.space], (self.version == Version::V1_1).then_some(range.flags));
                match parameter.kind {
                    ParameterKind::Table => {
                        words.extend(
                            [range.class as u32, range.count]
                                .into_iter()
                                .chain(place)
                                .chain(flags)
                                .chain([range.offset]),
                        );
                    }
                    ParameterKind::Constants(count) => words.extend(place.into_iter().chain([count])),
                    ParameterKind::Descriptor => words.extend(place.into_iter().chain(flags)),
                }
            }
        }
        let (parameters, samplers) = (self.parameters.len() as u32, self.samplers.len() as u32);
        let header = [self.version as u32, parameters, HEADER_WORDS as u32 * 4, samplers, offset(&words), self.flags];
        words[..HEADER_WORDS].copy_from_slice(&header);
        for sampler in &self.samplers {
            words.extend(sampler.state.into_iter().chain([
                sampler.range.register,
                sampler.range.space,
                sampler.visibility as u32,
            ]));
        }
        words.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
