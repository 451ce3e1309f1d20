//! From the jobs of a list to checked command lines, each with outputs of its own.

use std::collections::HashMap;
use std::path::Path;

use hlslc::{Action, CommandLine, Diagnostic, InFolder, Job, Severity, Target};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::cache::FileCache;

pub struct Task {
    pub job: Job,
    pub line: CommandLine,
    /// A hash of its folder, input, options and output paths.
    pub key: u64,
    /// Another job has the same file, entry point and profile, and so may have the same text.
    pub has_siblings: bool,
}

fn error_in(job: &Job, message: String) -> Diagnostic {
    let mut error = Diagnostic::error(message);
    error.place = Some(job.place.clone());
    error
}

impl Task {
    pub fn error(&self, message: String) -> Diagnostic {
        error_in(&self.job, message)
    }

    /// Says which job an error belongs to.
    pub fn note(&self) -> Diagnostic {
        let with = if self.job.choices.is_empty() { "" } else { ", with " };
        let mut note = self.error(format!("in this job{with}{}", self.job.choices.join(" ")));
        note.severity = Severity::Note;
        note
    }
}

/// A job that is wrong gives an error in its place.
pub fn tasks(jobs: Vec<Job>, flags: &[String], files: &FileCache) -> Vec<Result<Task, Box<Diagnostic>>> {
    let mut tasks: Vec<_> = jobs.into_par_iter().map(|job| task(job, flags, files)).collect();
    let family = |task: &Task| (task.line.input.clone(), task.line.options.entry.clone(), task.line.options.profile);
    let (mut writers, mut family_sizes) = (HashMap::new(), HashMap::new());
    for slot in &mut tasks {
        let Ok(task) = slot else { continue };
        *family_sizes.entry(family(task)).or_insert(0) += 1;
        let clash = crate::results::paths(&task.line)
            .find_map(|path| Some((path, writers.insert(path.to_owned(), task.job.place.line)?)));
        if let Some((path, line)) = clash {
            *slot = Err(task
                .error(format!(
                    "a job of line {line} also writes '{path}'; put {{NAME}} in the path for each set of a define"
                ))
                .into());
        }
    }
    tasks.iter_mut().flatten().for_each(|task| task.has_siblings = family_sizes[&family(task)] > 1);
    tasks
}

fn task(job: Job, flags: &[String], files: &FileCache) -> Result<Task, Box<Diagnostic>> {
    let view = InFolder { folder: &job.folder, files };
    let mut line =
        CommandLine::parse(job.arguments.iter().chain(flags), &view).map_err(|error| error_in(&job, error.0))?;
    let Some(input) = line.input.as_deref().filter(|_| matches!(line.action, Action::Compile | Action::Preprocess))
    else {
        return Err(error_in(&job, "a job needs a file to compile".to_owned()).into());
    };
    if crate::results::paths(&line).next().is_none() {
        let path = default_output(input, &line, &job.choices);
        *if line.action == Action::Compile { &mut line.outputs.object } else { &mut line.outputs.preprocessed } =
            Some(path);
    }
    line.options.listing = line.outputs.listing.is_some();
    let key = xxh3_64(format!("{:?}", (&job.folder, &line)).as_bytes());
    Ok(Task { job, line, key, has_siblings: false })
}

/// `lit.hlsl -T ps_6_6 -E main -D FOG={0,1}` writes `lit.main.FOG=0.dxil` and `lit.main.FOG=1.dxil`.
fn default_output(input: &str, line: &CommandLine, choices: &[String]) -> String {
    let extension = match line.options.target {
        _ if line.action == Action::Preprocess => "i",
        Target::Spirv => "spv",
        _ => "dxil",
    };
    let stem = Path::new(input).file_stem().unwrap_or_default().to_string_lossy();
    let parts = [&*stem, &line.options.entry].into_iter().chain(choices.iter().map(String::as_str)).chain([extension]);
    parts.collect::<Vec<_>>().join(".").replace(|c: char| !c.is_alphanumeric() && !"._-=+".contains(c), "_")
}
