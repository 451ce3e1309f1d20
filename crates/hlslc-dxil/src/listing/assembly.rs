//! A module's types, globals, declarations and metadata as LLVM 3.7 assembly.

use crate::llvm::{
    AddressSpace, Attributes, Constant, DebugField, DebugKind, Function, Global, Linkage, Metadata, MetadataId, Module,
    TRIPLE, Type, TypeId, Value, ValueKind,
};
use std::fmt::{self, Debug, Display, Write, from_fn};

/// Appends `module` to `out`.
pub fn write_assembly(module: &Module, out: &mut String) -> fmt::Result {
    let (nodes, node_numbers) = number_nodes(module);
    let printer = Printer { module, node_numbers };
    writeln!(out, "target datalayout = \"{}\"\ntarget triple = \"{TRIPLE}\"\n", module.data_layout())?;
    for ty in module.types.all() {
        if let Type::Struct { name, fields } = ty
            && !name.is_empty()
        {
            writeln!(out, "%{} = type {}", symbol(name), printer.fields(fields))?;
        }
    }
    if !module.globals.is_empty() {
        writeln!(out)?;
    }
    module.globals.iter().try_for_each(|global| printer.global(global, out))?;
    let (groups, positions) = module.attribute_groups();
    for (function, group) in module.functions.iter().zip(positions) {
        printer.function(function, group, out)?;
    }
    writeln!(out)?;
    for (index, group) in groups.iter().enumerate() {
        writeln!(out, "attributes #{index} = {{{}{} }}", flags(group), strings(group))?;
    }
    writeln!(out)?;
    for (name, operands) in &module.metadata.named {
        writeln!(out, "!{name} = {}", printer.tuple(operands))?;
    }
    writeln!(out)?;
    for (number, node) in nodes.into_iter().enumerate() {
        match node {
            Metadata::Node(operands) => writeln!(out, "!{number} = {}", printer.tuple(operands))?,
            Metadata::Distinct(operands) => writeln!(out, "!{number} = distinct {}", printer.tuple(operands))?,
            Metadata::Debug { code, fields } => writeln!(out, "!{number} = {}", printer.debug_record(*code, fields))?,
            Metadata::String(_) | Metadata::Value(_) => {}
        }
    }
    Ok(())
}

/// What a node refers to. Gives nothing for an item that is no node.
fn operands(item: &Metadata) -> Option<Vec<MetadataId>> {
    match item {
        Metadata::Node(operands) | Metadata::Distinct(operands) => Some(operands.to_vec()),
        Metadata::Debug { code, fields } => {
            Some(debug_fields(*code, fields).filter_map(|((_, field), value)| field.target(value)).collect())
        }
        Metadata::String(_) | Metadata::Value(_) => None,
    }
}

/// The fields that are known, with their values.
fn debug_fields(code: u32, values: &[u32]) -> impl Iterator<Item = ((&'static str, DebugField), u32)> {
    DebugKind::from_code(code).into_iter().flat_map(DebugKind::fields).zip(values.iter().copied().skip(1))
}

/// The nodes in the order in which a reader of the listing meets them, and each item's place in that order.
fn number_nodes(module: &Module) -> (Vec<&Metadata>, Vec<Option<usize>>) {
    let named = module.metadata.named.iter().flat_map(|(_, nodes)| nodes.iter().copied());
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    let attached = bodies.flat_map(|body| {
        let scopes = body.locations.iter().flatten().flat_map(|location| [location.scope, location.inlined_at]);
        body.attachments.iter().map(|item| item.2).chain(scopes)
    });
    let mut pending: Vec<_> = named.chain(attached).collect();
    pending.reverse();
    let (mut nodes, mut numbers) = (Vec::new(), vec![None; module.metadata.items.len()]);
    while let Some(id) = pending.pop() {
        if let Some(index) = id.index().filter(|index| numbers.get(*index) == Some(&None))
            && let Some(operands) = operands(&module.metadata.items[index])
        {
            numbers[index] = Some(nodes.len());
            nodes.push(&module.metadata.items[index]);
            pending.extend(operands.into_iter().rev());
        }
    }
    (nodes, numbers)
}

/// The items, with commas between them.
pub(super) fn list<I: Iterator<Item: Display> + Clone>(items: I) -> impl Display {
    from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", if index > 0 { ", " } else { "" }))
    })
}

/// Text with quotes, backslashes and all but printable ASCII as hexadecimal escapes.
pub(super) fn escaped(text: &[u8]) -> impl Display {
    from_fn(move |f| {
        text.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if !b"\"\\".contains(&byte) => f.write_char(byte.into()),
            _ => write!(f, "\\{byte:02X}"),
        })
    })
}

