//! The `hlslc` command.

mod formats;
mod write;

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use hlslc::{Action, CommandLine, Diagnostic, DiagnosticFormat, Disk, FileSystem, Output};
use write::Outputs;

/// The exit status after a bug in the compiler; errors in the input give 1.
const STATUS_OF_BUG: u8 = 70;

fn main() -> ExitCode {
    let arguments: Result<Vec<_>, _> = std::env::args_os().skip(1).map(|argument| argument.into_string()).collect();
    let arguments = arguments.map_err(|argument| format!("the argument {argument:?} is not valid Unicode"));
    match arguments.and_then(|arguments| CommandLine::parse(arguments, &Disk).map_err(|error| error.0)) {
        Ok(line) => run_guarded(&line),
        Err(message) => {
            show(&[Diagnostic::error(message)], DiagnosticFormat::Clang, None);
            ExitCode::FAILURE
        }
    }
}

/// Runs the command, and reports a panic as a bug of the compiler.
fn run_guarded(line: &CommandLine) -> ExitCode {
    let shader = line.input.clone().unwrap_or_default();
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let text = "this is a bug in hlslc, not in the shader; please report it with the shader and the flags";
        _ = writeln!(std::io::stderr(), "error: internal compiler error while compiling '{shader}': {text}");
        default_hook(panic);
    }));
    match std::panic::catch_unwind(|| run(line)) {
        Ok(Ok(status)) => status,
        Ok(Err(message)) => {
            show(&[Diagnostic::error(message)], line.diagnostic_format, line.color);
            ExitCode::FAILURE
        }
        Err(_) => STATUS_OF_BUG.into(),
    }
}

fn run(line: &CommandLine) -> Result<ExitCode, String> {
    let translate = match line.action {
        Action::Help => return write::print(hlslc::help().as_bytes()).map(|()| ExitCode::SUCCESS),
        Action::Version => {
            let version = concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n");
            return write::print(version.as_bytes()).map(|()| ExitCode::SUCCESS);
        }
        Action::Compile => hlslc::compile,
        Action::ListDependencies => hlslc::find_dependencies,
        _ => hlslc::preprocess,
    };
    show(&line.warnings, line.diagnostic_format, line.color);
    let input = line.input.as_deref().ok_or("no input file is given; --help explains the command")?;
    let source = Disk.read(input.as_ref()).map_err(|error| format!("cannot read '{input}': {error}"))?;
    let output = translate(input, source, &line.options, &Disk);
    if line.show_includes {
        output.files_read.iter().skip(1).for_each(|path| _ = writeln!(std::io::stderr(), "Opening file [{path}]"));
    }
    let mut files = Outputs::new(&output.files_read);
    match &line.outputs.diagnostics {
        Some(path) => files.add(path, hlslc::render(&output.diagnostics, line.diagnostic_format, false).as_bytes())?,
        None => show(&output.diagnostics, line.diagnostic_format, line.color),
    }
    if !output.has_errors() {
        add_results(line, input, &output, &mut files)?;
    }
    files.commit()?;
    Ok(if output.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn add_results(line: &CommandLine, input: &str, output: &Output, files: &mut Outputs) -> Result<(), String> {
    let paths = &line.outputs;
    let target = [&paths.object, &paths.header, &paths.listing, &paths.preprocessed].into_iter().flatten().next();
    let target = target.map_or(input, String::as_str);
    let rule = || formats::dependency_rule(target, &output.files_read);
    if line.action == Action::ListDependencies {
        return files.add_or_print(paths.dependencies.as_deref(), rule().as_bytes());
    }
    if let Some(path) = &paths.dependencies {
        files.add(path, rule().as_bytes())?;
    } else if paths.wants_dependencies {
        files.add(&Path::new(target).with_extension("d").to_string_lossy(), rule().as_bytes())?;
    }
    if let Some(text) = &output.text {
        let path = if line.action == Action::Preprocess { &paths.preprocessed } else { &paths.listing };
        files.add_or_print(path.as_deref(), text.as_bytes())?;
    }
    let Some(object) = &output.object else { return Ok(()) };
    if let Some(path) = &paths.root_signature {
        files.add(path, output.root_signature.as_ref().ok_or("-Frs: the shader has no root signature")?)?;
    }
    if let Some(path) = &paths.header {
        let variable = paths.header_variable.clone().unwrap_or_else(|| format!("g_{}", line.options.entry));
        files.add(path, formats::c_header(&variable, object)?.as_bytes())?;
    }
    paths.object.as_ref().map_or(Ok(()), |path| files.add(path, object))
}

fn show(diagnostics: &[Diagnostic], format: DiagnosticFormat, color: Option<bool>) {
    if diagnostics.is_empty() {
        return;
    }
    let color = color.unwrap_or_else(|| std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none());
    _ = std::io::stderr().write_all(hlslc::render(diagnostics, format, color).as_bytes());
}
