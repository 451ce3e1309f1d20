//! Times hlslc beside DXC on a job list, and prints the ratios as a Markdown table.

mod measure;
mod order;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use measure::Bench;

const HELP: &str = "\
Usage: cargo run --release -p hlslc-bench -- --dxc PATH [--hlslc PATH] [--runs N] [--sample N] [--chart SVG] [JOBS]
       cargo run --release -p hlslc-bench -- --order FILE [--hlslc PATH] [--sample N] [JOBS]

Times each job of the list JOBS (default: the example shaders), as `hlslc build` reads it, with both compilers.

  --dxc PATH      The DXC command. Jobs that either compiler refuses are left out.
  --hlslc PATH    The hlslc command (default: the one beside this program)
  --runs N        Take the best of N runs of each job (default: 3)
  --sample N      Time only N jobs, evenly spaced
  --chart SVG     Also draw the ratios
  --order FILE    Time nothing, but list the functions that the jobs run, for the linker. Needs valgrind.";

fn main() -> Result<()> {
    let mut list = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/shaders/shaders.jobs").to_owned();
    let mut hlslc = std::env::current_exe()?.with_file_name(format!("hlslc{}", std::env::consts::EXE_SUFFIX));
    let (mut dxc, mut chart, mut order, mut runs, mut sample) = (None, None, None, 3, usize::MAX);
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().with_context(|| format!("{argument} needs a value"));
        match argument.as_str() {
            "--dxc" => dxc = Some(command_path(&value()?)?),
            "--hlslc" => hlslc = command_path(&value()?)?,
            "--runs" => runs = value()?.parse::<std::num::NonZeroU32>()?.get(),
            "--sample" => sample = value()?.parse()?,
            "--chart" => chart = Some(value()?),
            "--order" => order = Some(value()?),
            flag if flag.starts_with('-') => bail!("{HELP}"),
            _ => list = argument,
        }
    }
    let text = std::fs::read_to_string(&list).with_context(|| format!("cannot read {list}"))?;
    let all = hlslc::read_jobs(&std::path::absolute(&list)?.to_string_lossy(), &text)?;
    let count = sample.min(all.len());
    let jobs: Vec<_> = (0..count).map(|number| all[number * all.len() / count].clone()).collect();

    let scratch = tempfile::tempdir()?;
    if let Some(path) = order {
        return Ok(std::fs::write(path, order::list(&hlslc, &jobs, scratch.path())?)?);
    }
    let results = Bench { hlslc: &hlslc, dxc: &dxc.context(HELP)?, scratch: scratch.path(), runs }.run(&jobs)?;
    print!("{}", report::table(&results));
    println!(
        "{} of {} jobs were left out. The command has {} bytes.",
        count - results.jobs.len(),
        count,
        hlslc.metadata()?.len()
    );
    chart.map_or(Ok(()), |path| Ok(std::fs::write(path, report::chart(&results))?))
}

/// Jobs run in their own folders, so a relative path must not stay one. A bare name is looked for on the path.
fn command_path(text: &str) -> Result<PathBuf> {
    Ok(if Path::new(text).components().count() > 1 { std::path::absolute(text)? } else { text.into() })
}
