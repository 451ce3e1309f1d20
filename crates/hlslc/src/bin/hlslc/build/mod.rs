//! `hlslc build`: a list of jobs, on all cores, without those that are up to date.

mod cache;
mod plan;
mod state;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use hlslc::{Batch, Diagnostic, Disk, FileSystem, InFolder};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::Status;
use crate::write::{self, Outputs};
use cache::FileCache;
use plan::Task;
use state::{Record, State};

const HELP: &str = "\
Compiles a list of jobs on all cores, and skips those that are up to date.

Usage: hlslc build JOBS [-o FOLDER] [-j THREADS] [--force] [-- FLAGS]

Each line of JOBS has the arguments of one compile. A set, as in -D SHADOWS={0,1}, makes a job for each value.

  -o FOLDER     Where output paths start from (default: the folder of JOBS)
  -j THREADS    How many jobs run at once (default: one for each core)
  --force       Also compile the jobs that are up to date
  -- FLAGS      Add flags to every job
";

struct Settings<'a> {
    list: &'a str,
    folder: PathBuf,
    threads: usize,
    force: bool,
    flags: &'a [String],
}

enum Outcome {
    UpToDate(Record),
    Built(Record),
    Failed,
}

struct Build {
    files: FileCache,
    batch: Batch,
    folder: PathBuf,
    shown: Mutex<HashSet<Diagnostic>>,
    progress: ProgressBar,
}

pub fn run(arguments: &[String]) -> Result<Status, String> {
    let Some(settings) = read_settings(arguments)? else {
        return write::print(HELP.as_bytes()).map(|()| Status::Success);
    };
    let text =
        Disk.read(settings.list.as_ref()).map_err(|error| format!("cannot read '{}': {error}", settings.list))?;
    let jobs = match hlslc::read_jobs(settings.list, text.as_str()) {
        Ok(jobs) => jobs,
        Err(diagnostic) => {
            crate::show(&[*diagnostic], Default::default(), None);
            return Ok(Status::Failure);
        }
    };
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build().map_err(|error| error.to_string())?;
    let progress = ProgressBar::new(jobs.len() as u64);
    progress
        .set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta}").map_err(|error| error.to_string())?);
    let build = Build {
        files: FileCache::default(),
        batch: Batch::default(),
        folder: settings.folder,
        shown: Mutex::default(),
        progress,
    };
    let state_path =
        build.folder.join(format!(".{}.state", Path::new(settings.list).file_name().unwrap_or_default().display()));
    let (state, tasks) = pool.join(
        || if settings.force { State::default() } else { State::load(&state_path) },
        || plan::tasks(jobs, settings.flags, &build.files),
    );
    let outcomes: Vec<_> =
        pool.install(|| tasks.par_iter().with_max_len(1).map(|task| build.run(task, &state)).collect());
    build.progress.finish_and_clear();
    build.finish(outcomes, &state, &state_path)
}

/// None for `--help`.
fn read_settings(mut rest: &[String]) -> Result<Option<Settings<'_>>, String> {
    let (mut list, mut folder, mut threads, mut force) = (None, None, 0, false);
    while let Some(argument) = rest.split_off_first() {
        let mut value = || rest.split_off_first().ok_or_else(|| format!("'{argument}' must be followed by a value"));
        match argument.as_str() {
            "--" => break,
            "--help" | "-help" | "-h" => return Ok(None),
            "--force" => force = true,
            "-o" => folder = Some(PathBuf::from(value()?)),
            "-j" => threads = value()?.parse().map_err(|_| "'-j' must be followed by a number")?,
            _ if argument.starts_with('-') || list.is_some() => {
                return Err(format!("unknown argument '{argument}'; flags for the jobs go after '--'"));
            }
            _ => list = Some(argument.as_str()),
        }
    }
    let list = list.ok_or("no job list is given; 'hlslc build --help' explains the command")?;
    let folder = folder.unwrap_or_else(|| Path::new(list).parent().unwrap_or(Path::new("")).to_owned());
    Ok(Some(Settings { list, folder, threads, force, flags: rest }))
}

