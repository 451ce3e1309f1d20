//! `IDxcPdbUtils` and `IDxcPdbUtils2`, which differ mostly in how they give strings.

use std::sync::Mutex;

use hlslc_dxil::{DebugSources, Parts, debug_name};

use crate::abi::{Allocated, In, Out, Outcome, Status, WideText, answer, guard};
use crate::arguments::lock;
use crate::blob;
use crate::container::container_of;
use crate::object::{Class, Interface, Lent, Reference, This, interface};

#[derive(Default)]
struct Contents {
    whole: Option<Reference>,
    sources: DebugSources,
    hash: Option<Vec<u8>>,
    name: String,
    /// Each flag without its prefix, and its value.
    pairs: Vec<(String, String)>,
    /// The arguments other than defines, the entry point and the profile.
    flags: Vec<String>,
}

#[derive(Default)]
pub struct PdbReader(Mutex<Contents>);

/// A `BSTR` or an `IDxcBlobWide`.
trait StringResult: Default {
    fn new(text: &str) -> Outcome<Self>;
}

type Counted = Allocated;
type Blob = Option<Reference>;

impl StringResult for Counted {
    fn new(text: &str) -> Outcome<Self> {
        Allocated::counted_string(text)
    }
}

impl StringResult for Blob {
    fn new(text: &str) -> Outcome<Self> {
        Ok(Some(blob::wide(text)))
    }
}

impl Class for PdbReader {
    #[rustfmt::skip]
    const INTERFACES: &'static [Interface] = &[
        interface!([0xe6c9647e_9d6a_4c3b_b94c_524b5a6c343d], [
            load, source_count, source, source_name::<Counted>, flag_count, flag::<Counted>, argument_count,
            argument::<Counted>, pair_count, pair::<Counted>, define_count, define::<Counted>, profile::<Counted>,
            entry::<Counted>, main_file::<Counted>, hash, name::<Counted>, is_full, whole, absent, set_compiler, absent,
            override_arguments, override_root_signature,
        ]),
        interface!([0x4315d938_f369_4f93_95a2_252017cc3807], [
            load, source_count, source, source_name::<Blob>, zero, library, flag_count, flag::<Blob>, argument_count,
            argument::<Blob>, pair_count, pair::<Blob>, define_count, define::<Blob>, profile::<Blob>, entry::<Blob>,
            main_file::<Blob>, hash, name::<Blob>, absent, zero, absent, absent, is_full, is_reference,
        ]),
    ];
}

/// The flags that have methods of their own. Their values can be joined to them.
const SPECIAL_FLAGS: [&str; 3] = ["D", "E", "T"];

impl Contents {
    fn split_arguments(&mut self) {
        let mut arguments = self.sources.arguments.iter().peekable();
        while let Some(argument) = arguments.next() {
            let flag = argument.trim_start_matches(['-', '/']);
            let special = SPECIAL_FLAGS.into_iter().find(|name| flag.starts_with(name));
            let (name, joined) = flag.split_at(special.map_or(flag.len(), str::len));
            let takes_path = name.starts_with(['F', 'I']);
            let value = arguments
                .next_if(|next| joined.is_empty() && !next.starts_with('-') && (takes_path || !next.starts_with('/')));
            self.flags.extend([argument].into_iter().chain(value).filter(|_| special.is_none()).cloned());
            self.pairs.push((name.into(), value.map_or(joined, String::as_str).into()));
        }
    }

    fn value_of(&self, flag: &str) -> Option<&str> {
        self.pairs.iter().rev().find(|(name, _)| name == flag).map(|(_, value)| value.as_str())
    }
}

impl PdbReader {
    fn count(&self, out: Out<u32>, count: impl FnOnce(&Contents) -> usize) -> Status {
        answer(out, || Ok(count(&lock(&self.0)) as u32))
    }

    fn text<S: StringResult>(&self, out: Out<S>, text: impl FnOnce(&Contents) -> Option<&str>) -> Status {
        answer(out, || S::new(text(&lock(&self.0)).ok_or(Status::INVALID_ARGUMENT)?))
    }
}

