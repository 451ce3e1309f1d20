//! Root signatures 1.0 and 1.1: from their text to the bytes of the `RTS0` part.

mod checks;
mod keywords;
mod meaning;
mod serialize;
mod syntax;

use hlslc_lang::{ResourceClass, RootSignatureText};
use hlslc_source::Diagnostics;

/// Numbered as in the part.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Version {
    V1_0 = 1,
    #[default]
    V1_1 = 2,
}

/// What a root signature is for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scope {
    Global,
    /// The arguments of one ray tracing shader.
    Local,
    /// As its flags say.
    Either,
}

/// A count of descriptors without a bound, and an offset that follows the range before.
const OPEN: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct RootSignature {
    version: Version,
    flags: u32,
    parameters: Vec<Parameter>,
    samplers: Vec<StaticSampler>,
}

#[derive(Clone, Debug)]
struct Parameter {
    kind: ParameterKind,
    visibility: Visibility,
    /// One, unless this is a table.
    ranges: Vec<Range>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum ParameterKind {
    Table,
    /// With the number of words.
    Constants(u32),
    Descriptor,
}

/// Numbered as in the part.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Visibility {
    All,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
}

#[derive(Clone, Debug)]
struct Range {
    class: ResourceClass,
    register: u32,
    space: u32,
    count: u32,
    flags: u32,
    /// In descriptors, from the start of the table.
    offset: u32,
    /// Where its clause is in the text.
    span: Span,
}

#[derive(Clone, Debug)]
struct StaticSampler {
    /// From the filter to the greatest level of detail, as the part has them.
    state: [u32; 10],
    range: Range,
    visibility: Visibility,
}

type Span = std::ops::Range<usize>;

impl RootSignature {
    /// Reads and checks a root signature. An error quotes the clause that it is about.
    pub fn parse(
        source: &RootSignatureText,
        version: Version,
        scope: Scope,
        diagnostics: &mut Diagnostics,
    ) -> Option<RootSignature> {
        let parsed = syntax::parse(&source.text).and_then(|clauses| meaning::build(&clauses, version, scope));
        let checked = parsed.and_then(|signature| signature.check().map(|()| signature));
        checked.map_err(|fault| fault.report(source, diagnostics)).ok()
    }
}

#[cfg(test)]
mod tests {
    use hlslc_source::Location;

    use super::*;

    /// The words of the part, or the error.
    fn compile(text: &str, version: Version) -> Result<Vec<u32>, String> {
        let (source, mut diagnostics) =
            (RootSignatureText { text: text.into(), location: Location::NONE }, Diagnostics::new());
        let signature = RootSignature::parse(&source, version, Scope::Global, &mut diagnostics);
        let bytes = signature.ok_or_else(|| diagnostics.list()[0].message.clone())?.serialize();
        Ok(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect())
    }

    #[test]
    fn a_table_and_constants_follow_the_parameter_list() {
        let text = "RootFlags(ALLOW_STREAM_OUTPUT), descriptortable(UAV(u2, numDescriptors = unbounded, \
                    flags = DATA_VOLATILE), visibility = SHADER_VISIBILITY_PIXEL), RootConstants(b1, num32BitConstants=3)";
        let (header, parameters) = ([2, 2, 24, 0, 92, 0x40], [0, 5, 48, 1, 0, 80]);
        let payloads = [1, 56, 1, OPEN, 2, 0, 2, OPEN, 1, 0, 3];
        assert_eq!(compile(text, Version::V1_1), Ok([&header[..], &parameters, &payloads].concat()));
    }

    #[test]
    fn version_1_0_has_no_descriptor_flags() {
        assert_eq!(compile("SRV(t4, space=1)", Version::V1_0), Ok(vec![1, 1, 24, 0, 44, 0, 3, 0, 36, 4, 1]));
        assert!(compile("SRV(t4, flags=0)", Version::V1_0).unwrap_err().contains("1.1"));
    }

    #[test]
    fn a_static_sampler_has_the_defaults_of_direct3d() {
        let words = compile(
            "StaticSampler(s1, filter=FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, minLOD=-1.5f)",
            Version::V1_1,
        );
        let floats = [(-1.5f32).to_bits(), f32::MAX.to_bits()];
        assert_eq!(words.unwrap()[6..], [0x94, 1, 1, 1, 0, 16, 4, 2, floats[0], floats[1], 1, 0, 0]);
    }

    #[test]
    fn an_error_quotes_its_clause() {
        let error = compile("CBV(b0), DescriptorTable(CBV(b0, numDescriptors=2))", Version::V1_1).unwrap_err();
        assert!(error.contains("overlap") && error.contains("'CBV(b0, numDescriptors=2)'"), "{error}");
    }
}
