//! The members of buffers, from LLVM's types and `dx.typeAnnotations`.

use hlslc_interface::reflection::{ComponentType, Member, Shape};
use hlslc_lang::layout::{ROW_SIZE, matrix_vectors};
use rustc_hash::FxHashMap;

use super::Node;
use crate::llvm::{Module, Type, TypeId};
use crate::metadata::{AnnotationKind, FieldTag};

pub(super) struct Annotations<'a> {
    module: &'a Module,
    /// Each struct's size in a constant buffer, and then a node for each field.
    structs: FxHashMap<TypeId, Node<'a>>,
    /// Validators before 1.5 do not mark the variables that are read.
    marks_use: bool,
}

/// Where offsets come from.
#[derive(Clone, Copy, PartialEq)]
enum Placement {
    Annotated,
    DataLayout,
}

impl<'a> Annotations<'a> {
    pub fn new(module: &'a Module) -> Annotations<'a> {
        let lists = Node::named(module, "dx.typeAnnotations")
            .filter(|list| list.at(0).number() == Some(AnnotationKind::Structs as u32));
        let pairs = lists.flat_map(|list| list.operands().skip(1).step_by(2).zip(list.operands().skip(2).step_by(2)));
        let marks_use = !Node::named(module, "dx.valver").any(|version| matches!(version.numbers(), [1, ..5]));
        Annotations { module, structs: pairs.filter_map(|(ty, node)| Some((ty.ty()?, node))).collect(), marks_use }
    }

    pub fn size(&self, ty: TypeId) -> u32 {
        self.structs.get(&ty).and_then(|node| node.at(0).number()).unwrap_or(0)
    }

    /// The variables of a constant buffer; none if reflection data was stripped.
    pub fn variables(&self, buffer: TypeId) -> Option<Vec<Member>> {
        let mut members = self.fields(buffer, Placement::Annotated, self.marks_use)?;
        if let [only] = &mut members[..] {
            only.is_used = true;
        }
        Some(members)
    }

    /// The element of a structured buffer.
    pub fn element(&self, buffer: TypeId) -> Option<Option<Member>> {
        let element = self.fields(buffer, Placement::DataLayout, false)?.into_iter().next();
        Some(element.map(|element| Member { name: "$Element".into(), ..element }))
    }

    fn fields(&self, ty: TypeId, placement: Placement, is_marked: bool) -> Option<Vec<Member>> {
        let (Type::Struct { fields, .. }, Some(annotation)) = (&self.module.types[ty], self.structs.get(&ty)) else {
            return Some(Vec::new());
        };
        let (mut members, mut end) = (Vec::with_capacity(fields.len()), 0u32);
        for (field, node) in fields.iter().zip(annotation.operands().skip(1)) {
            let (size, alignment) = self.size_and_alignment(*field);
            let offset = end.checked_next_multiple_of(alignment)?;
            end = offset.saturating_add(size);
            let mut member = self.member(*field, node, placement)?;
            if placement == Placement::DataLayout {
                (member.offset, member.size) = (offset, size);
            }
            member.is_used = !is_marked || !node.tagged(FieldTag::Used).is_null();
            // DXC keeps resources among the fields.
            if member.component.is_some() || member.shape == Shape::Struct {
                members.push(member);
            }
        }
        Some(members)
    }

    fn member(&self, ty: TypeId, node: Node, placement: Placement) -> Option<Member> {
        let (mut array, inner) = self.module.types.without_arrays(ty);
        let mut member = self.named_scalar(node);
        match (&self.module.types[inner], node.tagged(FieldTag::Matrix).numbers()) {
            (inner, [rows @ 1..=4, columns @ 1..=4, orientation]) => {
                let row_major = orientation == 1;
                member.shape = Shape::Matrix { rows, columns, row_major };
                if matches!(inner, Type::Vector(..)) && matrix_vectors(rows, columns, row_major).0 > 1 {
                    array.pop();
                }
            }
            (Type::Vector(_, length), _) => member.shape = Shape::Vector { length: *length },
            (Type::Struct { name, .. }, _) if self.structs.contains_key(&inner) && !is_resource(name) => {
                let name = name.trim_start_matches("hostlayout.").trim_start_matches("dx.alignment.legacy.");
                member.type_name = name.strip_prefix("struct.").or(name.strip_prefix("class.")).unwrap_or(name).into();
                (member.shape, member.members) = (Shape::Struct, self.fields(inner, placement, false)?);
            }
            _ => {
                let bits = |node: Node| Member {
                    size: node.tagged(FieldTag::BitWidth).number().unwrap_or(0),
                    ..self.named_scalar(node)
                };
                member.members = node.tagged(FieldTag::BitFields).operands().map(bits).collect();
            }
        }
        member.array = array;
        member.size = size_in_rows(&member);
        Some(member)
    }

    fn named_scalar(&self, node: Node) -> Member {
        let component = node.tagged(FieldTag::Component).number().and_then(ComponentType::from_number);
        Member {
            name: node.tagged(FieldTag::Name).text().unwrap_or_default().into(),
            offset: node.tagged(FieldTag::Offset).number().unwrap_or(0),
            component,
            is_min_precision: !self.module.native_16bit
                && component.is_some_and(|component| component.scalar(true).is_min_precision()),
            is_used: true,
            ..Member::default()
        }
    }

    /// By the module's data layout.
    fn size_and_alignment(&self, ty: TypeId) -> (u32, u32) {
        match &self.module.types[ty] {
            Type::Half | Type::Integer(16) if self.module.native_16bit => (2, 2),
            Type::Double | Type::Integer(64) => (8, 8),
            Type::Array(element, count) | Type::Vector(element, count) => {
                let (size, alignment) = self.size_and_alignment(*element);
                (size.saturating_mul(*count), alignment)
            }
            Type::Struct { fields, .. } => {
                let aligned = |offset: u32, alignment| offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
                let (end, alignment) = fields.iter().fold((0, 1), |(end, widest), field| {
                    let (size, alignment) = self.size_and_alignment(*field);
                    (aligned(end, alignment).saturating_add(size), widest.max(alignment))
                });
                (aligned(end, alignment), alignment)
            }
            _ => (4, 4),
        }
    }
}

fn is_resource(name: &str) -> bool {
    let class = name.trim_start_matches("hostlayout.").split_once('<').map_or("", |(class, _)| class);
    class.starts_with("class.") && class.ends_with("StructuredBuffer")
}

/// The bytes from a member's start to the end of its last scalar, in a constant buffer.
fn size_in_rows(member: &Member) -> u32 {
    let bytes = member.component.map_or(0, |component| component.scalar(member.is_min_precision).bytes());
    let (count, last) = match member.shape {
        Shape::Scalar => (1, bytes),
        Shape::Vector { length } => (1, length.saturating_mul(bytes)),
        Shape::Matrix { rows, columns, row_major } => {
            let (count, length) = matrix_vectors(rows, columns, row_major);
            (count, length * bytes)
        }
        Shape::Struct => (1, member.members.last().map_or(0, |last| last.offset.saturating_add(last.size))),
    };
    let others = member.element_count().saturating_mul(count).saturating_sub(1);
    others.saturating_mul(last.checked_next_multiple_of(ROW_SIZE).unwrap_or(u32::MAX)).saturating_add(last)
}
