//! `dx.typeAnnotations` and `dx.dxrPayloadAnnotations`: what LLVM's types do not say of HLSL's.

use hlslc_interface::reflection::ComponentType;
use hlslc_ir::{ParameterRole, ResourceForm};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{
    Field, Normalization, PayloadAccess, PayloadStages, Qualifiers, ResourceKind, Shape, StructId, Type, TypeKind,
    Types,
};
use rustc_hash::FxHashSet;

use super::{Purpose, Tagged, tags};
use crate::llvm::{self, MetadataId, TypeId};
use crate::program::Routine;
use crate::resources::BoundResource;
use crate::symbols::{Form, Symbols, is_reflected};

tags!(FieldTag { Matrix = 2, Offset = 3, Name = 6, Component = 7, Used = 9, BitFields = 11, BitWidth = 12, VectorSize = 13 });
tags!(PayloadTag { Access = 0 });

/// The first operand of a node of `dx.typeAnnotations`.
pub enum AnnotationKind {
    Structs,
    Functions,
}

/// The first operand of a parameter's annotation.
enum Direction {
    In,
    Out,
    InOut,
}

struct Annotator<'a, 'p> {
    symbols: &'a mut Symbols<'p>,
    layouts: Layouts,
    /// The validator's minor version, which limits the tags.
    version: u8,
    done: FxHashSet<TypeId>,
    /// Pairs of a struct and its annotation.
    pairs: Vec<MetadataId>,
}

/// What a field's or a parameter's type is made of.
#[derive(Clone, Copy)]
struct Contents {
    ty: Type,
    row_major: bool,
    normalization: Normalization,
}

pub(super) fn write_types(symbols: &mut Symbols, has_layouts: bool, purpose: Purpose) {
    let program = symbols.program;
    let version = if purpose == Purpose::Reflection { u8::MAX } else { program.options.validator.0 };
    let mut this =
        Annotator { symbols, layouts: Layouts::default(), version, done: FxHashSet::default(), pairs: Vec::new() };
    let mut nodes = Vec::new();
    if has_layouts {
        program.resources.all.iter().for_each(|resource| this.resource(resource));
        nodes.extend(this.finish_list(AnnotationKind::Structs));
    }
    if has_layouts || program.options.is_library() || program.routines.len() > 1 {
        for (routine, function) in program.routines.iter().zip(this.symbols.routines.clone()) {
            let pair = [this.symbols.llvm.md_value(function), this.routine(routine)];
            this.pairs.extend(pair);
        }
        nodes.extend(this.finish_list(AnnotationKind::Functions));
    }
    if !nodes.is_empty() {
        symbols.llvm.name_metadata("dx.typeAnnotations", &nodes);
    }
}

impl Annotator<'_, '_> {
    fn finish_list(&mut self, kind: AnnotationKind) -> Option<MetadataId> {
        let mut operands = std::mem::take(&mut self.pairs);
        (!operands.is_empty()).then(|| {
            operands.insert(0, self.symbols.llvm.md_i32(kind as u32));
            self.symbols.llvm.md_node(&operands)
        })
    }

    fn add_struct(&mut self, ty: TypeId, size: u32, fields: impl IntoIterator<Item = MetadataId>) {
        let module = &mut self.symbols.llvm;
        let operands: Vec<_> = [module.md_i32(size)].into_iter().chain(fields).collect();
        self.pairs.extend([module.md_type(ty), module.md_node(&operands)]);
    }

    fn resource(&mut self, resource: &BoundResource) {
        let module = self.symbols.program.module;
        let (ty, wrapper) = (resource.properties.ty, self.symbols.resource_type(resource.source));
        let name = match (module.resources[resource.source].form, module.types.kind(ty.element), ty.kind) {
            (ResourceForm::Block | ResourceForm::Globals, TypeKind::Struct(id), _) => {
                return self.members(id, wrapper, LayoutRule::Block, &resource.usage.offsets);
            }
            (_, _, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer) => &resource.binding.name,
            (_, _, ResourceKind::StructuredBuffer) => "h",
            _ => return,
        };
        self.inner_struct(ty.element);
        let contents = Contents { ty: ty.element, row_major: ty.row_major, normalization: ty.normalization };
        let field =
            self.field(name, Some(0), contents, !resource.usage.offsets.is_empty()).finish(&mut self.symbols.llvm);
        let size = self.layouts.extent(&module.types, ty.element, ty.row_major, LayoutRule::Rows).size;
        self.add_struct(wrapper, size, [field]);
    }

