//! `IDxcCompiler`, `IDxcCompiler2` and `IDxcCompiler3`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hlslc::{Action, CommandLine, Output, SourceText};
use hlslc_dxil::Parts;

use crate::abi::{Allocated, Buffer, Guid, In, Out, Outcome, Status, WideText, answer, to_wide};
use crate::arguments::{Define, define_flags, join, texts};
use crate::includes::Files;
use crate::object::{Class, Interface, Lent, Reference, This, interface};
use crate::result::{Kind, Results};
use crate::{blob, version};

const UNNAMED_SOURCE: &str = "hlsl.hlsl";
const BUG: &str = "internal compiler error: this is a bug in hlslc; please report it with the shader and the flags";

pub struct Compiler;

impl Class for Compiler {
    const INTERFACES: &'static [Interface] = &[
        interface!([0x228b4687_5a6a_4730_900c_9702b2203f54], [compile_buffer, disassemble_buffer]),
        interface!(
            [0x8c210bf3_011f_4422_8d70_6f9acb8db617, 0xa005a9d9_b8bb_4594_b5c9_0e633bec4d37],
            [compile_blob, preprocess_blob, disassemble_blob, compile_with_debug]
        ),
        interface!(version::INFO, [version::number, version::flags, version::commit]),
        interface!(version::CUSTOM_INFO, [version::name]),
    ];
}

/// `name` takes the place of the source's name among the arguments.
fn run(source: SourceText, name: Option<String>, arguments: &[String], handler: Lent) -> Results {
    let files = Files(handler.get().ok());
    let mut line = match CommandLine::parse(arguments, &files) {
        Ok(line) => line,
        Err(error) => return Results::failure(Status::INVALID_ARGUMENT, &error.0),
    };
    (line.options.listing, line.options.dxil.separate_reflection) = (false, true);
    let path = name.or(line.input.take()).filter(|name| !name.is_empty()).unwrap_or_else(|| UNNAMED_SOURCE.into());
    let translate = match line.action {
        Action::Compile => hlslc::compile,
        Action::Preprocess => hlslc::preprocess,
        Action::Help => return Results::new(Kind::Text, Ok(blob::utf8(&hlslc::help())), ""),
        _ => return Results::failure(Status::INVALID_ARGUMENT, "only the command serves -M, -dumpbin and --version"),
    };
    match catch_unwind(AssertUnwindSafe(|| translate(&path, source, &line.options, &files))) {
        Ok(output) => results_of(&line, output),
        Err(_) => Results::failure(Status::FAILED, BUG),
    }
}

fn results_of(line: &CommandLine, output: Output) -> Results {
    let messages = hlslc::render(&[&line.warnings[..], &output.diagnostics].concat(), line.diagnostic_format, false);
    if line.action == Action::Preprocess {
        return Results::new(Kind::Hlsl, output.text.as_deref().map(blob::utf8).ok_or(Status::FAILED), &messages);
    }
    let hash = output.object.as_deref().and_then(Parts::read).and_then(|parts| parts.get(b"HASH")).map(blob::binary);
    let (paths, (pdb_name, pdb)) = (&line.outputs, output.pdb.unzip());
    let mut results = Results::new(Kind::Object, output.object.map(blob::binary).ok_or(Status::FAILED), &messages);
    results.name(Kind::Object, &paths.object);
    results.name(Kind::Errors, &paths.diagnostics);
    results.add(Kind::Pdb, pdb.map(blob::binary), pdb_name);
    results.add(Kind::ShaderHash, hash, None);
    results.add(Kind::Reflection, output.reflection_blob.map(blob::binary), paths.reflection_blob.clone());
    results.add(Kind::RootSignature, output.root_signature.map(blob::binary), paths.root_signature.clone());
    results
}

fn disassemble(object: &[u8]) -> Outcome<Reference> {
    hlslc::disassemble(object).as_deref().map(blob::utf8).ok_or(Status::CONTAINER_INVALID)
}

extern "system" fn compile_buffer(
    _: This<Compiler>,
    source: In<Buffer>,
    arguments: In<WideText>,
    count: u32,
    handler: Lent,
    id: In<Guid>,
    out: Out<Option<Reference>>,
) -> Status {
    answer(out, || {
        let source = source.get().map(|buffer| blob::decode(buffer.bytes(), buffer.code_page))?;
        Reference::new(run(source, None, &texts(arguments, count)?, handler)).query(&id.get()?)
    })
}

extern "system" fn disassemble_buffer(
    _: This<Compiler>,
    object: In<Buffer>,
    id: In<Guid>,
    out: Out<Option<Reference>>,
) -> Status {
    answer(out, || {
        Reference::new(Results::new(Kind::Disassembly, disassemble(object.get()?.bytes()), "")).query(&id.get()?)
    })
}

extern "system" fn disassemble_blob(_: This<Compiler>, object: Lent, out: Out<Option<Reference>>) -> Status {
    answer(out, || disassemble(object.get()?.bytes()))
}

extern "system" fn compile_blob(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: In<WideText>,
    count: u32,
    defines: In<Define>,
    define_count: u32,
    handler: Lent,
    out: Out<Option<Reference>>,
) -> Status {
    answer(out, || {
        let arguments = join(texts(arguments, count)?, define_flags(defines, define_count)?, entry, profile);
        Ok(Reference::new(run(blob::text_of(source.get()?), name.get(), &arguments, handler)))
    })
}

extern "system" fn preprocess_blob(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    arguments: In<WideText>,
    count: u32,
    defines: In<Define>,
    define_count: u32,
    handler: Lent,
    out: Out<Option<Reference>>,
) -> Status {
    answer(out, || {
        let arguments = [texts(arguments, count)?, define_flags(defines, define_count)?, vec!["-P".into()]].concat();
        Ok(Reference::new(run(blob::text_of(source.get()?), name.get(), &arguments, handler)))
    })
}

extern "system" fn compile_with_debug(
    _: This<Compiler>,
    source: Lent,
    name: WideText,
    entry: WideText,
    profile: WideText,
    arguments: In<WideText>,
    count: u32,
    defines: In<Define>,
    define_count: u32,
    handler: Lent,
    out: Out<Option<Reference>>,
    pdb_name: Out<Allocated>,
    pdb: Out<Option<Reference>>,
) -> Status {
    pdb_name.offer(Allocated::default);
    pdb.offer(|| None);
    answer(out, || {
        let arguments = join(texts(arguments, count)?, define_flags(defines, define_count)?, entry, profile);
        let results = run(blob::text_of(source.get()?), name.get(), &arguments, handler);
        if let Ok(product) = results.get(Kind::Pdb as u32) {
            pdb_name.offer(|| {
                Allocated::copy_of(&to_wide(product.name.as_deref().unwrap_or_default())).unwrap_or_default()
            });
            pdb.offer(|| Some(product.blob.clone()));
        }
        Ok(Reference::new(results))
    })
}
