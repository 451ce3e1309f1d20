//! SPIR-V types, for values and for memory with an explicit layout.
//!
//! A vector of one is a scalar, and a matrix of one row or one column is a vector. The rows of an HLSL matrix are the
//! columns of the SPIR-V one, or the elements of an array if it is not made of floats. In a buffer, such an array
//! holds columns if the matrix is column-major.

use hlslc_lang::{Field, Object, Scalar, StructId, Type, TypeKind};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, Op, StorageClass};

use super::Emitter;
use crate::layout::{Member, Rule, holds_data, stored_vectors, true_matrix};
use crate::messages::Message;
use crate::words::{Id, NO_ID, Words};

/// How a type is stored in a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layout {
    pub rule: Rule,
    /// The orientation, if the type is a matrix or an array of them.
    pub row_major: bool,
}

#[derive(Default)]
pub struct TypeIds {
    known: FxHashMap<(Type, Option<Layout>), Id>,
    /// The structs that device addresses point to, with their pointer types.
    pointees: FxHashMap<StructId, (Id, Id)>,
}

/// The scalar that SPIR-V has for one of the IR.
pub fn native(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::MinFloat => Scalar::F32,
        Scalar::MinInt => Scalar::I32,
        Scalar::MinUint => Scalar::U32,
        other => other,
    }
}

