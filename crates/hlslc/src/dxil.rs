//! The DXIL back end's view of the options.

use hlslc_dxil::{DebugOptions, DenormalMode, Packing, ValidatorVersion};
use hlslc_lang::RootSignatureText;
use hlslc_preprocess::{Token, TokenKind};
use hlslc_source::{Location, Names};

use crate::{Denormals, Options, RootSignatureVersion};

pub fn back_end_options(options: &Options, root_signature: Option<RootSignatureText>) -> hlslc_dxil::Options {
    let (dxil, defaults) = (&options.dxil, hlslc_dxil::Options::new(options.profile));
    hlslc_dxil::Options {
        // Version 0.0 asks for no validation, which any container satisfies.
        validator: match dxil.validator_version {
            Some((1, minor)) => ValidatorVersion(minor.min(u8::MAX.into()) as u8),
            _ => defaults.validator,
        },
        native_16bit: options.enable_16bit_types,
        packing: if dxil.pack_optimized { Packing::Optimized } else { Packing::PrefixStable },
        legacy_semantics: options.backward_compatible,
        reserve_unused_registers: dxil.legacy_resource_reservation,
        auto_binding_space: options.auto_binding_space,
        all_resources_bound: dxil.all_resources_bound,
        resources_may_alias: dxil.resources_may_alias,
        optimizations_disabled: !options.optimize,
        ieee_strict: options.ieee_strict,
        denormals: match options.denormals {
            Denormals::Any => DenormalMode::Any,
            Denormals::Preserve => DenormalMode::Preserve,
            Denormals::FlushToZero => DenormalMode::FlushToZero,
        },
        payload_qualifiers: options.payload_qualifiers.unwrap_or(defaults.payload_qualifiers),
        strip_reflection: dxil.strip_reflection,
        keep_reflection_in_program: dxil.keep_reflection_in_dxil,
        root_signature,
        root_signature_version: match dxil.root_signature_version {
            RootSignatureVersion::V1_0 => hlslc_dxil::RootSignatureVersion::V1_0,
            RootSignatureVersion::V1_1 => hlslc_dxil::RootSignatureVersion::V1_1,
        },
        strip_root_signature: dxil.strip_root_signature,
        separate_reflection: dxil.separate_reflection,
        debug: options.debug_info.then(|| DebugOptions {
            embed: !dxil.strip_debug && (dxil.embed_debug || dxil.pdb_path.is_none()),
            hash_source: dxil.hash_source,
            name: dxil.pdb_path.clone().filter(|path| !path.ends_with(['/', '\\'])),
            arguments: dxil.recorded_arguments.clone(),
            defines: options.defines.iter().map(|(name, value)| format!("{name}={value}")).collect(),
        }),
        listing: options.listing,
        ..defaults
    }
}

/// The root signature in a macro whose expansion is `tokens`.
pub fn root_signature_text(tokens: &[Token], names: &Names) -> RootSignatureText {
    let mut text = String::new();
    for token in tokens.iter().filter(|token| token.kind != TokenKind::End) {
        // The macro can be string literals, or the root signature itself.
        match token.kind {
            TokenKind::String => hlslc_syntax::string_value(token.spelling(names), &mut text),
            _ => text += token.spelling(names),
        }
    }
    RootSignatureText { text, location: tokens.first().map_or(Location::NONE, |token| token.location) }
}
