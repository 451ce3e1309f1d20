//! The `ISG1`, `OSG1` and `PSG1` parts: a signature as the runtime reads it, one record for each row.

use hlslc_interface::reflection::{EntryPoint, StageVariable};
use hlslc_interface::semantic::SystemValue;
use hlslc_interface::signature::{SignatureElement, SignatureKind};
use hlslc_lang::{Domain, Scalar, Stage};

use super::PutWords;
use crate::Options;
use crate::stage::Properties;

const HEADER_SIZE: usize = 8;
const RECORD_SIZE: usize = 32;

/// A row's `D3D_NAME`, and the listing's word for it.
fn system_name(value: SystemValue, domain: Option<Domain>, row: u32) -> (u32, &'static str) {
    use SystemValue::*;
    match (value, domain) {
        (Position, _) => (1, "POS"),
        (ClipDistance, _) => (2, "CLIPDST"),
        (CullDistance, _) => (3, "CULLDST"),
        (RenderTargetArrayIndex, _) => (4, "RTINDEX"),
        (ViewportArrayIndex, _) => (5, "VPINDEX"),
        (VertexId, _) => (6, "VERTID"),
        (PrimitiveId, _) => (7, "PRIMID"),
        (InstanceId, _) => (8, "INSTID"),
        (IsFrontFace, _) => (9, "FFACE"),
        (SampleIndex, _) => (10, "SAMPLE"),
        (TessFactor, Some(Domain::Quad)) => (11, "QUADEDGE"),
        (InsideTessFactor, Some(Domain::Quad)) => (12, "QUADINT"),
        (TessFactor, Some(Domain::Triangle)) => (13, "TRIEDGE"),
        (InsideTessFactor, Some(Domain::Triangle)) => (14, "TRIINT"),
        (TessFactor, Some(Domain::Isoline)) if row > 0 => (15, "LINEDET"),
        (TessFactor, Some(Domain::Isoline)) => (16, "LINEDEN"),
        (Barycentrics, _) => (23, "BARYCEN"),
        (ShadingRate, _) => (24, "SHDINGRATE"),
        (CullPrimitive, _) => (25, "CULLPRIM"),
        (Target, _) => (64, "TARGET"),
        (Depth, _) => (65, "DEPTH"),
        (Coverage, _) => (66, "COVERAGE"),
        (DepthGreaterEqual, _) => (67, "DEPTHGE"),
        (DepthLessEqual, _) => (68, "DEPTHLE"),
        (StencilRef, _) => (69, "STENCILREF"),
        _ => (0, "NONE"),
    }
}

/// The same for a row of a reflected element.
pub fn system_name_of(entry: &EntryPoint, variable: &StageVariable, row: u32) -> (u32, &'static str) {
    let value = variable.system_value.as_deref().and_then(SystemValue::from_name).unwrap_or(SystemValue::None);
    let domain = entry.direct3d.map_or(0, |state| state.domain as usize);
    system_name(value, [Domain::Isoline, Domain::Triangle, Domain::Quad].get(domain.wrapping_sub(1)).copied(), row)
}

/// An element's `D3D_REGISTER_COMPONENT_TYPE`.
pub(super) fn register_type(element: &SignatureElement, options: &Options) -> u8 {
    match element.scalar {
        _ if element.normalization != hlslc_lang::Normalization::None => 0,
        Scalar::Bool => options.has_validator(5).into(),
        Scalar::I32 => 2,
        Scalar::F32 => 3,
        Scalar::U16 | Scalar::MinUint => 4,
        Scalar::I16 | Scalar::MinInt => 5,
        Scalar::F16 | Scalar::MinFloat => 6,
        _ => 1,
    }
}

/// An element's `D3D_MIN_PRECISION`.
fn min_precision(element: &SignatureElement) -> u32 {
    match element.scalar {
        Scalar::MinFloat if element.normalization == hlslc_lang::Normalization::None => 1,
        Scalar::MinInt => 4,
        Scalar::MinUint => 5,
        _ => 0,
    }
}

type Record = [u32; RECORD_SIZE / 4];

fn sort_key(&[stream, name, _, _, _, register, ..]: &Record) -> (u32, u32, u32) {
    (stream, register, name)
}

/// The validator wants the order that its own unstable sort gives, also among records with equal keys: quicksort with
/// the median of three as pivot, down to runs of 16, and then a stable sort.
fn sort_as_validator(records: &mut [Record]) {
    let length = records.len();
    if length <= 16 {
        return records.sort_by_key(sort_key);
    }
    let is_less = |a: usize, b: usize| sort_key(&records[a]) < sort_key(&records[b]);
    let (first, middle, last) = (1, length / 2, length - 1);
    let median = match (is_less(first, middle), is_less(middle, last), is_less(first, last)) {
        (true, true, _) | (false, false, false) => middle,
        (true, false, true) | (false, true, false) => last,
        _ => first,
    };
    records.swap(0, median);
    let (pivot, mut left, mut right) = (sort_key(&records[0]), 1, length);
    loop {
        left += records[left..].iter().take_while(|record| sort_key(record) < pivot).count();
        right -= 1 + records[..right].iter().rev().take_while(|record| pivot < sort_key(record)).count();
        if left >= right {
            break;
        }
        records.swap(left, right);
        left += 1;
    }
    let (lower, upper) = records.split_at_mut(left);
    sort_as_validator(lower);
    sort_as_validator(upper);
}

pub fn signature_part(shader: Properties, kind: SignatureKind, options: &Options) -> Vec<u8> {
    let elements = &shader.interface.signatures[kind];
    let is_input = kind == SignatureKind::Input || kind == SignatureKind::Patch && shader.entry.stage == Stage::Domain;
    let count = elements.iter().map(|element| element.indices.len()).sum::<usize>();
    let mut text: Vec<u8> = Vec::new();
    let mut name_offsets: Vec<u32> = Vec::with_capacity(elements.len());
    let mut records = Vec::with_capacity(count);
    for (index, element) in elements.iter().enumerate() {
        let is_shared = options.has_validator(7) || element.system_value != SystemValue::None;
        let name = match elements[..index].iter().position(|earlier| earlier.name == element.name).filter(|_| is_shared)
        {
            Some(earlier) => name_offsets[earlier],
            None => {
                let offset = HEADER_SIZE + RECORD_SIZE * count + text.len();
                text.extend(element.name.bytes().chain([0]));
                offset as u32
            }
        };
        name_offsets.push(name);
        let used = element.used << element.first_column();
        let usage = match (options.has_validator(5), is_input) {
            (true, true) => used,
            (true, false) => !used & 0xf,
            (false, true) => 0,
            (false, false) => !element.mask(),
        };
        let masks = u32::from_le_bytes([element.mask(), usage, 0, 0]);
        for (row, semantic_index) in (0..).zip(&element.indices) {
            let register = element.start.map_or(u32::MAX, |(first, _)| u32::from(first) + row);
            let (system, format) = (
                system_name(element.system_value, shader.entry.attributes.domain, row).0,
                register_type(element, options),
            );
            records.push([
                element.stream.into(),
                name,
                *semantic_index,
                system,
                format.into(),
                register,
                masks,
                min_precision(element),
            ]);
        }
    }
    sort_as_validator(&mut records);
    let mut part = Vec::with_capacity(HEADER_SIZE + RECORD_SIZE * count + text.len() + 3);
    part.put(&[count as u32, HEADER_SIZE as u32]);
    part.put(records.as_flattened());
    part.extend(text);
    if options.has_validator(7) {
        part.pad();
    }
    part
}
