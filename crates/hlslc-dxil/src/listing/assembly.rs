//! A module's types, globals, declarations and metadata as LLVM 3.7 assembly.

use crate::llvm::{
    AddressSpace, Attributes, Constant, Function, Global, Linkage, Metadata, MetadataId, Module, TRIPLE, Type, TypeId,
    Value, ValueKind,
};
use std::fmt::{self, Display, Write, from_fn};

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
        let distinct = if matches!(node, Metadata::Distinct(_)) { "distinct " } else { "" };
        writeln!(out, "!{number} = {distinct}{}", printer.tuple(operands(node).unwrap_or_default()))?;
    }
    Ok(())
}

fn operands(item: &Metadata) -> Option<&[MetadataId]> {
    match item {
        Metadata::Node(operands) | Metadata::Distinct(operands) => Some(operands),
        Metadata::String(_) | Metadata::Value(_) => None,
    }
}

/// The nodes in the order in which a reader of the listing meets them, and each item's place in that order.
fn number_nodes(module: &Module) -> (Vec<&Metadata>, Vec<Option<usize>>) {
    let named = module.metadata.named.iter().flat_map(|(_, nodes)| nodes.iter().copied());
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    let mut pending: Vec<_> = named.chain(bodies.flat_map(|body| body.attachments.iter().map(|item| item.2))).collect();
    pending.reverse();
    let (mut nodes, mut numbers) = (Vec::new(), vec![None; module.metadata.items.len()]);
    while let Some(id) = pending.pop() {
        if let Some(index) = id.index().filter(|index| numbers[*index].is_none())
            && let Some(operands) = operands(&module.metadata.items[index])
        {
            numbers[index] = Some(nodes.len());
            nodes.push(&module.metadata.items[index]);
            pending.extend(operands.iter().rev());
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

fn symbol(name: &str) -> impl Display {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    from_fn(move |f| if is_plain { f.write_str(name) } else { write!(f, "\"{}\"", escaped(name.as_bytes())) })
}

fn flags(attributes: &Attributes) -> impl Display {
    from_fn(|f| attributes.flags.iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_ascii_lowercase())))
}

fn strings(attributes: &Attributes) -> impl Display {
    from_fn(|f| {
        attributes.strings.iter().try_for_each(|(key, value)| match *value {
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
            Constant::BitCast(value) => write!(f, "bitcast ({} to {})", self.typed_constant(*value), self.ty(*ty)),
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
        from_fn(move |f| match id.index().map(|index| (&self.module.metadata.items[index], index)) {
            None => f.write_str("null"),
            Some((Metadata::String(text), _)) => write!(f, "!\"{}\"", escaped(text.as_bytes())),
            Some((Metadata::Value(value), _)) => self.typed_constant(*value).fmt(f),
            Some((_, index)) => write!(f, "!{}", self.node_numbers[index].unwrap_or_default()),
        })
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
