//! The listing's "Buffer Definitions" and "Resource Bindings".

use std::fmt::{self, Write};

use hlslc_ir::ResourceForm;
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{ResourceClass, Type, TypeKind};

use super::assembly::escaped;
use crate::program::Program;
use crate::resources::{BoundResource, Kind, layout_rule};
use crate::symbols::is_reflected;

/// The column in which offsets start.
const OFFSET_COLUMN: usize = 53;

struct Member<'a> {
    name: &'a str,
    ty: Type,
    row_major: bool,
    offset: u32,
}

struct DefinitionWriter<'a> {
    program: &'a Program<'a>,
    layouts: Layouts,
    out: &'a mut String,
}

pub(super) fn write_definitions(program: &Program, out: &mut String) -> fmt::Result {
    writeln!(out, ";\n; Buffer Definitions:\n;")?;
    let mut writer = DefinitionWriter { program, layouts: Layouts::default(), out };
    program.resources.in_pipeline_order().try_for_each(|resource| writer.definition(resource))
}

impl DefinitionWriter<'_> {
    fn definition(&mut self, resource: &BoundResource) -> fmt::Result {
        let (name, ty) = (&resource.binding.name[..], resource.properties.ty);
        let (heading, member) = match resource.properties.kind {
            Kind::CBuffer => ("cbuffer", name),
            Kind::TBuffer => ("tbuffer", name),
            Kind::StructuredBuffer => ("Resource bind info for", "$Element"),
            _ => return Ok(()),
        };
        let form = self.program.module.resources[resource.source].form;
        let rule = layout_rule(ty.kind, form);
        let (member, size) =
            (Member { name: member, ty: ty.element, row_major: ty.row_major, offset: 0 }, resource.properties.size);
        writeln!(self.out, "; {heading} {}\n; {{\n;", escaped(name.as_bytes()))?;
        if rule == LayoutRule::Rows && form != ResourceForm::Block {
            writeln!(self.out, ";   struct {name}\n;   {{\n;")?;
            self.member(&member, rule, 7)?;
            writeln!(self.out, "\n;")?;
            self.line(3, &format!("}} {name};"), 0)?;
        } else {
            self.member(&member, rule, 3)?;
        }
        writeln!(self.out, " Size: {size:>5}\n;\n; }}\n;")
    }

    fn line(&mut self, indent: usize, declaration: &str, offset: u32) -> fmt::Result {
        let width = OFFSET_COLUMN.saturating_sub(indent);
        write!(self.out, ";{:indent$}{declaration:<width$}; Offset: {offset:>4}", "")
    }

    /// Leaves its last line open.
    fn member(&mut self, member: &Member, rule: LayoutRule, indent: usize) -> fmt::Result {
        let (types, names) = (&self.program.module.types, self.program.names);
        let (mut ty, mut declarator) = (member.ty, member.name.to_owned());
        while let Some((element, length)) = types.as_array(ty) {
            write!(declarator, "[{}]", length.unwrap_or(0))?;
            ty = element;
        }
        let TypeKind::Struct(id) = types.kind(ty) else {
            let orientation = match (ty.is_matrix(), member.row_major) {
                (false, _) => "",
                (true, true) => "row_major ",
                (true, false) => "column_major ",
            };
            return self.line(indent, &format!("{orientation}{ty:?} {declarator};"), member.offset);
        };
        writeln!(
            self.out,
            ";{0:indent$}struct {1}\n;{0:indent$}{{\n;",
            "",
            escaped(names[types.structs[id].name].as_bytes())
        )?;
        let offsets = self.layouts.of_struct(types, id, rule).offsets.clone();
        for (field, offset) in
            types.structs[id].fields.iter().zip(offsets).filter(|(field, _)| is_reflected(types, field))
        {
            let (name, offset) = (&names[field.declaration.name], member.offset.saturating_add(offset));
            self.member(
                &Member { name, ty: field.ty, row_major: field.is_row_major(), offset },
                rule.inner(),
                indent + 4,
            )?;
            writeln!(self.out)?;
        }
        writeln!(self.out, ";")?;
        self.line(indent, &format!("}} {declarator};"), member.offset)
    }
}

fn dimension(resource: &BoundResource) -> String {
    let properties = resource.properties;
    let name = match properties.kind {
        Kind::Texture1D => "1d",
        Kind::Texture2D => "2d",
        Kind::Texture2DMS => "2dMS",
        Kind::Texture3D => "3d",
        Kind::TextureCube => "cube",
        Kind::Texture1DArray => "1darray",
        Kind::Texture2DArray => "2darray",
        Kind::Texture2DMSArray => "2darrayMS",
        Kind::TextureCubeArray => "cubearray",
        Kind::TypedBuffer => "buf",
        Kind::RawBuffer | Kind::StructuredBuffer if properties.has_counter => "r/w+cnt",
        Kind::RawBuffer | Kind::StructuredBuffer if properties.ty.is_writable() => "r/w",
        Kind::RawBuffer | Kind::StructuredBuffer => "r/o",
        Kind::CBuffer | Kind::Sampler => "NA",
        Kind::TBuffer => "tbuffer",
        Kind::AccelerationStructure => "ras",
        Kind::FeedbackTexture2D => "fbtex2d",
        Kind::FeedbackTexture2DArray => "fbtex2darray",
    };
    if properties.ty.samples > 0 { format!("{name}{}", properties.ty.samples) } else { name.into() }
}

pub(super) fn write_bindings(program: &Program, out: &mut String) -> fmt::Result {
    writeln!(out, ";\n; Resource Bindings:\n;")?;
    writeln!(out, "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count")?;
    writeln!(out, "; ------------------------------ ---------- ------- ----------- ------- -------------- ------")?;
    for resource in program.resources.in_pipeline_order() {
        let (class, prefix) = match resource.binding.class {
            ResourceClass::Cbv => ("cbuffer", "cb"),
            ResourceClass::Sampler => ("sampler", "s"),
            ResourceClass::Srv => ("texture", "t"),
            ResourceClass::Uav => ("UAV", "u"),
        };
        let format = match resource.properties.kind {
            Kind::CBuffer | Kind::Sampler => "NA".into(),
            Kind::RawBuffer => "byte".into(),
            Kind::StructuredBuffer => "struct".into(),
            Kind::AccelerationStructure => "i32".into(),
            _ => resource.properties.component_type().name(),
        };
        let bind = match resource.place() {
            [0, register] => format!("{prefix}{register}"),
            [space, register] => format!("{prefix}{register},space{space}"),
        };
        let (id, dimension) = (format!("{}{}", prefix.to_ascii_uppercase(), resource.id), dimension(resource));
        let count = resource.binding.count.map_or("unbounded".into(), |count| count.to_string());
        let name = escaped(resource.binding.name.as_bytes()).to_string();
        writeln!(out, "; {name:<30} {class:>10} {format:>7} {dimension:>11} {id:>7} {bind:>14} {count:>5}")?;
    }
    writeln!(out, ";")
}