    fn inner_struct(&mut self, ty: Type) {
        let types = &self.symbols.program.module.types;
        let ty = types.innermost(ty);
        if let TypeKind::Struct(id) = types.kind(ty) {
            let lowered = self.symbols.memory_type(ty, Form::Host, false);
            self.members(id, lowered, LayoutRule::Rows, &[]);
        }
    }

    /// Offsets are always those of a constant buffer; reflection takes a structured buffer's from the data layout.
    fn members(&mut self, id: StructId, lowered: TypeId, rule: LayoutRule, used: &[u32]) {
        if !self.done.insert(lowered) {
            return;
        }
        let (types, names) = (&self.symbols.program.module.types, self.symbols.program.names);
        let layout = self.layouts.of_struct(types, id, rule).clone();
        let mut used = used.to_vec();
        used.sort_unstable();
        let mut fields = Vec::with_capacity(layout.offsets.len());
        for (field, offset) in
            types.structs[id].fields.iter().zip(layout.offsets).filter(|(field, _)| is_reflected(types, field))
        {
            self.inner_struct(field.ty);
            let is_used = used.get(used.partition_point(|read| *read < offset)).is_some_and(|read| {
                read - offset < self.layouts.extent(types, field.ty, field.is_row_major(), LayoutRule::Rows).size
            });
            let ty = if field.declaration.is(Qualifiers::UNSIGNED_ENUM) { Type::U32 } else { field.ty };
            let contents =
                Contents { ty, row_major: field.is_row_major(), normalization: field.declaration.normalization() };
            let name = if field.bit_fields.is_empty() { &names[field.declaration.name] } else { "" };
            let mut list = self.field(name, Some(offset), contents, is_used);
            self.add_bit_fields(&mut list, field);
            fields.push(list.finish(&mut self.symbols.llvm));
        }
        self.add_struct(lowered, layout.extent.size, fields);
    }

    fn add_bit_fields(&mut self, list: &mut Tagged, field: &Field) {
        if field.bit_fields.is_empty() || self.version < 7 {
            return;
        }
        let names = self.symbols.program.names;
        let mut nodes = Vec::new();
        for bits in field.bit_fields.iter().filter(|bits| bits.width > 0) {
            let contents = Contents { ty: bits.ty, row_major: false, normalization: Normalization::None };
            let mut list =
                self.field(bits.name.map_or("", |name| &names[name]), Some(bits.offset.into()), contents, false);
            list.add_number(&mut self.symbols.llvm, FieldTag::BitWidth, bits.width.into());
            nodes.push(list.finish(&mut self.symbols.llvm));
        }
        let node = self.symbols.llvm.md_node(&nodes);
        list.add(&mut self.symbols.llvm, FieldTag::BitFields, node);
    }

    fn field(&mut self, name: &str, offset: Option<u32>, contents: Contents, is_used: bool) -> Tagged {
        let (ty, module) = (self.symbols.program.module.types.innermost(contents.ty), &mut self.symbols.llvm);
        let shape = ty.is_numeric().then(|| ty.shape());
        let mut list = Tagged::default();
        if !name.is_empty() {
            let name = module.md_string(name);
            list.add(module, FieldTag::Name, name);
        }
        if let Some(Shape::Matrix { rows, columns }) = shape {
            list.add_numbers(module, FieldTag::Matrix, &[rows, columns, if contents.row_major { 1 } else { 2 }]);
        }
        if let Some(offset) = offset {
            list.add_number(module, FieldTag::Offset, offset);
        }
        if shape.is_some() {
            list.add_number(
                module,
                FieldTag::Component,
                ComponentType::new(ty.element(), contents.normalization) as u32,
            );
        }
        if is_used && self.version >= 5 {
            list.add_true(module, FieldTag::Used);
        }
        if let Some(Shape::Vector(length)) = shape.filter(|_| offset.is_some() && self.version >= 8) {
            list.add_number(module, FieldTag::VectorSize, length);
        }
        list
    }

