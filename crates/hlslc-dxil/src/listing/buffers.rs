//! The listing's "Buffer Definitions" and "Resource Bindings".

use std::fmt::{self, Write};

use hlslc_interface::reflection::{Class, Kind, Member, Resource, Shape};

use super::assembly::escaped;

/// The column in which offsets start.
const OFFSET_COLUMN: usize = 53;

pub(super) fn write_definitions(resources: &[Resource], out: &mut String) -> fmt::Result {
    writeln!(out, ";\n; Buffer Definitions:\n;")?;
    for resource in resources {
        let block = |members: &[Member]| {
            let (name, members) = (resource.name.clone(), members.to_vec());
            Member { type_name: name.clone(), name, shape: Shape::Struct, members, ..Member::default() }
        };
        let (heading, contents) = match (resource.kind, &resource.members[..]) {
            (Kind::CBuffer, members) => ("cbuffer", block(members)),
            (Kind::TBuffer, members) => ("tbuffer", block(members)),
            (Kind::StructuredBuffer, [element]) => ("Resource bind info for", element.clone()),
            _ => continue,
        };
        writeln!(out, "; {heading} {}\n; {{\n;", escaped(resource.name.as_bytes()))?;
        write_member(&contents, 0, 3, out)?;
        writeln!(out, " Size: {:>5}\n;\n; }}\n;", resource.size)?;
    }
    Ok(())
}

/// Leaves its last line open.
fn write_member(member: &Member, start: u32, indent: usize, out: &mut String) -> fmt::Result {
    let offset = start.saturating_add(member.offset);
    let scalar = member.component.map_or("", |component| component.scalar(member.is_min_precision).name());
    let mut declaration = match member.shape {
        Shape::Scalar => scalar.to_owned(),
        Shape::Vector { length } => format!("{scalar}{length}"),
        Shape::Matrix { rows, columns, row_major } => {
            format!("{}_major {scalar}{rows}x{columns}", if row_major { "row" } else { "column" })
        }
        Shape::Struct => {
            writeln!(out, ";{0:indent$}struct {1}\n;{0:indent$}{{\n;", "", escaped(member.type_name.as_bytes()))?;
            member
                .members
                .iter()
                .try_for_each(|field| write_member(field, offset, indent + 4, out).and_then(|()| writeln!(out)))?;
            writeln!(out, ";")?;
            "}".into()
        }
    };
    write!(declaration, " {}", escaped(member.name.as_bytes()))?;
    member.array.iter().try_for_each(|length| write!(declaration, "[{length}]"))?;
    let bit_fields = member.members.iter().filter(|_| member.shape == Shape::Scalar);
    write!(
        declaration,
        "{};",
        super::assembly::list(bit_fields.map(|bits| format!("{} : {}", escaped(bits.name.as_bytes()), bits.size)))
    )?;
    let width = OFFSET_COLUMN.saturating_sub(indent);
    write!(out, ";{:indent$}{declaration:<width$}; Offset: {offset:>4}", "")
}

fn dimension(resource: &Resource) -> String {
    let name = match resource.kind {
        Kind::Texture1D => "1d",
        Kind::Texture2D | Kind::SubpassInput => "2d",
        Kind::Texture2DMS => "2dMS",
        Kind::Texture3D => "3d",
        Kind::TextureCube => "cube",
        Kind::Texture1DArray => "1darray",
        Kind::Texture2DArray => "2darray",
        Kind::Texture2DMSArray => "2darrayMS",
        Kind::TextureCubeArray => "cubearray",
        Kind::TypedBuffer => "buf",
        Kind::RawBuffer | Kind::StructuredBuffer if resource.has_counter => "r/w+cnt",
        Kind::RawBuffer | Kind::StructuredBuffer if resource.class == Class::UnorderedAccess => "r/w",
        Kind::RawBuffer | Kind::StructuredBuffer => "r/o",
        Kind::CBuffer | Kind::Sampler => "NA",
        Kind::TBuffer => "tbuffer",
        Kind::AccelerationStructure => "ras",
        Kind::FeedbackTexture2D => "fbtex2d",
        Kind::FeedbackTexture2DArray => "fbtex2darray",
    };
    if resource.samples > 0 { format!("{name}{}", resource.samples) } else { name.into() }
}

pub(super) fn write_bindings(resources: &[Resource], out: &mut String) -> fmt::Result {
    writeln!(out, ";\n; Resource Bindings:\n;")?;
    writeln!(out, "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count")?;
    writeln!(out, "; ------------------------------ ---------- ------- ----------- ------- -------------- ------")?;
    for (id, resource) in resources.chunk_by(|a, b| a.class == b.class).flat_map(|class| class.iter().enumerate()) {
        let (class, prefix) = match resource.class {
            Class::Sampler => ("sampler", "s"),
            Class::ShaderResource => ("texture", "t"),
            Class::UnorderedAccess => ("UAV", "u"),
            _ => ("cbuffer", "cb"),
        };
        let format = match (resource.kind, resource.texel) {
            (_, Some((component, _))) => format!("{component:?}").replace("norm", "norm_").to_ascii_lowercase(),
            (Kind::RawBuffer, _) => "byte".into(),
            (Kind::StructuredBuffer, _) => "struct".into(),
            _ => "NA".into(),
        };
        let bind = match [resource.space, resource.binding].map(|number| number.unwrap_or(u32::MAX)) {
            [0, register] => format!("{prefix}{register}"),
            [space, register] => format!("{prefix}{register},space{space}"),
        };
        let (id, dimension) = (format!("{}{id}", prefix.to_ascii_uppercase()), dimension(resource));
        let count = resource.count.map_or("unbounded".into(), |count| count.to_string());
        let name = escaped(resource.name.as_bytes()).to_string();
        writeln!(out, "; {name:<30} {class:>10} {format:>7} {dimension:>11} {id:>7} {bind:>14} {count:>5}")?;
    }
    writeln!(out, ";")
}
