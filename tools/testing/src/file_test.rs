//! Tests that are `.hlsl` files, whose comments say what to expect.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use hlslc::{CommandLine, Disk, FileSystem, Options, Output, Severity};
use libtest_mimic::{Arguments, Trial};

const DEFAULT_PROFILE: &str = "cs_6_6";
const TOLERANCE: f32 = 1e-4;

/// What is done with each object that a test makes.
pub trait Oracle: Sync {
    fn validate(&self, object: &[u8], options: &Options) -> Result<()>;

    /// Runs one group, and gives the words at `u0`.
    fn run(&self, object: &[u8], options: &Options, input: &[u32]) -> Result<Vec<u32>>;
}

#[derive(Clone, Copy, Debug)]
enum Word {
    Integer(u32),
    Float(f32),
}

#[derive(Clone, Default)]
struct FileTest {
    path: PathBuf,
    variants: Vec<String>,
    targets: Vec<String>,
    input: Vec<Word>,
    expected: Vec<Word>,
    /// The target, whether the listing has the text, and the text.
    listed: Vec<(String, bool, String)>,
    /// With the line and a part of the message.
    diagnostics: Vec<(Severity, u32, String)>,
}

/// Runs every file under `tests/` for each of its targets and sets of flags.
pub fn run_all(oracle: Option<&'static dyn Oracle>) -> Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    let mut trials = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "hlsl") {
            continue;
        }
        let name = path.strip_prefix(&root)?.display().to_string();
        let test = FileTest::read(path).with_context(|| format!("in {name}"))?;
        for (target, flags) in
            test.targets.iter().flat_map(|target| test.variants.iter().map(move |flags| (target, flags)))
        {
            let (test, target, flags) = (test.clone(), target.clone(), flags.clone());
            let name = format!("{name} {target} {flags}").trim_end().to_owned();
            trials.push(Trial::test(name, move || {
                Ok(test.check(&target, &flags, oracle).map_err(|error| format!("{error:#}"))?)
            }));
        }
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

impl FileTest {
    fn read(path: PathBuf) -> Result<FileTest> {
        let text = Disk.read(&path)?;
        let mut test = FileTest { path, ..FileTest::default() };
        for (line, number) in text.as_str().lines().zip(1..) {
            for (key, value) in line.split("// ").skip(1).filter_map(|comment| comment.split_once(':')) {
                test.add(key, value.trim(), number)?;
            }
        }
        ensure!(test.expected.len() + test.listed.len() + test.diagnostics.len() > 0, "the test expects nothing");
        if test.variants.is_empty() {
            test.variants.push(String::new());
        }
        if test.targets.is_empty() {
            test.targets = vec!["dxil".into(), "spirv".into()];
        }
        Ok(test)
    }

    fn add(&mut self, key: &str, value: &str, line: u32) -> Result<()> {
        let words = || value.split_whitespace().map(Word::parse).collect::<Result<Vec<_>>>();
        match key {
            "flags" => self.variants.push(value.into()),
            "targets" => self.targets.extend(value.split_whitespace().map(String::from)),
            "input" => self.input.extend(words()?),
            "expect" => self.expected.extend(words()?),
            "dxil" | "spirv" => self.listed.push((key.into(), true, value.into())),
            "dxil-not" | "spirv-not" => self.listed.push((key.trim_end_matches("-not").into(), false, value.into())),
            "error" => self.diagnostics.push((Severity::Error, line, value.into())),
            "warning" => self.diagnostics.push((Severity::Warning, line, value.into())),
            _ => {}
        }
        Ok(())
    }

