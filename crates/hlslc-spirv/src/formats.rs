//! The formats of images.

use hlslc_ir::{Module, Resource};
use hlslc_lang::{ResourceType, Scalar, Types};
use hlslc_source::Names;
use spirv::ImageFormat::{self, *};

use crate::lower::texture::sampled_scalar;
use crate::messages::Message;

/// The element and the number of lanes of an image's texels.
pub fn texel_shape(types: &Types, resource: ResourceType) -> (Scalar, u32) {
    (crate::layout::first_scalar(types, resource.element), types.flat_count(resource.element) as u32)
}

/// The format that a storage image's texel type suggests.
pub fn suggested(types: &Types, resource: ResourceType) -> ImageFormat {
    let (scalar, lanes) = texel_shape(types, resource);
    let formats = match if scalar == Scalar::Half32 { scalar } else { scalar.erased() } {
        _ if !resource.is_writable() => return Unknown,
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::MinFloat | Scalar::Half32 | Scalar::F16 => [R16f, Rg16f, Rgba16f],
        Scalar::MinInt | Scalar::I16 => [R16i, Rg16i, Rgba16i],
        Scalar::MinUint | Scalar::U16 => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    [1, 2, 4].iter().position(|&count| count == lanes).map_or(Unknown, |position| formats[position])
}

/// The format that `vk::image_format` names, if the resource has one.
pub fn named<'a>(module: &Module, resource: &Resource, names: &'a Names) -> Result<Option<ImageFormat>, Message<'a>> {
    let Some(name) = resource.declaration.annotations().image_format.map(|name| &names[name]) else { return Ok(None) };
    let mut formats = (0..=R64i as u32).filter_map(ImageFormat::from_u32);
    let format = formats.find(|format| spelling(*format) == name).ok_or(Message::UnknownImageFormat(name))?;
    let scalar = sampled_scalar(texel_shape(&module.types, resource.kind).0);
    // DXC lets the sign differ in an array.
    let is_array = module.types.as_array(resource.ty).is_some();
    let fits = (is_array || name.ends_with("ui") == scalar.is_unsigned())
        && name.ends_with('i') == scalar.is_integer()
        && name.contains("64") == (scalar.bits() == 64);
    if fits || format == Unknown { Ok(Some(format)) } else { Err(Message::ImageFormatMismatch(name)) }
}

fn spelling(format: ImageFormat) -> String {
    if format == R11fG11fB10f { "r11g11b10f".to_owned() } else { format!("{format:?}").to_lowercase() }
}

/// Whether a format needs `StorageImageExtendedFormats`.
pub fn is_extended(format: ImageFormat) -> bool {
    let is_basic_integer = matches!(format, Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui);
    !is_basic_integer && !matches!(format, Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | R64i | R64ui)
}
