//! The named metadata of a DXIL module.

mod annotations;
mod entries;
mod resources;

use smallvec::SmallVec;

use crate::flags::ShaderFlags;
use crate::llvm::{self, MetadataId, TypeId};
use crate::symbols::Symbols;
use crate::view_id::Dependencies;
pub use annotations::{AnnotationKind, FieldTag};
pub use entries::{ElementTag, EntryTag};
pub use resources::ViewTag;

/// Drivers need some `llvm.ident`.
pub const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// What the metadata says beside the program's declarations.
pub struct Summary<'a> {
    pub flags: ShaderFlags,
    pub dependencies: Option<&'a Dependencies>,
}

/// Which of a container's two modules is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Program,
    /// The `STAT` part: no code, and all that reflection reads.
    Reflection,
}

/// A list of the form tag, value, tag, value.
#[derive(Default)]
struct Tagged(SmallVec<[MetadataId; 16]>);

impl Tagged {
    fn add(&mut self, module: &mut llvm::Module, tag: impl Tag, value: MetadataId) {
        self.0.extend([module.md_i32(tag.number()), value]);
    }

    fn add_number(&mut self, module: &mut llvm::Module, tag: impl Tag, number: u32) {
        let value = module.md_i32(number);
        self.add(module, tag, value);
    }

    fn add_numbers(&mut self, module: &mut llvm::Module, tag: impl Tag, numbers: &[u32]) {
        let value = module.md_i32_node(numbers);
        self.add(module, tag, value);
    }

    fn add_true(&mut self, module: &mut llvm::Module, tag: impl Tag) {
        let value = module.md_bool(true);
        self.add(module, tag, value);
    }

    /// `null` if the list is empty.
    fn finish(self, module: &mut llvm::Module) -> MetadataId {
        module.md_list(&self.0)
    }
}

pub trait Tag {
    fn number(self) -> u32;
}

/// Defines the tags of one kind of list.
macro_rules! tags {
    ($name:ident { $($tag:ident = $number:literal),* $(,)? }) => {
        pub enum $name { $($tag = $number),* }

        impl super::Tag for $name {
            fn number(self) -> u32 {
                self as u32
            }
        }
    };
}
use tags;

pub fn write(symbols: &mut Symbols, summary: &Summary, purpose: Purpose) {
    let options = symbols.program.options;
    let (profile, module) = (options.profile, &mut symbols.llvm);
    let producer = [module.md_string(PRODUCER)];
    let model = [module.md_string(profile.stage.prefix()), module.md_i32(6), module.md_i32(profile.model.0.into())];
    // No validator's rules bind what reflection reads.
    let validator = if purpose == Purpose::Program { [1, options.validator.0.into()] } else { [0, 0] };
    for (name, node) in [
        ("llvm.ident", module.md_node(&producer)),
        ("dx.version", module.md_i32_node(&[1, profile.model.0.into()])),
        ("dx.valver", module.md_i32_node(&validator)),
        ("dx.shaderModel", module.md_node(&model)),
    ] {
        module.name_metadata(name, &[node]);
    }
    let has_layouts = purpose == Purpose::Reflection || options.reflects_in_program();
    let has_names = has_layouts || options.is_library() || !options.strip_reflection;
    let resources = resources::write(symbols, has_names);
    annotations::write_types(symbols, has_layouts, purpose);
    if let Some(words) =
        summary.dependencies.map(Dependencies::words).filter(|words| words.iter().any(|word| *word != 0))
    {
        let array = symbols.llvm.data(TypeId::I32, words.into_iter().map(u64::from));
        let array = [symbols.llvm.md_value(array)];
        let node = symbols.llvm.md_node(&array);
        symbols.llvm.name_metadata("dx.viewIdState", &[node]);
    }
    if options.is_library() && options.payload_qualifiers {
        annotations::write_payloads(symbols);
    }
    entries::write(symbols, summary, resources);
}
