//! The shared library, as an unchanged client of DXC's sees it.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use hassle_rs::{Dxc, DxcBlob, DxcIncludeHandler, Dxil};

const SOURCE: &str = "#include \"size.h\"\nRWBuffer<uint> b; [numthreads(SIZE, DEPTH, 1)] void run() { b[0] = 1; }";

fn library_path() -> Option<PathBuf> {
    Some(std::env::current_exe().unwrap().with_file_name(format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}")))
}

struct Includes;

impl DxcIncludeHandler for Includes {
    fn load_source(&mut self, path: String) -> Option<String> {
        (path.replace('\\', "/") == "./size.h").then(|| "#define SIZE 8".to_owned())
    }
}

fn compile(dxc: &Dxc, source: &str, flags: &[&str]) -> Result<DxcBlob, String> {
    let (compiler, library) = (dxc.create_compiler().unwrap(), dxc.create_library().unwrap());
    let source = library.create_blob_with_encoding_from_str(source).unwrap();
    match compiler.compile(&source, "a.hlsl", "run", "cs_6_0", flags, Some(&mut Includes), &[("DEPTH", Some("4"))]) {
        Ok(result) => Ok(result.get_result().unwrap()),
        Err((result, _)) => Err(library.get_blob_as_string(&result.get_error_buffer().unwrap().into()).unwrap()),
    }
}

#[test]
fn compiles_reflects_and_lists() {
    let dxc = Dxc::new(library_path()).unwrap();
    let object = compile(&dxc, SOURCE, &[]).unwrap();
    let listing = dxc.create_compiler().unwrap().disassemble(&object).unwrap();
    assert!(dxc.create_library().unwrap().get_blob_as_string(&listing.into()).unwrap().contains("define void @run()"));
    assert_eq!(dxc.create_reflector().unwrap().reflect(object).unwrap().thread_group_size(), [8, 4, 1]);
    assert_eq!(compile(&dxc, SOURCE, &["-spirv"]).unwrap().as_slice::<u32>()[0], 0x0723_0203);
}

#[test]
fn errors_come_back_as_text() {
    let dxc = Dxc::new(library_path()).unwrap();
    assert!(compile(&dxc, "\nint a = b;", &[]).err().unwrap().starts_with("a.hlsl:2:9: error:"));
    assert!(compile(&dxc, "#include \"other.h\"", &[]).err().unwrap().contains("other.h"));
    assert!(compile(&dxc, SOURCE, &["-no-such-flag"]).err().unwrap().contains("unknown flag"));
}

#[test]
fn the_validator_passes_only_what_is_signed() {
    let (dxc, dxil) = (Dxc::new(library_path()).unwrap(), Dxil::new(library_path()).unwrap());
    let validator = dxil.create_validator().unwrap();
    assert_eq!(validator.version().unwrap(), (1, 8));
    let mut bytes = validator.validate(compile(&dxc, SOURCE, &[]).unwrap()).ok().unwrap().to_vec::<u8>();
    *bytes.last_mut().unwrap() ^= 1;
    let damaged = dxc.create_library().unwrap().create_blob_with_encoding(&bytes).unwrap();
    assert!(validator.validate(damaged.into()).is_err());
}

#[test]
fn debug_information_comes_with_its_name() {
    let dxc = Dxc::new(library_path()).unwrap();
    let source = dxc
        .create_library()
        .unwrap()
        .create_blob_with_encoding_from_str("[numthreads(1, 1, 1)] void run() {}")
        .unwrap();
    let compiler = dxc.create_compiler().unwrap();
    let (_, name, pdb) =
        compiler.compile_with_debug(&source, "a.hlsl", "run", "cs_6_0", &["-Zi"], None, &[]).ok().unwrap();
    assert!(name.ends_with(".pdb") && pdb.as_slice::<u8>().starts_with(b"Microsoft C/C++ MSF 7.00"));
}

#[test]
fn threads_get_the_bytes_of_the_rust_library() {
    let line = hlslc::CommandLine::parse(["-Tcs_6_0", "-Erun", "-DDEPTH=4"], &hlslc::Disk).unwrap();
    let mut files = hlslc::MemoryFiles::default();
    let expected =
        hlslc::compile("a.hlsl", SOURCE.into(), &line.options, files.add("size.h", "#define SIZE 8")).object.unwrap();
    let dxc = Dxc::new(library_path()).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                (0..10).for_each(|_| assert_eq!(compile(&dxc, SOURCE, &[]).unwrap().as_slice::<u8>(), expected))
            });
        }
    });
}
