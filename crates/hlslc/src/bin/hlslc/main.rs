//! The `hlslc` command.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod build;
mod formats;
mod results;
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
mod start;
mod write;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use hlslc::{Action, CommandLine, Diagnostic, DiagnosticFormat, Disk, FileSystem, Options, Output, SourceText};
use write::Outputs;

/// The exit status.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    /// An error in the input.
    Failure = 1,
    Bug = 70,
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() {
    std::process::exit(run_command() as i32)
}

fn run_command() -> Status {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|argument| format!("the argument {argument:?} is not valid Unicode"));
    let status = arguments.and_then(|arguments| match arguments.split_first() {
        Some((first, rest)) if first == "build" => build::run(rest),
        _ => CommandLine::parse(arguments, &Disk).map(|line| run_guarded(&line)).map_err(|error| error.0),
    });
    status.unwrap_or_else(|message| {
        show(&[Diagnostic::error(message)], DiagnosticFormat::Clang, None);
        Status::Failure
    })
}

fn bug_message(shader: &str) -> String {
    format!(
        "internal compiler error while compiling '{shader}': this is a bug in hlslc; please report it with the shader and the flags"
    )
}

/// Runs the command, and reports a panic as a bug of the compiler.
fn run_guarded(line: &CommandLine) -> Status {
    let (message, status) = match std::panic::catch_unwind(|| run(line)) {
        Ok(Ok(status)) => return status,
        Ok(Err(message)) => (message, Status::Failure),
        Err(_) => (bug_message(line.input.as_deref().unwrap_or_default()), Status::Bug),
    };
    show(&[Diagnostic::error(message)], line.diagnostic_format, line.color);
    status
}

fn translator(action: Action) -> fn(&str, SourceText, &Options, &dyn FileSystem) -> Output {
    match action {
        Action::Preprocess => hlslc::preprocess,
        Action::ListDependencies => hlslc::find_dependencies,
        _ => hlslc::compile,
    }
}

fn run(line: &CommandLine) -> Result<Status, String> {
    match line.action {
        Action::Help => write::print(hlslc::help().as_bytes())?,
        Action::Version => write::print(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())?,
        _ => return translate(line),
    }
    Ok(Status::Success)
}

fn translate(line: &CommandLine) -> Result<Status, String> {
    show(&line.warnings, line.diagnostic_format, line.color);
    let input = line.input.as_deref().ok_or("no input file is given; --help explains the command")?;
    let unreadable = |error| format!("cannot read '{input}': {error}");
    let output = match line.action {
        Action::Inspect => inspect(input, std::fs::read(input).map_err(unreadable)?, &line.options)?,
        action => translator(action)(input, Disk.read(input.as_ref()).map_err(unreadable)?, &line.options, &Disk),
    };
    for path in output.files_read.iter().skip(1).filter(|_| line.show_includes) {
        _ = writeln!(std::io::stderr(), "Opening file [{path}]");
    }
    for (stage, time) in &output.times {
        _ = writeln!(std::io::stderr(), "{:9.3} ms  {stage}", time.as_secs_f64() * 1000.0);
    }
    if line.outputs.diagnostics.is_none() {
        show(&output.diagnostics, line.diagnostic_format, line.color);
    }
    let inputs: Vec<_> = output.files_read.iter().map(PathBuf::from).collect();
    let mut files = Outputs::in_folder(Path::new(""), &inputs);
    results::add(line, &output, &mut files)?;
    files.commit()?;
    Ok(if output.has_errors() { Status::Failure } else { Status::Success })
}

/// Presents a finished object as if it had been compiled now.
fn inspect(path: &str, object: Vec<u8>, options: &Options) -> Result<Output, String> {
    let mut output = Output::default();
    if options.listing {
        let not_an_object = || format!("'{path}' is neither a DXIL program nor a SPIR-V module, or is damaged");
        output.text = Some(hlslc::disassemble(&object).ok_or_else(not_an_object)?);
    }
    (output.object, output.files_read) = (Some(object), vec![path.to_owned()]);
    Ok(output)
}

fn show(diagnostics: &[Diagnostic], format: DiagnosticFormat, color: Option<bool>) {
    if diagnostics.is_empty() {
        return;
    }
    let color = color.unwrap_or_else(|| std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none());
    _ = std::io::stderr().write_all(hlslc::render(diagnostics, format, color).as_bytes());
}