    /// The result, and then each parameter.
    fn routine(&mut self, routine: &Routine) -> MetadataId {
        let program = self.symbols.program;
        let function = program.function(routine);
        let arguments = program.argument_globals(routine).map(|id| &program.module.globals[id]).map(|global| {
            let is_written = global.space == hlslc_ir::Space::RayPayload;
            (
                global.ty,
                global.declaration.qualifiers
                    | if is_written { Qualifiers::IN | Qualifiers::OUT } else { Qualifiers::IN },
            )
        });
        let parameters = function.parameters.iter().map(|parameter| match parameter.role {
            ParameterRole::Declared => (parameter.ty, parameter.declaration.qualifiers),
            ParameterRole::This => (parameter.ty, Qualifiers::IN | Qualifiers::OUT),
            ParameterRole::Result => (parameter.ty, Qualifiers::OUT),
        });
        let result = (function.result, function.declaration.qualifiers | Qualifiers::OUT);
        let annotate = |(ty, qualifiers): (Type, Qualifiers)| {
            let direction = match (qualifiers.contains(Qualifiers::IN), qualifiers.contains(Qualifiers::OUT)) {
                (true, true) => Direction::InOut,
                (false, true) => Direction::Out,
                _ => Direction::In,
            };
            let contents = Contents {
                ty,
                row_major: qualifiers.contains(Qualifiers::ROW_MAJOR),
                normalization: Normalization::None,
            };
            let (list, module) = (self.field("", None, contents, false), &mut self.symbols.llvm);
            let operands = [module.md_i32(direction as u32), module.md_node(&list.0), module.md_node(&[])];
            module.md_node(&operands)
        };
        let nodes: Vec<_> = [result].into_iter().chain(arguments).chain(parameters).map(annotate).collect();
        self.symbols.llvm.md_node(&nodes)
    }
}

/// Four bits for each stage, of which the lowest says that it reads and the next that it writes.
fn access_mask(access: PayloadAccess) -> u32 {
    let stages = [PayloadStages::CALLER, PayloadStages::CLOSEST_HIT, PayloadStages::MISS, PayloadStages::ANY_HIT];
    let bits = |stage| u32::from(access.read.contains(stage)) | u32::from(access.write.contains(stage)) << 1;
    stages.into_iter().rev().fold(0, |mask, stage| mask << 4 | bits(stage))
}

fn payload_fields(module: &mut llvm::Module, types: &Types, id: StructId) -> MetadataId {
    let field = |field: &Field| {
        let mut list = Tagged::default();
        list.add_number(
            module,
            PayloadTag::Access,
            field.declaration.annotations().payload_access.map_or(0, access_mask),
        );
        list.finish(module)
    };
    let fields: Vec<_> = types.structs[id].fields.iter().map(field).collect();
    module.md_node(&fields)
}

/// Annotates the `[raypayload]` structs that the module has types for.
pub(super) fn write_payloads(symbols: &mut Symbols) {
    let types = &symbols.program.module.types;
    let mut operands = Vec::new();
    for (id, _) in types.structs.iter().filter(|(_, definition)| definition.is_ray_payload) {
        if let Some(ty) = symbols.existing_struct(id, Form::Vectors) {
            operands.extend([symbols.llvm.md_type(ty), payload_fields(&mut symbols.llvm, types, id)]);
        }
    }
    if !operands.is_empty() {
        operands.insert(0, symbols.llvm.md_i32(AnnotationKind::Structs as u32));
        let node = symbols.llvm.md_node(&operands);
        symbols.llvm.name_metadata("dx.dxrPayloadAnnotations", &[node]);
    }
}