pub fn has_inline_offset(field: &Field) -> bool {
    field.declaration.annotations().decorations.iter().any(|it| it.decoration == Decoration::Offset as u32)
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> Id {
        self.stored_type(ty, None)
    }

    pub(super) fn stored_type(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        let has_orientation = || Some(self.module.types.innermost(ty)).is_some_and(Type::is_matrix);
        let layout = layout.map(|layout| Layout { row_major: layout.row_major && has_orientation(), ..layout });
        if let Some(&id) = self.types.known.get(&(ty, layout)) {
            return id;
        }
        let id = self.declare_type(ty, layout);
        self.types.known.insert((ty, layout), id);
        id
    }

    fn declare_type(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        let module = self.module;
        match module.types.kind(ty) {
            TypeKind::Void => self.out.unique_type(Op::TypeVoid, &[]),
            TypeKind::Numeric(Scalar::Bool, _) if layout.is_some() => {
                self.stored_type(ty.with_element(Scalar::U32), layout)
            }
            TypeKind::Numeric(..) => self.numeric_type(ty, layout),
            TypeKind::Array { element, .. } | TypeKind::Object(Object::Patch { element, .. }) => {
                let stride =
                    layout.map(|layout| self.layouts.array_stride(module, element, layout.row_major, layout.rule));
                let element = self.stored_type(element, layout);
                self.array_type(element, module.types.as_array(ty).and_then(|(_, length)| length), stride)
            }
            TypeKind::Struct(id) => {
                let result = self.out.new_id();
                self.define_struct(
                    result,
                    id,
                    layout.map(|layout| layout.rule),
                    &self.names[module.types.structs[id].name],
                );
                result
            }
            TypeKind::Resource(resource) => self.opaque_type(resource, None),
            TypeKind::Object(Object::RayQuery { .. }) => {
                self.require(Capability::RayQueryKHR);
                self.out.unique_type(Op::TypeRayQueryKHR, &[])
            }
            TypeKind::Object(Object::BufferPointer { pointee, .. }) => self.device_pointer_type(pointee).1,
            TypeKind::Object(Object::Inline(index)) => self.inline_type(index, layout),
            TypeKind::Object(Object::Node { .. }) => self.error(Message::NoVulkanForm("work graphs")),
            _ => self.error(Message::NoVulkanForm("a value of this type")),
        }
    }

    fn numeric_type(&mut self, ty: Type, layout: Option<Layout>) -> Id {
        let scalar = native(ty.element());
        let stored = layout.and_then(|layout| stored_vectors(ty, layout.row_major, layout.rule));
        if let Some((rows, columns)) = true_matrix(ty) {
            if let Some((count, length, stride)) = stored.filter(|_| !scalar.is_float()) {
                let vector = self.type_id(Type::vector(scalar, length));
                return self.array_type(vector, Some(count), Some(stride));
            }
            let row = self.type_id(Type::vector(scalar, columns));
            return if scalar.is_float() {
                self.out.unique_type(Op::TypeMatrix, &[row, rows])
            } else {
                self.array_type(row, Some(rows), None)
            };
        }
        if ty.lanes() > 4 {
            return self.error(Message::NoVulkanForm("a vector of more than four elements"));
        } else if ty.lanes() > 1 {
            let element = self.type_id(Type::scalar(scalar));
            return match stored {
                Some((count, _, stride)) => self.array_type(element, Some(count), Some(stride)),
                None => self.out.unique_type(Op::TypeVector, &[element, ty.lanes()]),
            };
        }
        self.require_width(scalar.is_float(), scalar.bits());
        match scalar {
            Scalar::Bool => self.out.unique_type(Op::TypeBool, &[]),
            _ if scalar.is_float() => self.out.unique_type(Op::TypeFloat, &[scalar.bits()]),
            _ => self.out.unique_type(Op::TypeInt, &[scalar.bits(), scalar.is_signed().into()]),
        }
    }

    pub(super) fn require_width(&mut self, is_float: bool, bits: u32) {
        match (is_float, bits) {
            (true, 16) => self.require(Capability::Float16),
            (true, 64) => self.require(Capability::Float64),
            (false, 8) => self.require(Capability::Int8),
            (false, 16) => self.require(Capability::Int16),
            (false, 64) => self.require(Capability::Int64),
            _ => {}
        }
    }

    pub(super) fn array_type(&mut self, element: Id, length: Option<u32>, stride: Option<u32>) -> Id {
        let length = length.map(|length| self.u32_id(length));
        let key = [Op::TypeArray as u32, element, length.unwrap_or(NO_ID), stride.unwrap_or(0)];
        let (id, is_new) = self.out.id_for(key[..].into());
        if is_new {
            match length {
                Some(length) => self.out.globals.push(Op::TypeArray, &[id, element, length]),
                None => self.out.globals.push(Op::TypeRuntimeArray, &[id, element]),
            }
            if let Some(stride) = stride {
                self.out.decorate(id, Decoration::ArrayStride, &[stride]);
            }
        }
        id
    }

    pub(super) fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.out.unique_type(Op::TypePointer, &[class as u32, pointee])
    }

    /// Writes a struct type with the id `result`, and gives its number of members.
    pub(super) fn define_struct(&mut self, result: Id, id: StructId, rule: Option<Rule>, name: &str) -> u32 {
        let module = self.module;
        let fields = &module.types.structs[id].fields;
        let placed = rule.map(|rule| self.layouts.of_struct(module, id, rule));
        let mut members = Words::new();
        for (position, field) in fields.iter().enumerate().filter(|(_, field)| holds_data(&module.types, field.ty)) {
            let index = members.len() as u32;
            let layout = rule.map(|rule| Layout { rule, row_major: field.is_row_major() });
            members.push(self.stored_type(field.ty, layout));
            if !field.is_base {
                self.out.names.push_text(Op::MemberName, &[result, index], &self.names[field.declaration.name]);
            }
            if let (Some(layout), Some(member)) = (layout, placed.as_ref().and_then(|placed| placed.members[position]))
            {
                self.decorate_placed_member(result, index, member.offset, field.ty, layout);
                if has_inline_offset(field) {
                    self.error_at(field.declaration.location, Message::SecondOffset);
                }
            }
            self.decorate_inline(result, Some(index), field.declaration.annotations());
        }
        if let Some(placed) = placed {
            self.check_offsets(fields, &placed.members);
        }
        self.out.globals.push_parts(Op::TypeStruct as u32, &[result], &members);
        self.out.name(result, name);
        members.len() as u32
    }

    pub(super) fn decorate_placed_member(&mut self, target: Id, index: u32, offset: u32, ty: Type, layout: Layout) {
        self.out.decorate_member(target, index, Decoration::Offset, &[offset]);
        let innermost = self.module.types.innermost(ty);
        if true_matrix(innermost).is_some()
            && innermost.element().is_float()
            && let Some((_, _, stride)) = stored_vectors(innermost, layout.row_major, layout.rule)
        {
            self.out.decorate_member(target, index, Decoration::MatrixStride, &[stride]);
            let order = if layout.row_major { Decoration::ColMajor } else { Decoration::RowMajor };
            self.out.decorate_member(target, index, order, &[]);
        }
    }

    /// Offsets from the source can overlap or be misaligned.
    fn check_offsets(&mut self, fields: &[Field], members: &[Option<Member>]) {
        let is_explicit = |field: &Field| {
            let annotations = field.declaration.annotations();
            annotations.offset.or(annotations.pack_offset).is_some()
        };
        if !fields.iter().any(is_explicit) {
            return;
        }
        let mut placed: Vec<_> =
            fields.iter().zip(members).filter_map(|(field, member)| Some((field, (*member)?))).collect();
        placed.sort_by_key(|(_, member)| member.offset);
        for (position, &(field, member)) in placed.iter().enumerate() {
            let name = &self.names[field.declaration.name];
            if member.offset % member.least_alignment != 0 {
                self.error_at(field.declaration.location, Message::MisalignedMember(name, member.least_alignment));
            } else if let Some((other, before)) = placed[..position].last()
                && before.offset.saturating_add(before.size) > member.offset
            {
                // Of two that start together, the first is hidden.
                let (blamed, other) = if before.offset == member.offset { (*other, field) } else { (field, *other) };
                let names = [blamed, other].map(|field| &self.names[field.declaration.name]);
                self.error_at(blamed.declaration.location, Message::Overlap(names[0], names[1]));
            }
        }
    }

    /// The type that a `vk::BufferPointer` points to, and the pointer's own.
    pub(super) fn device_pointer_type(&mut self, pointee: Type) -> (Id, Id) {
        self.require(Capability::PhysicalStorageBufferAddresses);
        let class = StorageClass::PhysicalStorageBuffer;
        let rule = self.options.layout.storage_rule();
        let TypeKind::Struct(id) = self.module.types.kind(pointee) else {
            let pointee = self.stored_type(pointee, Some(Layout { rule, row_major: false }));
            return (pointee, self.pointer_type(class, pointee));
        };
        if let Some(&known) = self.types.pointees.get(&id) {
            return known;
        }
        let target = self.out.new_id();
        let (pointer, _) = self.out.id_for([Op::TypePointer as u32, class as u32, target][..].into());
        self.types.pointees.insert(id, (target, pointer));
        let is_pointer = |kind| matches!(kind, TypeKind::Object(Object::BufferPointer { .. }));
        let may_be_recursive = self.module.types.contains(pointee, &is_pointer);
        if may_be_recursive {
            self.out.globals.push(Op::TypeForwardPointer, &[pointer, class as u32]);
        }
        self.define_struct(target, id, Some(rule), &self.names[self.module.types.structs[id].name]);
        self.out.globals.push(Op::TypePointer, &[pointer, class as u32, target]);
        (target, pointer)
    }
}
