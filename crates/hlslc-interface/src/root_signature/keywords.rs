//! The named values of root signatures, with Direct3D's numbers. All are read in any letter case.

use super::Visibility;

pub const LOCAL: u32 = 0x80;
pub const DESCRIPTORS_VOLATILE: u32 = 1;
pub const DATA_STATIC: u32 = 8;
/// `DATA_VOLATILE`, `DATA_STATIC_WHILE_SET_AT_EXECUTE` and `DATA_STATIC`.
pub const DATA_FLAGS: u32 = 2 | 4 | DATA_STATIC;

/// The names after a common prefix, with spaces between, and the number of each.
pub struct Keywords {
    prefix: &'static str,
    names: &'static str,
    numbers: &'static [u32],
}

impl Keywords {
    pub fn number(&self, word: &str) -> Option<u32> {
        let word = without_prefix(word, self.prefix)?;
        self.names.split(' ').position(|name| name.eq_ignore_ascii_case(word)).map(|index| self.numbers[index])
    }
}

fn without_prefix<'a>(word: &'a str, prefix: &str) -> Option<&'a str> {
    word.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

pub const ROOT_FLAGS: Keywords = Keywords {
    prefix: "",
    names: "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT DENY_VERTEX_SHADER_ROOT_ACCESS DENY_HULL_SHADER_ROOT_ACCESS \
            DENY_DOMAIN_SHADER_ROOT_ACCESS DENY_GEOMETRY_SHADER_ROOT_ACCESS DENY_PIXEL_SHADER_ROOT_ACCESS \
            ALLOW_STREAM_OUTPUT LOCAL_ROOT_SIGNATURE DENY_AMPLIFICATION_SHADER_ROOT_ACCESS \
            DENY_MESH_SHADER_ROOT_ACCESS CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED SAMPLER_HEAP_DIRECTLY_INDEXED",
    numbers: &[1, 2, 4, 8, 0x10, 0x20, 0x40, LOCAL, 0x100, 0x200, 0x400, 0x800],
};

pub const DESCRIPTOR_FLAGS: Keywords =
    Keywords { prefix: "DATA_", names: "VOLATILE STATIC_WHILE_SET_AT_EXECUTE STATIC", numbers: &[2, 4, DATA_STATIC] };

pub const RANGE_FLAGS: Keywords = Keywords {
    prefix: "",
    names: "DESCRIPTORS_VOLATILE DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC \
            DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
    numbers: &[DESCRIPTORS_VOLATILE, 2, 4, DATA_STATIC, 0x10000],
};

pub const ADDRESS_MODES: Keywords =
    Keywords { prefix: "TEXTURE_ADDRESS_", names: "WRAP MIRROR CLAMP BORDER MIRROR_ONCE", numbers: &[1, 2, 3, 4, 5] };

pub const COMPARISONS: Keywords = Keywords {
    prefix: "COMPARISON_",
    names: "NONE NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS",
    numbers: &[0, 1, 2, 3, 4, 5, 6, 7, 8],
};

pub const BORDER_COLORS: Keywords = Keywords {
    prefix: "STATIC_BORDER_COLOR_",
    names: "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT",
    numbers: &[0, 1, 2, 3, 4],
};

const FILTERS: Keywords = Keywords {
    prefix: "",
    names: "MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT MIN_POINT_MAG_MIP_LINEAR \
            MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR MIN_MAG_LINEAR_MIP_POINT MIN_MAG_MIP_LINEAR \
            ANISOTROPIC",
    numbers: &[0, 1, 4, 5, 0x10, 0x11, 0x14, 0x15, 0x55],
};

/// A filter is a reduction, in the bits from 7 on, and a way to blend.
pub fn filter(word: &str) -> Option<u32> {
    let reductions = ["FILTER_", "FILTER_COMPARISON_", "FILTER_MINIMUM_", "FILTER_MAXIMUM_"];
    (0..)
        .zip(reductions)
        .find_map(|(reduction, prefix)| Some(reduction << 7 | FILTERS.number(without_prefix(word, prefix)?)?))
}

pub fn is_comparing(filter: u32) -> bool {
    filter >> 7 == 1
}

impl Visibility {
    const ALL: [Visibility; 8] = [
        Self::All,
        Self::Vertex,
        Self::Hull,
        Self::Domain,
        Self::Geometry,
        Self::Pixel,
        Self::Amplification,
        Self::Mesh,
    ];

    pub fn from_word(word: &str) -> Option<Visibility> {
        let word = without_prefix(word, "SHADER_VISIBILITY_")?;
        Self::ALL.into_iter().find(|visibility| format!("{visibility:?}").eq_ignore_ascii_case(word))
    }

    /// The root flag that keeps this stage from the root signature, or 0.
    pub fn denial(self) -> u32 {
        ROOT_FLAGS.number(&format!("DENY_{self:?}_SHADER_ROOT_ACCESS")).unwrap_or(0)
    }
}
