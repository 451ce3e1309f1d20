//! The values that flags take.

use std::str::FromStr;

use super::CommandLine;
use super::table::{Applied, Values};
use crate::spirv::{RegisterBinding, Shift, Slot};
use crate::{Profile, ResourceClass, RootSignatureVersion, ShaderModel, Stage, Target, WarningLevel};

pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        format!("'{text}' is not one of {}", names.join(", "))
    })
}

pub fn number<T: FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("'{text}' is not a valid number"))
}

pub fn slot(binding: &str, set: &str) -> Result<Slot, String> {
    Ok(Slot { binding: number(binding)?, set: number(set)? })
}

pub fn root_signature_version(text: &str) -> Result<RootSignatureVersion, String> {
    choice(text, &[("rootsig_1_0", RootSignatureVersion::V1_0), ("rootsig_1_1", RootSignatureVersion::V1_1)])
}

pub fn profile(line: &mut CommandLine, [text, ..]: Values) -> Applied {
    line.has_profile = true;
    if text.starts_with("rootsig") {
        line.options.target = Target::RootSignature;
        line.options.dxil.root_signature_version = root_signature_version(text)?;
        return Ok(());
    }
    let invalid =
        || format!("'{text}' is not a profile; write ps, vs, cs, gs, hs, ds, ms, as or lib, then _6_0 to _6_8");
    let (prefix, version) = text.split_once('_').ok_or_else(invalid)?;
    let stage = Stage::from_prefix(prefix).ok_or_else(invalid)?;
    let minor = match version.as_bytes() {
        b"6_x" => return Err("linking (lib_6_x) is not supported yet".to_owned()),
        // DXC raises the older shader models to 6.0.
        b"4_0" | b"4_1" | b"5_0" | b"5_1" => 0,
        [b'6', b'_', ..] => version[2..].parse().map_err(|_| invalid())?,
        _ => return Err(invalid()),
    };
    line.options.profile = Profile { stage, model: ShaderModel(minor) };
    Ok(())
}

pub fn define(line: &mut CommandLine, [text, ..]: Values) -> Applied {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    line.options.defines.push((name.to_owned(), value.to_owned()));
    Ok(())
}

pub fn warning(line: &mut CommandLine, [text, ..]: Values) -> Applied {
    let warnings = &mut line.options.warnings;
    let prefixes =
        [("no-error=", WarningLevel::NeverError), ("error=", WarningLevel::Error), ("no-", WarningLevel::Ignored)];
    let prefixed = prefixes.iter().find_map(|&(prefix, level)| Some((text.strip_prefix(prefix)?, level)));
    match (text, prefixed.unwrap_or((text, WarningLevel::Warning))) {
        ("error" | "no-error", _) => warnings.as_errors = text == "error",
        (_, (name, level)) => warnings.levels.push((name.to_owned(), level)),
    }
    Ok(())
}

pub fn validator_version(line: &mut CommandLine, [text, ..]: Values) -> Applied {
    let (major, minor) = text.split_once('.').ok_or_else(|| format!("'{text}' is not a version, such as 1.8"))?;
    match (number(major)?, number(minor)?) {
        version @ ((0, 0) | (1, 0..=9)) => line.options.dxil.validator_version = Some(version),
        _ => return Err(format!("there is no validator {text}; the newest is 1.9")),
    }
    Ok(())
}

pub fn shift(line: &mut CommandLine, class: ResourceClass, [amount, space, ..]: Values) -> Applied {
    let space = if space == "all" { None } else { Some(number(space)?) };
    line.options.spirv.shifts.push(Shift { class, amount: number(amount)?, space });
    Ok(())
}

pub fn register_binding(line: &mut CommandLine, [register, space, binding, set]: Values) -> Applied {
    let Some(letter @ ('b' | 's' | 't' | 'u')) = register.chars().next() else {
        return Err(format!("'{register}' is not a register, such as t0"));
    };
    let register = (letter, number(&register[1..])?);
    line.options.spirv.register_bindings.push(RegisterBinding {
        register,
        space: number(space)?,
        slot: slot(binding, set)?,
    });
    Ok(())
}

pub fn extension(line: &mut CommandLine, [name, ..]: Values) -> Applied {
    if !hlslc_spirv::is_known_extension(name) {
        return Err(format!("unknown SPIR-V extension '{name}'"));
    }
    line.options.spirv.extensions.push(name.to_owned());
    Ok(())
}

pub fn spirv_debug(line: &mut CommandLine, [kind, ..]: Values) -> Applied {
    let kinds = [
        ("file", [false, false, false]),
        ("tool", [false, false, false]),
        ("source", [true, false, false]),
        ("line", [true, true, false]),
        ("vulkan", [false, true, true]),
        ("vulkan-with-source", [true, true, true]),
    ];
    let [source, lines, non_semantic] = choice(kind, &kinds)?;
    let debug = &mut line.options.spirv.debug;
    debug.files = true;
    debug.source |= source;
    debug.lines |= lines;
    debug.non_semantic |= non_semantic;
    Ok(())
}