    fn check(&self, target: &str, flags: &str, oracle: Option<&dyn Oracle>) -> Result<()> {
        let mut options = options_for(target, flags)?;
        options.listing = self.listed.iter().any(|(listed, ..)| listed == target);
        let compile =
            || anyhow::Ok(hlslc::compile(&self.path.to_string_lossy(), Disk.read(&self.path)?, &options, &Disk));
        let output = compile()?;
        self.check_diagnostics(&output)?;
        let Some(object) = &output.object else { return Ok(()) };
        ensure!(compile()?.object.as_ref() == Some(object), "a second compile gives other bytes");
        let listing = squeeze(output.text.as_deref().unwrap_or_default());
        for (_, is_there, text) in self.listed.iter().filter(|(listed, ..)| listed == target) {
            let fault = if *is_there { "lacks" } else { "has" };
            ensure!(
                listing.contains(&squeeze(text)) == *is_there,
                "the listing {fault} `{text}`:\n{}",
                output.text.as_deref().unwrap_or_default()
            );
        }
        let Some(oracle) = oracle else { return Ok(()) };
        oracle.validate(object, &options)?;
        if !self.expected.is_empty() {
            let input: Vec<u32> = self.input.iter().map(|word| word.bits()).collect();
            self.check_results(&oracle.run(object, &options, &input)?)?;
        }
        Ok(())
    }

    fn check_diagnostics(&self, output: &Output) -> Result<()> {
        let shown = || hlslc::render(&output.diagnostics, hlslc::DiagnosticFormat::Clang, false);
        let is_match = |found: &hlslc::Diagnostic, (severity, line, text): &(Severity, u32, String)| {
            found.severity == *severity
                && found.place.as_ref().is_some_and(|place| place.line == *line)
                && found.message.contains(text)
        };
        for wanted in &self.diagnostics {
            ensure!(
                output.diagnostics.iter().any(|found| is_match(found, wanted)),
                "missing {wanted:?} in:\n{}",
                shown()
            );
        }
        let checks_warnings = self.diagnostics.iter().any(|(severity, ..)| *severity == Severity::Warning);
        for found in output.diagnostics.iter().filter(|found| found.severity == Severity::Error || checks_warnings) {
            ensure!(
                self.diagnostics.iter().any(|wanted| is_match(found, wanted)),
                "unexpected `{}` in:\n{}",
                found.message,
                shown()
            );
        }
        Ok(())
    }

    fn check_results(&self, found: &[u32]) -> Result<()> {
        let wrong: Vec<String> = (self.expected.iter().zip(found).enumerate())
            .filter(|(_, (wanted, found))| !wanted.accepts(**found))
            .map(|(index, (wanted, &found))| {
                format!("word {index}: expected {wanted:?}, found {} ({:?})", found as i32, f32::from_bits(found))
            })
            .collect();
        ensure!(wrong.is_empty() && found.len() >= self.expected.len(), "{}", wrong.join("\n"));
        Ok(())
    }
}

/// The options for a target and a test's flags. A compute shader and Vulkan 1.3 are the defaults.
pub fn options_for(target: &str, flags: &str) -> Result<Options> {
    let mut arguments: Vec<&str> = flags.split_whitespace().collect();
    if !arguments.contains(&"-T") {
        arguments.extend(["-T", DEFAULT_PROFILE]);
    }
    match target {
        "dxil" => {}
        "spirv" if flags.contains("-fspv-target-env") => arguments.push("-spirv"),
        "spirv" => arguments.extend(["-spirv", "-fspv-target-env=vulkan1.3"]),
        _ => bail!("there is no target '{target}'"),
    }
    let line = CommandLine::parse(arguments.into_iter().map(String::from).collect::<Vec<_>>(), &Disk);
    Ok(line.map_err(|error| anyhow::anyhow!(error.0))?.options)
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Word {
    fn parse(text: &str) -> Result<Word> {
        Ok(match (text.strip_prefix("0x"), text.parse::<i64>()) {
            (Some(digits), _) => Word::Integer(u32::from_str_radix(digits, 16)?),
            (None, Ok(number)) => Word::Integer(number as u32),
            (None, Err(_)) => Word::Float(text.parse().with_context(|| format!("'{text}' is not a number"))?),
        })
    }

    fn bits(self) -> u32 {
        match self {
            Word::Integer(bits) => bits,
            Word::Float(number) => number.to_bits(),
        }
    }

    fn accepts(self, bits: u32) -> bool {
        match (self, f32::from_bits(bits)) {
            (Word::Float(wanted), found) if wanted.is_nan() => found.is_nan(),
            (Word::Float(wanted), found) if wanted.is_finite() => {
                (wanted - found).abs() <= TOLERANCE * wanted.abs().max(1.0)
            }
            _ => self.bits() == bits,
        }
    }
}