/// The operator enums are spelled as LLVM's keywords.
pub(super) fn keyword(operator: impl Debug) -> String {
    format!("{operator:?}").trim_start_matches("Float").to_ascii_lowercase()
}

fn symbol(name: &str) -> impl Display {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    from_fn(move |f| if is_plain { f.write_str(name) } else { write!(f, "\"{}\"", escaped(name.as_bytes())) })
}

fn flags(attributes: &Attributes) -> impl Display {
    from_fn(|f| attributes.flags.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase())))
}

fn strings(attributes: &Attributes) -> impl Display {
    from_fn(|f| {
        attributes.strings.iter().try_for_each(|(key, value)| match value.as_str() {
            "" => write!(f, " \"{key}\""),
            _ => write!(f, " \"{key}\"=\"{value}\""),
        })
    })
}

fn address_space(space: AddressSpace, before: &'static str, after: &'static str) -> impl Display {
    from_fn(move |f| match space {
        AddressSpace::Default => Ok(()),
        _ => write!(f, "{before}addrspace({}){after}", space as u32),
    })
}

/// Six decimals where they are exact, else the bits of the double.
fn write_float(value: f64, f: &mut fmt::Formatter) -> fmt::Result {
    let decimal = format!("{value:.6e}");
    match decimal.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) if decimal.parse() == Ok(value) => write!(f, "{digits}e{exponent:+03}"),
        _ => write!(f, "0x{:X}", value.to_bits()),
    }
}

pub(super) struct Printer<'a> {
    pub module: &'a Module,
    node_numbers: Vec<Option<usize>>,
}

