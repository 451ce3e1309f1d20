//! Compiling many permutations, of which those that preprocess to the same text are compiled once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hlslc_preprocess::Preprocessed;
use hlslc_source::{Diagnostics, Name, Names};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{FileSystem, Options, Output, SourceText, pipeline};

/// Remembers objects, so that permutations whose defines make no difference share one. Threads can share a batch.
#[derive(Default)]
pub struct Batch {
    /// None for a text that had an error: each permutation reports its own.
    objects: Mutex<HashMap<u128, Arc<OnceLock<Option<Output>>>>>,
    shared: AtomicUsize,
}

impl Batch {
    /// Gives the same object as [`compile`](crate::compile). If an earlier call had the same path, options other than
    /// defines, and preprocessed text, its object is copied, and its warnings are not repeated.
    pub fn compile(&self, path: &str, source: SourceText, options: &Options, files: &dyn FileSystem) -> Output {
        // Debug information holds the defines and the lines.
        let has_debug_info = options.debug_info || options.spirv.debug.files;
        let goal = if has_debug_info { pipeline::Goal::Object } else { pipeline::Goal::SharedObject(self) };
        pipeline::run(path, source, options, files, goal)
    }

    /// How many calls have copied an object.
    pub fn shared_count(&self) -> usize {
        self.shared.load(Ordering::Relaxed)
    }

    /// A hash of all that the stages after the preprocessor depend on.
    pub(crate) fn key(
        path: &str,
        options: &Options,
        unit: &Preprocessed,
        names: &Names,
        diagnostics: &Diagnostics,
    ) -> u128 {
        let options = Options { defines: Vec::new(), ..options.clone() };
        let pragmas: Vec<_> = diagnostics.pragmas().collect();
        let mut hasher = Xxh3::new();
        hasher.update(format!("{:?}", (path, options, pragmas, unit.final_macro.is_some())).as_bytes());
        // A name's index depends on the defines, so its spelling stands for it.
        let spellings: Vec<u64> =
            (0..names.count()).map(|index| xxh3_64(names[Name::from_index(index)].as_bytes())).collect();
        let mut words = Vec::with_capacity(512);
        for tokens in unit.tokens.chunks(512).chain(unit.final_macro.as_deref()) {
            words.clear();
            words.extend(tokens.iter().map(|token| (spellings[token.name.index()] ^ token.kind as u64).to_le_bytes()));
            hasher.update(words.as_flattened());
        }
        hasher.digest128()
    }

    /// Runs `compile`, or else `finish` with the object that another call made for `key`. One of them gets `session`.
    pub(crate) fn share<S>(
        &self,
        key: u128,
        output: Output,
        session: S,
        compile: impl FnOnce(S, Output) -> Output,
        finish: impl FnOnce(S, Output) -> Output,
    ) -> Output {
        let cell = self.objects.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let (mut work, mut own) = (Some((compile, session, output)), None);
        let known = cell.get_or_init(|| {
            let (compile, session, output) = work.take()?;
            let made = own.insert(compile(session, output));
            made.object.is_some().then(|| Output { diagnostics: Vec::new(), times: Vec::new(), ..made.clone() })
        });
        match (work, known.clone()) {
            (None, _) => own.unwrap_or_default(),
            (Some((compile, session, output)), None) => compile(session, output),
            (Some((_, session, output)), Some(known)) => {
                self.shared.fetch_add(1, Ordering::Relaxed);
                finish(session, Output { files_read: output.files_read, files_missing: output.files_missing, ..known })
            }
        }
    }
}
