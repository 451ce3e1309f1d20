//! The measurements. The two compilers take turns on each job, so that a change in the machine's load hits both.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hlslc::{CommandLine, Disk, FileSystem, InFolder, Job, Target};
use wait4::Wait4;

pub struct Bench<'a> {
    pub hlslc: &'a Path,
    pub dxc: &'a Path,
    pub scratch: &'a Path,
    pub runs: u32,
}

/// The wall time of a process, and its peak resident memory in bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub time: Duration,
    pub memory: u64,
}

pub struct JobResult {
    pub is_spirv: bool,
    pub dxc: Cost,
    pub command: Cost,
    /// With `-fcheck-unused`.
    pub checked: Cost,
    pub library: Duration,
}

pub struct Results {
    pub jobs: Vec<JobResult>,
    /// All jobs with one DXC process on each core.
    pub parallel_dxc: Duration,
    pub build: Duration,
    /// `hlslc build` when nothing has changed.
    pub idle_build: Duration,
}

/// None if the process fails.
fn cost(command: &mut Command) -> Result<Option<Cost>> {
    let start = Instant::now();
    let spawned = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let used = spawned.with_context(|| format!("cannot run {:?}", command.get_program()))?.wait4()?;
    Ok(used.status.success().then(|| Cost { time: start.elapsed(), memory: used.rusage.maxrss }))
}

impl Bench<'_> {
    pub fn run(&self, jobs: &[Job]) -> Result<Results> {
        let (mut accepted, mut costs) = (Vec::new(), Vec::new());
        for job in jobs {
            if let Some(found) = self.commands(job)? {
                accepted.push(job);
                costs.push(found);
            }
        }
        ensure!(!accepted.is_empty(), "there is no job that both compilers accept");
        let (parallel_dxc, (build, idle_build)) = (self.parallel_dxc(&accepted), self.build(&accepted)?);
        // The library runs last: a child's peak memory starts from that of this process.
        let result = |(job, [dxc, command, checked]): (&&Job, [Cost; 3])| {
            let (is_spirv, library) = self.library(job)?;
            Ok(JobResult { is_spirv, dxc, command, checked, library })
        };
        Ok(Results {
            jobs: accepted.iter().zip(costs).map(result).collect::<Result<_>>()?,
            parallel_dxc,
            build,
            idle_build,
        })
    }

    /// Every run writes a new file, as a first build does.
    fn command(&self, compiler: &Path, job: &Job, object: &str) -> Command {
        let object = self.scratch.join(object);
        _ = std::fs::remove_file(&object);
        let mut command = Command::new(compiler);
        command.current_dir(&job.folder).args(&job.arguments).arg("-Fo").arg(object);
        command
    }

    /// The best runs of DXC, hlslc, and hlslc with `-fcheck-unused`.
    fn commands(&self, job: &Job) -> Result<Option<[Cost; 3]>> {
        let mut best = [Cost { time: Duration::MAX, memory: 0 }; 3];
        for _ in 0..self.runs {
            let contenders = [(self.dxc, None), (self.hlslc, None), (self.hlslc, Some("-fcheck-unused"))];
            for (best, (compiler, flag)) in best.iter_mut().zip(contenders) {
                let Some(cost) = cost(self.command(compiler, job, "object").args(flag))? else { return Ok(None) };
                *best = cost.min(*best);
            }
        }
        Ok(Some(best))
    }

    /// Whether the job writes SPIR-V, and the best time of a call that reads its files from the disk.
    fn library(&self, job: &Job) -> Result<(bool, Duration)> {
        let files = InFolder { folder: &job.folder, files: &Disk };
        let mut line = CommandLine::parse(&job.arguments, &files)?;
        line.options.listing = false;
        let input = line.input.as_deref().context("a job has no input")?;
        let mut best = Duration::MAX;
        for _ in 0..self.runs {
            let start = Instant::now();
            let output = hlslc::compile(input, files.read(input.as_ref())?, &line.options, &files);
            best = best.min(start.elapsed());
            ensure!(output.object.is_some(), "the library refuses {input}, which the command accepts");
        }
        Ok((line.options.target == Target::Spirv, best))
    }

    fn parallel_dxc(&self, jobs: &[&Job]) -> Duration {
        let (next, start) = (AtomicUsize::new(0), Instant::now());
        std::thread::scope(|scope| {
            for core in 0..std::thread::available_parallelism().map_or(1, usize::from) {
                let next = &next;
                scope.spawn(move || {
                    while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                        _ = cost(&mut self.command(self.dxc, job, &format!("core{core}")));
                    }
                });
            }
        });
        start.elapsed()
    }

    /// The best times of a whole build, and of one with nothing to do.
    fn build(&self, jobs: &[&Job]) -> Result<(Duration, Duration)> {
        let quote = |argument: &str| format!("\"{}\" ", argument.replace('"', "\\\""));
        let line = |(number, job): (usize, &&Job)| {
            let arguments: String = job.arguments.iter().map(|argument| quote(argument)).collect();
            format!("{arguments}-working-directory {}-Fo {number}.bin\n", quote(&job.folder.to_string_lossy()))
        };
        let list = self.scratch.join("all.jobs");
        std::fs::write(&list, jobs.iter().enumerate().map(line).collect::<String>())?;
        let (mut whole, mut idle) = (Duration::MAX, Duration::MAX);
        for run in 0..self.runs {
            for best in [&mut whole, &mut idle] {
                let mut command = Command::new(self.hlslc);
                command.arg("build").arg(&list).arg("-o").arg(self.scratch.join(format!("build{run}")));
                *best = cost(&mut command)?.context("hlslc build failed")?.time.min(*best);
            }
        }
        Ok((whole, idle))
    }
}
