//! Debug information: a second copy of the program with source lines and the source itself, and the PDB that holds it.

mod lines;
mod pdb;

use hlslc_ir::Origin;
use hlslc_source::Sources;

use crate::bitcode::{self, Extent};
use crate::container::{self, PartName, Parts, PutWords};
use crate::llvm::{self, MetadataId};
use crate::reflect::Node;
use crate::symbols::Symbols;
pub use pdb::container_in_pdb;

/// What `-Zi` and the flags beside it ask for.
#[derive(Clone, Default, Debug)]
pub struct DebugOptions {
    /// Whether the container holds the debug program too.
    pub embed: bool,
    /// `-Zss`: the shader's hash covers the debug program, and so the source.
    pub hash_source: bool,
    /// The name by which tools look for the PDB. The default is the shader's hash.
    pub name: Option<String>,
    /// The command line, and its macros as `NAME=VALUE`, from which tools compile the shader again.
    pub arguments: Vec<String>,
    pub defines: Vec<String>,
}

/// What a debug program says of how it was compiled.
#[derive(Clone, Default, Debug)]
pub struct DebugSources {
    pub main_file: String,
    /// Paths and texts, the main file first.
    pub files: Vec<(String, String)>,
    pub arguments: Vec<String>,
    pub defines: Vec<String>,
}

/// Adds the lines and the source to the program, and gives the `ILDB` part.
pub(crate) fn debug_program(
    symbols: &mut Symbols,
    sources: &Sources,
    origins: &[Vec<Origin>],
    options: &DebugOptions,
) -> Vec<u8> {
    lines::add_lines(symbols, sources, origins);
    add_sources(&mut symbols.llvm, sources, options);
    container::program_part(&symbols.llvm, symbols.program.options.profile)
}

/// Adds the container's own debug parts to `parts`, and gives the PDB with its name.
pub(crate) fn package(
    program: Vec<u8>,
    hash_part: &[u8],
    reflection: Option<&(PartName, Vec<u8>)>,
    options: &DebugOptions,
    parts: &mut Vec<(PartName, Vec<u8>)>,
) -> (String, Vec<u8>) {
    let hash = hash_part.last_chunk().copied().unwrap_or_default();
    let name = options.name.clone().unwrap_or_else(|| format!("{:032x}.pdb", u128::from_be_bytes(hash)));
    let name_part = debug_name_part(&name);
    let mut kept = Parts(vec![(*b"HASH", hash_part), (*b"ILDN", &name_part), (*b"ILDB", &program)]);
    kept.0.extend(reflection.map(|(name, data)| (*name, &data[..])));
    let pdb = pdb::write_pdb(&kept.assemble(), hash);
    parts.extend(options.embed.then_some((*b"ILDB", program)));
    parts.push((*b"ILDN", name_part));
    (name, pdb)
}

fn add_sources(module: &mut llvm::Module, sources: &Sources, options: &DebugOptions) {
    let strings = |module: &mut llvm::Module, texts: &mut dyn Iterator<Item = &str>| {
        let strings: Vec<MetadataId> = texts.map(|text| module.md_string(text)).collect();
        module.md_node(&strings)
    };
    let (mut paths, mut files) = (Vec::new(), Vec::new());
    // The predefined macros have a file too, with a name in angle brackets.
    for file in sources.files().filter(|file| !sources.path(*file).starts_with('<')) {
        if !paths.contains(&sources.path(file)) {
            paths.push(sources.path(file));
            files.push(strings(module, &mut [sources.path(file), sources.text(file).as_str()].into_iter()));
        }
    }
    module.name_metadata("dx.source.contents", &files);
    for (name, node) in [
        ("dx.source.defines", strings(module, &mut options.defines.iter().map(String::as_str))),
        ("dx.source.mainFileName", strings(module, &mut paths.into_iter().take(1))),
        ("dx.source.args", strings(module, &mut options.arguments.iter().map(String::as_str))),
    ] {
        module.name_metadata(name, &[node]);
    }
}

impl DebugSources {
    /// Gives nothing for a container without a debug program.
    pub fn read(parts: &Parts) -> Option<DebugSources> {
        let module = bitcode::read(parts.bitcode(&[b"ILDB"])?, Extent::Declarations)?;
        let text = |node: Node| node.text().unwrap_or_default().to_owned();
        let texts = |name| Node::named(&module, name).flat_map(Node::operands).map(text).collect::<Vec<_>>();
        Some(DebugSources {
            main_file: texts("dx.source.mainFileName").concat(),
            files: Node::named(&module, "dx.source.contents")
                .map(|file| (text(file.at(0)), text(file.at(1))))
                .collect(),
            arguments: texts("dx.source.args"),
            defines: texts("dx.source.defines"),
        })
    }
}

/// The `ILDN` part: flags and a length of 16 bits each, and then the name.
fn debug_name_part(name: &str) -> Vec<u8> {
    let mut part = [&[0, 0][..], &(name.len() as u16).to_le_bytes(), name.as_bytes(), &[0]].concat();
    part.pad();
    part
}

/// The name of a container's PDB.
pub fn debug_name(parts: &Parts) -> Option<String> {
    let name = parts.get(b"ILDN")?.get(4..)?.split(|byte| *byte == 0).next()?;
    Some(String::from_utf8_lossy(name).into_owned())
}
