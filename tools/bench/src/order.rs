//! Lists the functions that a job list runs, in the order in which the linker should lay them out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use hlslc::Job;

const HEADER: &str =
    "# Written by `hlslc-bench --order`: see docs/performance.md. An outdated line costs only speed.\n";

/// A function is listed if one job in so many runs it.
const RAREST: usize = 40;

/// A Rust symbol's name with `*` for the hashes and the numbers of copies, which change with every build.
fn pattern(symbol: &str) -> Option<String> {
    if symbol.starts_with("_ZN") {
        return Some(format!("{}17h*", symbol.rsplit_once("17h")?.0));
    }
    // The standard library has the newer form, with a hash between `Cs` and `_` for each crate.
    let mut parts = symbol.strip_prefix("_R")?.split('.').next()?.split("Cs");
    let first = format!("_R{}", parts.next()?);
    Some(parts.try_fold(first, |pattern, part| Some(format!("{pattern}Cs*_{}", part.split_once('_')?.1)))? + "*")
}

fn output_of(command: &mut Command) -> Result<String> {
    Ok(String::from_utf8(command.output().with_context(|| format!("cannot run {command:?}"))?.stdout)?)
}

/// The object file of each function of the C library, whose functions have no sections of their own.
fn libc_members() -> Result<BTreeMap<String, String>> {
    let archive = output_of(Command::new("cc").arg("-print-file-name=libc.a"))?;
    let symbols = output_of(Command::new("nm").args(["--print-file-name", "--defined-only", archive.trim()]))?;
    let member = |line: &str| Some((line.rsplit_once(' ')?.1.to_owned(), line.split(':').nth(1)?.to_owned()));
    Ok(symbols.lines().filter_map(member).collect())
}

fn functions_run(hlslc: &Path, job: &Job, scratch: &Path) -> Result<Vec<String>> {
    let profile = scratch.join("profile");
    let mut command = Command::new("valgrind");
    command.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no", "--separate-recs=1"]);
    command.arg(format!("--callgrind-out-file={}", profile.display()));
    command.arg(hlslc).args(&job.arguments).arg("-Fo").arg(scratch.join("object"));
    command.current_dir(&job.folder).stderr(Stdio::null()).status().context("cannot run valgrind")?;
    Ok(std::fs::read_to_string(profile)?.lines().filter_map(|line| line.strip_prefix("fn=")).map(From::from).collect())
}

/// What only SPIR-V needs comes first and what only DXIL needs last, each with its rarest functions outermost.
pub fn list(hlslc: &Path, jobs: &[Job], scratch: &Path) -> Result<String> {
    let mut counts = BTreeMap::<String, [i64; 2]>::new();
    let members = libc_members()?;
    let is_plain = |symbol: &&String| symbol.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    let entry =
        |symbol: &String| pattern(symbol).or_else(|| members.get(symbol).or(Some(symbol).filter(is_plain)).cloned());
    for job in jobs {
        let is_spirv = job.arguments.iter().any(|argument| argument == "-spirv");
        for function in functions_run(hlslc, job, scratch)?.iter().filter_map(entry).collect::<BTreeSet<_>>() {
            counts.entry(function).or_default()[usize::from(is_spirv)] += 1;
        }
    }
    let mut functions: Vec<_> = counts.into_iter().collect();
    functions.retain(|(_, [dxil, spirv])| dxil + spirv >= (jobs.len() / RAREST) as i64);
    functions.sort_by_key(|&(_, counts)| match counts {
        [0, spirv] => (0, spirv),
        [dxil, 0] => (2, -dxil),
        [dxil, spirv] => (1, -dxil - spirv),
    });
    Ok(functions.iter().fold(HEADER.to_owned(), |text, (function, _)| text + function + "\n"))
}

#[cfg(test)]
mod tests {
    use super::pattern;

    #[test]
    fn hashes_become_wildcards() {
        assert_eq!(pattern("_ZN5hlslc7compile17h0123456789abcdefE").unwrap(), "_ZN5hlslc7compile17h*");
        assert_eq!(pattern("_RNvNtCsgEmfK2I1SDS_4core3fmt5write.30").unwrap(), "_RNvNtCs*_4core3fmt5write*");
        assert_eq!(pattern("malloc"), None);
    }
}
