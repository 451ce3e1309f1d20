//! Mutates shaders token by token and compiles them. Any outcome but a diagnostic or an object is a fault.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;
use hlslc::{Disk, Options, SourceText};

use crate::file_test::options_for;

/// Words that can stand for each other, so that many mutants get past the parser.
const FAMILIES: &[&str] = &[
    "bool int uint float half double min16float min16int min16uint int64_t uint64_t float1 float2 float3 float4 int2 \
     int3 uint2 uint3 uint4 bool2 bool4 half3 double2 float1x1 float2x2 float3x3 float4x4 float4x3 int2x3 void",
    "0 1 2 3 4 7 32 64 255 65536 0x7fffffff 0xffffffff 4294967296 0.0 1.0 0.5f 1e38 1u 1ull true false",
    "+ - * / % << >> & | ^ && || == != < > <= >= , =",
    "= += -= *= /= %= <<= >>= &= |= ^=",
    "static const groupshared precise uniform in out inout row_major column_major nointerpolation globallycoherent",
    "x y z w xy zw xyz wzyx xxxx _m00 _11_22",
    "break continue return discard",
    "unroll loop branch flatten",
    "Texture2D RWTexture2D Texture2DArray Texture3D TextureCube Texture2DMS Buffer RWBuffer StructuredBuffer \
     RWStructuredBuffer AppendStructuredBuffer ByteAddressBuffer RWByteAddressBuffer ConstantBuffer SamplerState",
    "abs all any asuint asfloat countbits ddx firstbithigh frac isnan length normalize rcp saturate sign sqrt transpose \
     determinant f32tof16 WaveActiveSum WaveReadLaneFirst WaveActiveAllEqual NonUniformResourceIndex",
    "mul dot min max pow cross step fmod ldexp reflect distance and WaveReadLaneAt",
];

/// A shader that mutants are made from.
pub struct Original {
    path: PathBuf,
    flags: String,
    /// Words, operators and the white space between them.
    pieces: Vec<String>,
}

pub struct Mutant<'a> {
    pub original: &'a Original,
    pub flags: String,
    pub options: Options,
    pub text: String,
}

pub enum Outcome {
    Refused,
    Object(Vec<u8>),
    Fault,
}

fn split(text: &str) -> Vec<String> {
    let class = |c: char| (c.is_alphanumeric() || c == '_', c.is_whitespace(), "<>=!&|+-".contains(c));
    let characters: Vec<char> = text.chars().collect();
    let joins = |&a: &char, &b: &char| class(a) == class(b) && class(a) != (false, false, false);
    characters.chunk_by(joins).map(String::from_iter).collect()
}

/// The profile, entry point and language flags on the first line that names a profile.
fn flags_in(text: &str) -> String {
    let words: Vec<_> = text.lines().find(|line| line.contains("-T ")).unwrap_or_default().split_whitespace().collect();
    let pairs = words.windows(2).filter(|pair| matches!(pair[0], "-T" | "-E" | "-HV")).flatten();
    pairs.chain(words.iter().filter(|word| **word == "-enable-16bit-types")).copied().collect::<Vec<_>>().join(" ")
}

/// The small `.hlsl` files under `folder`, without their comment lines.
pub fn read_originals(folder: &Path) -> Result<Vec<Original>> {
    let mut originals = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "hlsl") {
            let text = SourceText::decode(std::fs::read(&path)?);
            let code: String =
                text.as_str().lines().flat_map(|line| [line.split("//").next().unwrap_or(line), "\n"]).collect();
            let (flags, pieces) = (flags_in(text.as_str()), split(&code));
            if (2..8000).contains(&pieces.len()) && options_for("dxil", &flags).is_ok() {
                originals.push(Original { path, flags, pieces });
            }
        }
    }
    ensure!(!originals.is_empty(), "there are no shaders under {}", folder.display());
    Ok(originals)
}

/// The line around `at`.
fn line_at(pieces: &[String], at: usize) -> Range<usize> {
    let start = pieces[..at].iter().rposition(|piece| piece.contains('\n')).unwrap_or(0);
    start..pieces[at..].iter().position(|piece| piece.contains('\n')).map_or(pieces.len(), |length| at + length)
}

fn mutate(pieces: &mut Vec<String>, random: &mut Rng) {
    let solid: Vec<usize> = (0..pieces.len()).filter(|&index| !pieces[index].trim().is_empty()).collect();
    let mut pick = |test: &dyn Fn(&str) -> bool| {
        random.choice(solid.iter().filter(|&&it| test(&pieces[it])).collect::<Vec<_>>()).copied()
    };
    let family = |piece: &str| FAMILIES.iter().find(|family| family.split(' ').any(|word| word == piece));
    let is_word = |piece: &str| piece.starts_with(char::is_alphanumeric);
    let (Some(first), Some(second)) = (pick(&|_| true), pick(&|_| true)) else { return };
    let (relative, words) = (pick(&|piece| family(piece).is_some()), pick(&is_word).zip(pick(&is_word)));
    match (random.u32(..16), relative, words) {
        (..7, Some(at), _) => {
            let choices: Vec<_> = family(&pieces[at]).into_iter().flat_map(|family| family.split(' ')).collect();
            pieces[at] = choices[random.usize(..choices.len())].to_owned();
        }
        (7..10, _, Some((at, other))) => pieces[at] = pieces[other].clone(),
        (10, ..) => drop(pieces.remove(first)),
        (11, ..) => pieces.insert(first, format!(" {} ", pieces[second])),
        (12, ..) => pieces.swap(first, second),
        (13, ..) => drop(pieces.drain(line_at(pieces, first))),
        _ => {
            let (line, at) = (pieces[line_at(pieces, first)].to_vec(), line_at(pieces, second).start);
            pieces.splice(at..at, line);
        }
    }
}

impl<'a> Mutant<'a> {
    /// The same seed always gives the same mutant of the same originals.
    pub fn new(originals: &'a [Original], seed: u64) -> Result<Mutant<'a>> {
        let mut random = Rng::with_seed(seed);
        let original = &originals[random.usize(..originals.len())];
        let mut pieces = original.pieces.clone();
        for _ in 0..random.u32(1..4) {
            mutate(&mut pieces, &mut random);
        }
        let target = if random.bool() { "dxil" } else { "spirv" };
        let flags = original.flags.clone() + if random.u32(..8) == 0 { " -Od" } else { "" };
        let options = options_for(target, &flags).or_else(|_| options_for("dxil", &flags))?;
        Ok(Mutant { original, flags, options, text: pieces.concat() })
    }

    pub fn compile(&self) -> Outcome {
        let path = self.original.path.display().to_string();
        match catch_unwind(AssertUnwindSafe(|| hlslc::compile(&path, self.text.as_str().into(), &self.options, &Disk)))
        {
            Ok(output) if output.diagnostics.iter().any(|it| it.message.contains("internal compiler error")) => {
                Outcome::Fault
            }
            Ok(output) if output.has_errors() => Outcome::Refused,
            Ok(output) => output.object.map_or(Outcome::Fault, Outcome::Object),
            Err(_) => Outcome::Fault,
        }
    }

    /// The mutant as a file test.
    pub fn to_file(&self) -> String {
        let target = if self.options.target == hlslc::Target::Spirv { "spirv" } else { "dxil" };
        format!(
            "// A mutant of {}\n// flags: {}\n// targets: {target}\n{}",
            self.original.path.display(),
            self.flags,
            self.text
        )
    }
}
