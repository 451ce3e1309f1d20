//! The names of a library's symbols, in the Microsoft C++ scheme with DXC's additions. Libraries link by them.

use std::fmt::Write;

use hlslc_ir::{Function, ParameterRole, Resource};
use hlslc_lang::{Object, Qualifiers, ResourceKind, Scalar, Shape, Type, TypeKind, Types};
use hlslc_source::Names;

use crate::symbols::resource_class_name;

/// Tells LLVM that a name is complete.
const PREFIX: &str = "\u{1}?";
/// How many names, and how many parameter types, can be referred to by a digit.
const BACK_REFERENCES: usize = 10;

struct Mangler<'a> {
    types: &'a Types,
    names: &'a Names,
    text: String,
    known_names: Vec<String>,
}

pub fn function_name(types: &Types, names: &Names, function: &Function, name: &str) -> String {
    let mut this = Mangler { types, names, text: PREFIX.into(), known_names: Vec::new() };
    this.name(name);
    function.scopes.iter().rev().for_each(|scope| this.name(&names[*scope]));
    let is_method = function.parameters.iter().any(|parameter| parameter.role == ParameterRole::This);
    this.text += if is_method { "@QAA" } else { "@YA" };
    this.text += match types.kind(function.source_result) {
        TypeKind::Void | TypeKind::Numeric(_, Shape::Scalar) => "",
        TypeKind::Array { .. } => "$$B",
        _ => "?A",
    };
    this.ty(function.source_result);
    let mut known_types = Vec::new();
    let mut declared =
        function.parameters.iter().filter(|parameter| parameter.role == ParameterRole::Declared).peekable();
    let end = if declared.peek().is_some() { "@Z" } else { "XZ" };
    for parameter in declared {
        let (ty, is_out) = (parameter.source_type, parameter.declaration.is(Qualifiers::OUT));
        let element_qualifier = match types.as_array(ty) {
            Some(_) if is_out => "$$CA",
            Some(_) if parameter.declaration.is(Qualifiers::CONST) => "$$CB",
            _ => "",
        };
        if let Some(index) = known_types.iter().position(|known| *known == (ty, is_out, element_qualifier)) {
            _ = write!(this.text, "{index}");
            continue;
        }
        let start = this.text.len();
        if is_out && (ty.is_numeric() || matches!(types.kind(ty), TypeKind::Enum { .. })) {
            this.text += "AIA";
        }
        this.qualified_type(ty, element_qualifier);
        if this.text.len() > start + 1 && known_types.len() < BACK_REFERENCES {
            known_types.push((ty, is_out, element_qualifier));
        }
    }
    this.text + end
}

pub fn resource_name(types: &Types, names: &Names, resource: &Resource) -> String {
    let mut this = Mangler { types, names, text: PREFIX.into(), known_names: Vec::new() };
    this.path(&names[resource.declaration.name]);
    this.text += "3";
    match types.as_array(resource.ty) {
        Some((element, _)) => {
            this.text += "PA";
            this.ty(element);
        }
        None => this.ty(resource.ty),
    }
    this.text + "A"
}

/// The name of the function that a symbol stands for.
pub fn demangled(symbol: &str) -> &str {
    symbol.strip_prefix(PREFIX).and_then(|rest| rest.split('@').next()).unwrap_or(symbol)
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::I16 => "F",
        Scalar::U16 => "G",
        Scalar::I32 => "H",
        Scalar::U32 => "I",
        Scalar::I64 | Scalar::LiteralInt => "_J",
        Scalar::U64 => "_K",
        Scalar::F16 => "$f16@",
        Scalar::F32 => "M",
        Scalar::F64 | Scalar::LiteralFloat => "N",
        Scalar::Min10Float | Scalar::NativeMin10Float => "$min10f@",
        Scalar::Min12Int | Scalar::NativeMin12Int => "$min12i@",
        Scalar::MinInt | Scalar::NativeMinInt => "$min16i@",
        Scalar::MinUint | Scalar::NativeMinUint => "$min16ui@",
        Scalar::MinFloat | Scalar::NativeMinFloat => "$min16f@",
        Scalar::Half32 => "$halff@",
        Scalar::PackedI8 => "$i8_4pk@",
        Scalar::PackedU8 => "$ui8_4pk@",
    }
}