impl Printer<'_> {
    pub fn ty(&self, id: TypeId) -> impl Display {
        from_fn(move |f| self.write_type(id, f))
    }

    fn write_type(&self, id: TypeId, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.module.types[id] {
            Type::Void => f.write_str("void"),
            Type::Half => f.write_str("half"),
            Type::Float => f.write_str("float"),
            Type::Double => f.write_str("double"),
            Type::Metadata => f.write_str("metadata"),
            Type::Integer(width) => write!(f, "i{width}"),
            Type::Pointer(pointee, space) => write!(f, "{}{}*", self.ty(*pointee), address_space(*space, " ", "")),
            Type::Array(element, count) => write!(f, "[{count} x {}]", self.ty(*element)),
            Type::Vector(element, count) => write!(f, "<{count} x {}>", self.ty(*element)),
            Type::Struct { name, fields } if name.is_empty() => self.fields(fields).fmt(f),
            Type::Struct { name, .. } => write!(f, "%{}", symbol(name)),
            Type::Function { result, parameters } => write!(f, "{} ({})", self.ty(*result), self.types(parameters)),
        }
    }

    fn types(&self, types: &[TypeId]) -> impl Display {
        list(types.iter().map(|ty| self.ty(*ty)))
    }

    fn fields(&self, fields: &[TypeId]) -> impl Display {
        from_fn(|f| if fields.is_empty() { f.write_str("{}") } else { write!(f, "{{ {} }}", self.types(fields)) })
    }

    fn typed_constant(&self, value: Value) -> impl Display {
        from_fn(move |f| {
            write!(f, "{} ", self.ty(self.module.type_of(value)))?;
            self.write_constant(value, f)
        })
    }

    pub fn write_constant(&self, value: Value, f: &mut fmt::Formatter) -> fmt::Result {
        let module = self.module;
        let (ty, constant) = match value.kind() {
            ValueKind::Global => return write!(f, "@{}", symbol(&module.globals[value.index()].name)),
            ValueKind::Function => return write!(f, "@{}", symbol(&module.functions[value.index()].name)),
            _ => &module.constants()[value.index()],
        };
        let (open, close) = match module.types[*ty] {
            Type::Array(..) => ("[", "]"),
            Type::Vector(..) => ("<", ">"),
            _ => ("{ ", " }"),
        };
        match constant {
            Constant::Undefined => f.write_str("undef"),
            Constant::Zero => f.write_str("zeroinitializer"),
            Constant::Scalar(bits) => self.write_scalar(*ty, *bits, f),
            Constant::Aggregate(parts) => {
                write!(f, "{open}{}{close}", list(parts.iter().map(|part| self.typed_constant(*part))))
            }
            Constant::Data(elements) if module.types.part(*ty, 0) == TypeId::I8 => {
                write!(f, "c\"{}\"", escaped(&elements.iter().map(|byte| *byte as u8).collect::<Vec<_>>()))
            }
            Constant::Data(elements) => {
                let element = module.types.part(*ty, 0);
                let item = |bits: &u64| {
                    let bits = *bits;
                    from_fn(move |f| {
                        write!(f, "{} ", self.ty(element)).and_then(|()| self.write_scalar(element, bits, f))
                    })
                };
                write!(f, "{open}{}{close}", list(elements.iter().map(item)))
            }
            Constant::ElementPointer(operands) => {
                let pointee = self.ty(module.types.pointee(module.type_of(operands[0])).0);
                let operands = list(operands.iter().map(|operand| self.typed_constant(*operand)));
                write!(f, "getelementptr inbounds ({pointee}, {operands})")
            }
            Constant::Cast(operator, value) => {
                write!(f, "{} ({} to {})", keyword(operator), self.typed_constant(*value), self.ty(*ty))
            }
        }
    }

    fn write_scalar(&self, ty: TypeId, bits: u64, f: &mut fmt::Formatter) -> fmt::Result {
        match self.module.types[ty] {
            Type::Integer(1) => write!(f, "{}", bits != 0),
            Type::Integer(width) => write!(f, "{}", (bits << (64 - width)) as i64 >> (64 - width)),
            Type::Half => write!(f, "0xH{bits:04X}"),
            Type::Float => write_float(f32::from_bits(bits as u32).into(), f),
            _ => write_float(f64::from_bits(bits), f),
        }
    }

    pub fn metadata(&self, id: MetadataId) -> impl Display {
        from_fn(move |f| match self.module.metadata.get(id).zip(id.index()) {
            None => f.write_str("null"),
            Some((Metadata::String(text), _)) => write!(f, "!\"{}\"", escaped(text.as_bytes())),
            Some((Metadata::Value(value), _)) => self.typed_constant(*value).fmt(f),
            Some((_, index)) => write!(f, "!{}", self.node_numbers[index].unwrap_or_default()),
        })
    }

    fn debug_record(&self, code: u32, values: &[u32]) -> String {
        let Some(kind) = DebugKind::from_code(code) else { return format!("!DINode(record: {code})") };
        let fields =
            debug_fields(code, values).filter(|((_, field), value)| *value != 0 || *field == DebugField::Position);
        let fields = fields.map(|((name, field), value)| match field.target(value) {
            Some(id) if let Some(Metadata::String(text)) = self.module.metadata.get(id) => {
                format!("{name}: \"{}\"", escaped(text.as_bytes()))
            }
            Some(id) => format!("{name}: {}", self.metadata(id)),
            None if field == DebugField::Flag => format!("{name}: true"),
            None => format!("{name}: {value}"),
        });
        let distinct = if values.first().is_some_and(|first| first & 1 != 0) { "distinct " } else { "" };
        format!("{distinct}!DI{kind:?}({})", fields.collect::<Vec<_>>().join(", "))
    }

    fn tuple(&self, operands: &[MetadataId]) -> impl Display {
        from_fn(|f| write!(f, "!{{{}}}", list(operands.iter().map(|operand| self.metadata(*operand)))))
    }

    fn global(&self, global: &Global, out: &mut String) -> fmt::Result {
        let linkage = match (global.linkage, global.initializer) {
            (Linkage::Internal, _) => "internal unnamed_addr ",
            (Linkage::External, None) => "external ",
            (Linkage::External, Some(_)) => "",
        };
        let (space, kind) =
            (address_space(global.space, "", " "), if global.is_constant { "constant" } else { "global" });
        write!(out, "@{} = {linkage}{space}{kind} ", symbol(&global.name))?;
        match global.initializer {
            Some(value) => write!(out, "{}", self.typed_constant(value))?,
            None => write!(out, "{}", self.ty(global.content))?,
        }
        if global.alignment > 0 {
            write!(out, ", align {}", global.alignment)?;
        }
        writeln!(out)
    }

    fn function(&self, function: &Function, group: Option<usize>, out: &mut String) -> fmt::Result {
        writeln!(out)?;
        if !function.attributes.flags.is_empty() {
            writeln!(out, "; Function Attrs:{}", flags(&function.attributes))?;
        }
        let keyword = if function.body.is_some() { "define" } else { "declare" };
        let linkage = if function.linkage == Linkage::Internal { "internal " } else { "" };
        let (result, parameters) = (self.module.types.result(function.ty), self.module.types.parameters(function.ty));
        write!(out, "{keyword} {linkage}{} @{}({})", self.ty(result), symbol(&function.name), self.types(parameters))?;
        if let Some(group) = group {
            write!(out, " #{group}")?;
        }
        match &function.body {
            Some(body) => super::code::write_body(self, body, out),
            None => writeln!(out),
        }
    }
}
