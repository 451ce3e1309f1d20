//! What the last build read and wrote, which tells the jobs that are up to date.
//!
//! The state is written last, and only vouches for outputs with the very size and time that it records. So a build
//! that is killed can leave a job looking stale, but never looking fresh.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::UNIX_EPOCH;

use xxhash_rust::xxh3::xxh3_64;

use super::cache::FileCache;
use crate::write::Outputs;

/// A path, and the hash of an input's text or the stamp of an output.
type Version = (PathBuf, u64);

/// The file's JSON: the compiler's stamp, the inputs, and for each job its key, its inputs' indices and its outputs.
type Stored = (u64, Vec<Version>, Vec<(u64, Vec<usize>, Vec<Version>)>);

/// A job that is built.
pub struct Record {
    key: u64,
    /// With the places where an include was looked for in vain.
    inputs: Vec<Arc<Version>>,
    outputs: Vec<Version>,
}

#[derive(Default)]
pub struct State {
    /// Each with whether it is still the same, once that is known.
    inputs: Vec<(Arc<Version>, OnceLock<bool>)>,
    jobs: HashMap<u64, (Vec<usize>, Vec<Version>)>,
}

/// A hash of a file's size and time of change.
fn stamp(path: &Path) -> Option<u64> {
    let metadata = std::fs::metadata(path).ok()?;
    let time = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some(xxh3_64([time.as_nanos(), metadata.len().into()].map(u128::to_le_bytes).as_flattened()))
}

fn compiler_stamp() -> Option<u64> {
    stamp(&std::env::current_exe().ok()?)
}

impl Record {
    /// The paths of `outputs` start from `folder`.
    pub fn new(
        key: u64,
        inputs: impl Iterator<Item = PathBuf>,
        outputs: Vec<PathBuf>,
        files: &FileCache,
        folder: &Path,
    ) -> Record {
        let input = |path: PathBuf| {
            let hash = files.hash(&path);
            Arc::new((path, hash))
        };
        let output = |path: PathBuf| {
            let stamp = stamp(&folder.join(&path)).unwrap_or(0);
            (path, stamp)
        };
        Record { key, inputs: inputs.map(input).collect(), outputs: outputs.into_iter().map(output).collect() }
    }
}

impl State {
    /// A state that is missing, damaged or from another compiler is empty.
    pub fn load(path: &Path) -> State {
        let stored = std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let Some((_, inputs, jobs)) = stored.filter(|(compiler, ..)| Some(*compiler) == compiler_stamp()) else {
            return State::default();
        };
        State {
            inputs: inputs.into_iter().map(|version| (Arc::new(version), OnceLock::new())).collect(),
            jobs: jobs.into_iter().map(|(key, inputs, outputs)| (key, (inputs, outputs))).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    /// The job's record, if none of its inputs and outputs has changed.
    pub fn fresh_record(&self, key: u64, files: &FileCache, folder: &Path) -> Option<Record> {
        let (inputs, outputs) = self.jobs.get(&key)?;
        let unchanged = |&index: &usize| {
            let (version, is_same) = self.inputs.get(index)?;
            is_same.get_or_init(|| files.hash(&version.0) == version.1).then(|| version.clone())
        };
        let inputs = inputs.iter().map(unchanged).collect::<Option<_>>()?;
        let is_intact = outputs.iter().all(|(path, recorded)| stamp(&folder.join(path)) == Some(*recorded));
        is_intact.then(|| Record { key, inputs, outputs: outputs.clone() })
    }
}

pub fn save(records: &[Record], path: &Path) -> Result<(), String> {
    let (mut inputs, mut indices) = (Vec::new(), HashMap::new());
    let mut jobs = Vec::new();
    for record in records {
        let mut own = Vec::new();
        for version in &record.inputs {
            own.push(*indices.entry(version.0.as_os_str()).or_insert_with(|| {
                inputs.push(Version::clone(version));
                inputs.len() - 1
            }));
        }
        jobs.push((record.key, own, record.outputs.clone()));
    }
    let stored: Stored = (compiler_stamp().unwrap_or(0), inputs, jobs);
    let bytes = serde_json::to_vec(&stored).map_err(|error| format!("cannot record the build: {error}"))?;
    let mut file = Outputs::in_folder(Path::new(""), &[]);
    file.add(&path.to_string_lossy(), &bytes)?;
    file.commit().map(drop)
}