impl Mangler<'_> {
    fn name(&mut self, name: &str) {
        match self.known_names.iter().position(|known| known == name) {
            Some(index) => _ = write!(self.text, "{index}"),
            None => {
                _ = write!(self.text, "{name}@");
                if self.known_names.len() < BACK_REFERENCES {
                    self.known_names.push(name.to_owned());
                }
            }
        }
    }

    /// A name with its namespaces, innermost first.
    fn path(&mut self, path: &str) {
        path.rsplit("::").for_each(|name| self.name(name));
        self.text += "@";
    }

    fn number(&mut self, number: u32) {
        match number {
            1..=10 => _ = write!(self.text, "{}", number - 1),
            _ => {
                let digits = format!("{number:x}");
                self.text
                    .extend(digits.chars().filter_map(|digit| char::from_u32(u32::from('A') + digit.to_digit(16)?)));
                self.text += "@";
            }
        }
    }

    /// An instance of a built-in template, whose arguments have back references of their own.
    fn instance(&mut self, key: &str, template: &str, element: Type, numbers: &[u32]) {
        let mut inner = Mangler { text: "?$".into(), known_names: Vec::new(), ..*self };
        inner.name(template);
        inner.ty(element);
        for number in numbers {
            inner.text += "$0";
            inner.number(*number);
        }
        self.text += key;
        self.name(&inner.text);
        self.text += "@";
    }

    fn qualified_type(&mut self, mut ty: Type, element_qualifier: &str) {
        let mut lengths = Vec::new();
        while let TypeKind::Array { element, length } = self.types.kind(ty) {
            lengths.push(length.unwrap_or(0));
            ty = element;
        }
        if !lengths.is_empty() {
            self.text += "Y";
            self.number(lengths.len() as u32);
            lengths.into_iter().for_each(|length| self.number(length));
            self.text += element_qualifier;
        }
        self.ty(ty);
    }

    fn ty(&mut self, ty: Type) {
        let (types, names) = (self.types, self.names);
        match types.kind(ty) {
            TypeKind::Numeric(scalar, Shape::Scalar) => self.text += scalar_code(scalar),
            TypeKind::Numeric(scalar, Shape::Vector(length)) => {
                self.instance("V", "vector", Type::scalar(scalar), &[length])
            }
            TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
                self.instance("V", "matrix", Type::scalar(scalar), &[rows, columns]);
            }
            TypeKind::Array { .. } => self.qualified_type(ty, ""),
            TypeKind::Struct(id) => {
                self.text += if types.structs[id].is_class { "V" } else { "U" };
                self.path(&names[types.structs[id].name]);
            }
            TypeKind::Enum { name, .. } => {
                self.text += "W4";
                self.path(&names[name]);
            }
            TypeKind::Resource(resource) if resource.element == Type::VOID => {
                self.text += "U";
                self.path(&resource_class_name(resource));
            }
            TypeKind::Resource(resource) => {
                let is_multisampled = matches!(resource.kind, ResourceKind::Texture(shape) if shape.multisampled);
                let samples = [resource.samples.into()];
                self.instance(
                    "V",
                    &resource_class_name(resource),
                    resource.element,
                    &samples[..is_multisampled.into()],
                );
            }
            TypeKind::Object(Object::Patch { is_output, element, length }) => {
                self.instance("V", if is_output { "OutputPatch" } else { "InputPatch" }, element, &[length]);
            }
            TypeKind::Object(Object::Stream { topology, element }) => {
                self.instance("V", &format!("{topology:?}Stream"), element, &[])
            }
            TypeKind::Object(Object::Node { kind, record: Type::VOID }) => {
                self.text += "U";
                self.path(&format!("{kind:?}"));
            }
            TypeKind::Object(Object::Node { kind, record }) => self.instance("U", &format!("{kind:?}"), record, &[]),
            TypeKind::Object(Object::RayQuery { ray_flags, .. }) => {
                let mut inner = Mangler { text: "?$RayQuery@$0".into(), known_names: Vec::new(), ..*self };
                inner.number(ray_flags);
                self.text += "V";
                self.path(&inner.text);
            }
            TypeKind::Void | TypeKind::Error | TypeKind::Object(_) => self.text += "X",
        }
    }
}