extern "system" fn load(this: This<PdbReader>, file: Lent) -> Status {
    guard(|| {
        let container = container_of(file.get()?)?;
        let parts = Parts::read(container.bytes()).ok_or(Status::CONTAINER_INVALID)?;
        let mut contents = Contents {
            sources: DebugSources::read(&parts).unwrap_or_default(),
            whole: parts.get(b"ILDB").and(file.get().ok().cloned()),
            hash: parts.get(b"HASH").map(Vec::from),
            name: debug_name(&parts).unwrap_or_default(),
            ..Contents::default()
        };
        contents.split_arguments();
        *lock(&this.0) = contents;
        Ok(())
    })
}

extern "system" fn source_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    this.count(out, |pdb| pdb.sources.files.len())
}

extern "system" fn source(this: This<PdbReader>, index: u32, out: Out<Blob>) -> Status {
    answer(out, || Ok(blob::utf8(&lock(&this.0).sources.files.get(index as usize).ok_or(Status::INVALID_ARGUMENT)?.1)))
}

extern "system" fn source_name<S: StringResult>(this: This<PdbReader>, index: u32, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(&pdb.sources.files.get(index as usize)?.0))
}

extern "system" fn flag_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    this.count(out, |pdb| pdb.flags.len())
}

extern "system" fn flag<S: StringResult>(this: This<PdbReader>, index: u32, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(pdb.flags.get(index as usize)?))
}

extern "system" fn argument_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    this.count(out, |pdb| pdb.sources.arguments.len())
}

extern "system" fn argument<S: StringResult>(this: This<PdbReader>, index: u32, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(pdb.sources.arguments.get(index as usize)?))
}

extern "system" fn pair_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    this.count(out, |pdb| pdb.pairs.len())
}

extern "system" fn pair<S: StringResult>(this: This<PdbReader>, index: u32, name: Out<S>, value: Out<S>) -> Status {
    guard(|| {
        this.text(name, |pdb| Some(&pdb.pairs.get(index as usize)?.0)).check()?;
        this.text(value, |pdb| Some(&pdb.pairs.get(index as usize)?.1)).check()
    })
}

extern "system" fn define_count(this: This<PdbReader>, out: Out<u32>) -> Status {
    this.count(out, |pdb| pdb.sources.defines.len())
}

extern "system" fn define<S: StringResult>(this: This<PdbReader>, index: u32, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(pdb.sources.defines.get(index as usize)?))
}

extern "system" fn profile<S: StringResult>(this: This<PdbReader>, out: Out<S>) -> Status {
    this.text(out, |pdb| pdb.value_of("T").or(Some("")))
}

extern "system" fn entry<S: StringResult>(this: This<PdbReader>, out: Out<S>) -> Status {
    this.text(out, |pdb| pdb.value_of("E").or(Some("main")))
}

extern "system" fn main_file<S: StringResult>(this: This<PdbReader>, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(&pdb.sources.main_file))
}

extern "system" fn name<S: StringResult>(this: This<PdbReader>, out: Out<S>) -> Status {
    this.text(out, |pdb| Some(&pdb.name))
}

extern "system" fn hash(this: This<PdbReader>, out: Out<Blob>) -> Status {
    answer(out, || lock(&this.0).hash.clone().map(blob::binary).ok_or(Status::FAILED))
}

extern "system" fn is_full(this: This<PdbReader>) -> u32 {
    lock(&this.0).whole.is_some().into()
}

extern "system" fn is_reference(this: This<PdbReader>) -> u32 {
    let pdb = lock(&this.0);
    (pdb.whole.is_none() && !pdb.name.is_empty()).into()
}

extern "system" fn whole(this: This<PdbReader>, out: Out<Blob>) -> Status {
    answer(out, || lock(&this.0).whole.clone().ok_or(Status::FAILED))
}

/// A number of things that our PDBs never have.
extern "system" fn zero(_: This<PdbReader>, out: Out<u32>) -> Status {
    guard(|| out.set(0))
}

extern "system" fn absent(_: This<PdbReader>, out: Out<Blob>) -> Status {
    answer(out, || Err::<Reference, _>(Status::NOT_IMPLEMENTED))
}

extern "system" fn library(_: This<PdbReader>, _index: u32, _: Out<Blob>, _name: Out<Blob>) -> Status {
    Status::INVALID_ARGUMENT
}

extern "system" fn set_compiler(_: This<PdbReader>, _: Lent) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn override_arguments(_: This<PdbReader>, _: In<[WideText; 2]>, _count: u32) -> Status {
    Status::NOT_IMPLEMENTED
}

extern "system" fn override_root_signature(_: This<PdbReader>, _: WideText) -> Status {
    Status::NOT_IMPLEMENTED
}