impl Build {
    fn run(&self, task: &Result<Task, Box<Diagnostic>>, state: &State) -> Outcome {
        let outcome = match task {
            Err(diagnostic) => self.fail(Diagnostic::clone(diagnostic)),
            Ok(task) => match state.fresh_record(task.key, &self.files, &self.folder) {
                Some(record) => Outcome::UpToDate(record),
                None => {
                    let compiled = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.compile(task)));
                    let bug = || crate::bug_message(task.line.input.as_deref().unwrap_or_default());
                    compiled.unwrap_or_else(|_| Err(bug())).unwrap_or_else(|message| self.fail(task.error(message)))
                }
            },
        };
        self.progress.inc(1);
        outcome
    }

    fn fail(&self, diagnostic: Diagnostic) -> Outcome {
        self.show_new(vec![diagnostic], None);
        Outcome::Failed
    }

    fn compile(&self, task: &Task) -> Result<Outcome, String> {
        let (line, files) = (&task.line, InFolder { folder: &task.job.folder, files: &self.files });
        let input = line.input.as_deref().unwrap_or_default();
        let source = files.read(input.as_ref()).map_err(|error| format!("cannot read '{input}': {error}"))?;
        let output = match line.action {
            hlslc::Action::Compile if task.has_siblings => self.batch.compile(input, source, &line.options, &files),
            action => crate::translator(action)(input, source, &line.options, &files),
        };
        self.show_new(line.warnings.iter().chain(&output.diagnostics).cloned().collect(), Some(task));
        let inputs: Vec<_> = output.files_read.iter().map(|path| task.job.folder.join(path)).collect();
        let mut outputs = Outputs::in_folder(&self.folder, &inputs);
        crate::results::add(line, &output, &mut outputs)?;
        let written = outputs.commit()?;
        if output.has_errors() {
            return Ok(Outcome::Failed);
        }
        let missing = output.files_missing.iter().map(|path| task.job.folder.join(path));
        Ok(Outcome::Built(Record::new(
            task.key,
            inputs.iter().cloned().chain(missing),
            written,
            &self.files,
            &self.folder,
        )))
    }

    /// Shows the diagnostics that no other job has had, and with the first error the job that has it.
    fn show_new(&self, mut diagnostics: Vec<Diagnostic>, task: Option<&Task>) {
        if diagnostics.is_empty() {
            return;
        }
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        diagnostics.retain(|diagnostic| {
            let mut anywhere = diagnostic.clone();
            anywhere.included_from.clear();
            shown.insert(anywhere)
        });
        let error = diagnostics.iter_mut().find(|diagnostic| diagnostic.severity == hlslc::Severity::Error);
        if let (Some(error), Some(task)) = (error, task) {
            error.notes.push(task.note());
        }
        let (format, color) = task.map_or(Default::default(), |task| (task.line.diagnostic_format, task.line.color));
        self.progress.suspend(|| crate::show(&diagnostics, format, color));
    }

    /// Saves what is now up to date, and sums the build up.
    fn finish(&self, outcomes: Vec<Outcome>, before: &State, state_path: &Path) -> Result<Status, String> {
        let total = outcomes.len();
        let up_to_date = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::UpToDate(_))).count();
        let record = |outcome| {
            if let Outcome::UpToDate(record) | Outcome::Built(record) = outcome { Some(record) } else { None }
        };
        let records: Vec<Record> = outcomes.into_iter().filter_map(record).collect();
        let (built, failed) = (records.len() - up_to_date, total - records.len());
        if built > 0 || up_to_date != before.len() {
            state::save(&records, state_path)?;
        }
        let shared = self.batch.shared_count();
        let summary = format!(
            "{total} jobs: {} compiled, {shared} the same as another, {up_to_date} up to date, {failed} failed\n",
            built.saturating_sub(shared)
        );
        write::print(summary.as_bytes())?;
        Ok(if failed == 0 { Status::Success } else { Status::Failure })
    }
}
