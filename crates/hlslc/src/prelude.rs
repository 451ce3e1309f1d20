//! The macros that are defined before the first line.

use std::fmt::Write;

use crate::{LanguageVersion, Options};

/// DXC's, among them those that it inherits from Clang, so that headers take the same branches.
const FIXED: &str = "\
#define __HLSLC__ 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 0
#define __DXC_VERSION_COMMITS 0
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __SHADER_TARGET_MAJOR 6
";

/// The directives for the predefined macros, `-D` and `-include`.
pub fn macros(options: &Options) -> String {
    let mut text = String::with_capacity(2048);
    text.push_str(FIXED);
    let mut define = |name: &str, value: u32| _ = writeln!(text, "#define {name} {value}");
    let version = match options.language {
        LanguageVersion::V2016 => 2016,
        LanguageVersion::V2017 => 2017,
        LanguageVersion::V2018 => 2018,
        LanguageVersion::V2021 => 2021,
        LanguageVersion::V202x => 2029,
    };
    define("__HLSL_VERSION", version);
    define("__SHADER_TARGET_STAGE", options.profile.stage as u32);
    define("__SHADER_TARGET_MINOR", options.profile.model.0.into());
    if options.enable_16bit_types {
        define("__HLSL_ENABLE_16_BIT", 1);
    }
    if options.target == crate::Target::Spirv {
        define("__spirv__", 1);
        define("__SPIRV_MAJOR_VERSION__", 1);
        define("__SPIRV_MINOR_VERSION__", options.spirv.environment.minor_version());
    }
    // Each stays on one line, and the empty line after it absorbs a final backslash.
    let first_line = |text: &'_ str| text.find('\n').unwrap_or(text.len());
    for (name, value) in &options.defines {
        text.extend(["#define ", &name[..first_line(name)], " ", &value[..first_line(value)], "\n\n"]);
    }
    for path in &options.forced_includes {
        text.extend(["#include \"", &path[..first_line(path)], "\"\n"]);
    }
    text
}
