//! Where the members of a type lie in a Vulkan buffer.

use std::rc::Rc;

use hlslc_ir::Module;
use hlslc_lang::layout::{Extent, ROW_SIZE, matrix_vectors};
use hlslc_lang::{Field, Object, Qualifiers, ResourceKind, Scalar, Shape, StructId, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

use crate::BufferLayout;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Rule {
    /// `is_relaxed` aligns a vector only to its element, unless it would straddle 16 bytes.
    Std140 {
        is_relaxed: bool,
    },
    Std430 {
        is_relaxed: bool,
    },
    /// Direct3D's constant buffers.
    Registers,
    /// As in C. This is also Direct3D's rule for structured and raw buffers.
    Scalar,
}

impl BufferLayout {
    /// The rule for storage buffers, push constants, shader records and device addresses.
    pub(crate) fn storage_rule(self) -> Rule {
        match self {
            BufferLayout::Relaxed | BufferLayout::OpenGl => Rule::Std430 { is_relaxed: self == BufferLayout::Relaxed },
            BufferLayout::DirectX | BufferLayout::Scalar => Rule::Scalar,
        }
    }

    pub(crate) fn rule(self, kind: ResourceKind, qualifiers: Qualifiers) -> Rule {
        let unbound = Qualifiers::PUSH_CONSTANT | Qualifiers::SHADER_RECORD_EXT | Qualifiers::SHADER_RECORD_NV;
        match (kind, self) {
            _ if qualifiers.intersects(unbound) => self.storage_rule(),
            (ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer, BufferLayout::DirectX) => Rule::Registers,
            (ResourceKind::ConstantBuffer, BufferLayout::Relaxed) => Rule::Std140 { is_relaxed: true },
            (ResourceKind::ConstantBuffer, BufferLayout::OpenGl) => Rule::Std140 { is_relaxed: false },
            _ => self.storage_rule(),
        }
    }
}

impl Rule {
    /// Whether arrays, matrices and structs start at multiples of 16 bytes.
    fn has_rows(self) -> bool {
        matches!(self, Rule::Std140 { .. } | Rule::Registers)
    }

    fn relaxes_vectors(self) -> bool {
        matches!(self, Rule::Std140 { is_relaxed: true } | Rule::Std430 { is_relaxed: true } | Rule::Registers)
    }

    fn row_alignment(self, alignment: u32) -> u32 {
        if self.has_rows() { alignment.max(ROW_SIZE) } else { alignment }
    }
}

pub struct StructLayout {
    pub extent: Extent,
    /// For each field; none if it is left out, as resources are.
    pub members: Vec<Option<Member>>,
}

#[derive(Clone, Copy)]
pub struct Member {
    /// The position in the SPIR-V struct.
    pub index: u32,
    pub offset: u32,
    pub size: u32,
    /// What the offset must be a multiple of.
    pub least_alignment: u32,
}

/// Lays out each struct once for each rule.
#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(StructId, Rule), Rc<StructLayout>>,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX)
}

/// The rows and columns of a matrix that is no vector in SPIR-V.
pub fn true_matrix(ty: Type) -> Option<(u32, u32)> {
    match ty.is_numeric().then(|| ty.shape())? {
        Shape::Matrix { rows, columns } if rows > 1 && columns > 1 => Some((rows, columns)),
        _ => None,
    }
}

/// Whether a field of this type has room in a buffer.
pub fn holds_data(types: &Types, ty: Type) -> bool {
    let innermost = types.innermost(ty);
    match types.as_struct(innermost) {
        Some(definition) if types.contains_resource(ty) => definition.fields.iter().any(|f| holds_data(types, f.ty)),
        _ => types.as_resource(innermost).is_none(),
    }
}

/// The element of a type's first scalar, vector or matrix.
pub fn first_scalar(types: &Types, mut ty: Type) -> Scalar {
    while types.is_aggregate(ty) && types.member_count(ty) > 0 {
        ty = types.member(ty, 0);
    }
    if ty.is_numeric() { ty.element() } else { Scalar::F32 }
}

fn vector_extent(scalar: Scalar, length: u32, rule: Rule) -> Extent {
    let aligned_lanes = if matches!(rule, Rule::Registers | Rule::Scalar) { 1 } else { length.next_power_of_two() };
    Extent { size: length * scalar.bytes(), alignment: aligned_lanes * scalar.bytes() }
}

/// How a matrix is stored, unless it is stored as one vector: the number of vectors, their length and their stride.
pub fn stored_vectors(ty: Type, row_major: bool, rule: Rule) -> Option<(u32, u32, u32)> {
    let Shape::Matrix { rows, columns } = ty.is_numeric().then(|| ty.shape())? else { return None };
    let (count, length) = matrix_vectors(rows, columns, row_major);
    let stride = match rule {
        Rule::Scalar => length * ty.element().bytes(),
        _ => rule.row_alignment(length.next_power_of_two() * ty.element().bytes()),
    };
    (count > 1 && (length > 1 || rule == Rule::Registers)).then_some((count, length, stride))
}

impl Layouts {
    pub fn extent(&mut self, module: &Module, ty: Type, row_major: bool, rule: Rule) -> Extent {
        match module.types.kind(ty) {
            TypeKind::Numeric(scalar, shape) => match (stored_vectors(ty, row_major, rule), rule) {
                (None, _) => vector_extent(scalar, shape.lanes(), rule),
                (Some((count, _, stride)), Rule::Scalar) => Extent { size: count * stride, alignment: scalar.bytes() },
                (Some((count, length, stride)), Rule::Registers) => {
                    Extent { size: (count - 1) * stride + length * scalar.bytes(), alignment: stride }
                }
                (Some((count, _, stride)), _) => Extent { size: count * stride, alignment: stride },
            },
            TypeKind::Struct(id) => self.of_struct(module, id, rule).extent,
            TypeKind::Array { element, length } => {
                let last = self.extent(module, element, row_major, rule);
                let stride = self.array_stride(module, element, row_major, rule);
                let others = stride.saturating_mul(length.unwrap_or(1).saturating_sub(1));
                let size =
                    others.saturating_add(if rule == Rule::Registers && last.size > 0 { last.size } else { stride });
                Extent { size, alignment: rule.row_alignment(last.alignment) }
            }
            TypeKind::Object(Object::BufferPointer { .. }) => vector_extent(Scalar::U64, 1, rule),
            TypeKind::Object(Object::Inline(index)) => {
                let inline = &module.inline_types[index as usize];
                Extent { size: inline.size, alignment: inline.alignment.max(1) }
            }
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    pub fn array_stride(&mut self, module: &Module, element: Type, row_major: bool, rule: Rule) -> u32 {
        let extent = self.extent(module, element, row_major, rule);
        align(extent.size.max(1), rule.row_alignment(extent.alignment))
    }

    pub fn of_struct(&mut self, module: &Module, id: StructId, rule: Rule) -> Rc<StructLayout> {
        if let Some(known) = self.structs.get(&(id, rule)) {
            return known.clone();
        }
        let layout = Rc::new(self.place_fields(module, id, rule));
        self.structs.insert((id, rule), layout.clone());
        layout
    }

    fn place_fields(&mut self, module: &Module, id: StructId, rule: Rule) -> StructLayout {
        let fields = &module.types.structs[id].fields;
        let present = (0..fields.len()).filter(|&at| holds_data(&module.types, fields[at].ty));
        let mut order: Vec<(usize, u32)> = present.zip(0..).collect();
        // Variables with a `packoffset` or a `register(c)` come first, as in Direct3D, if they are out of order.
        let pack_offset = |field: &Field| field.declaration.annotations().pack_offset;
        let is_globals = |resource: &hlslc_ir::Resource| {
            resource.form == hlslc_ir::ResourceForm::Globals
                && module.types.kind(resource.kind.element) == TypeKind::Struct(id)
        };
        let offsets = || fields.iter().filter_map(pack_offset);
        if offsets().next().is_some() && (!offsets().is_sorted() || module.resources.values().any(is_globals)) {
            order.sort_by_key(|&(at, _)| pack_offset(&fields[at]).unwrap_or(u32::MAX));
        }
        let mut members = vec![None; fields.len()];
        let (mut end, mut size, mut widest) = (0, 0, 1);
        for (at, index) in order {
            let field = &fields[at];
            let extent = self.extent(module, field.ty, field.is_row_major(), rule);
            let is_vector = field.ty.is_numeric() && stored_vectors(field.ty, field.is_row_major(), rule).is_none();
            let is_relaxed = is_vector && rule.relaxes_vectors();
            let least_alignment = if is_relaxed { field.ty.element().bytes() } else { extent.alignment };
            let natural =
                if is_relaxed { place_vector(end, field.ty.element(), extent) } else { align(end, extent.alignment) };
            let offset = field.declaration.annotations().offset.or(pack_offset(field)).unwrap_or(natural);
            members[at] = Some(Member { index, offset, size: extent.size, least_alignment });
            end = offset.saturating_add(extent.size);
            size = size.max(end);
            widest = widest.max(extent.alignment);
        }
        let alignment = rule.row_alignment(widest);
        let size = if rule == Rule::Registers { size } else { align(size, alignment) };
        StructLayout { extent: Extent { size, alignment }, members }
    }
}

/// The first offset from `end` on at which a vector does not straddle 16 bytes without need.
fn place_vector(end: u32, element: Scalar, extent: Extent) -> u32 {
    let offset = align(end, if element.bytes() <= 4 { element.bytes() } else { extent.alignment });
    if offset % ROW_SIZE + extent.size > ROW_SIZE { align(offset, ROW_SIZE) } else { offset }
}

#[cfg(test)]
mod tests {
    use hlslc_lang::{Declaration, Struct};
    use hlslc_source::{Location, Name};

    use super::*;

    /// The offsets and size of `struct { float a; float3 b; float c[2]; float2x3 d; float e; }`.
    fn lay_out(rule: Rule) -> (Vec<u32>, u32) {
        let mut module = Module::default();
        let array = module.types.array(Type::F32, 2);
        let members = [Type::F32, Type::vector(Scalar::F32, 3), array, Type::matrix(Scalar::F32, 2, 3), Type::F32];
        let fields = members.map(|ty| Field::new(Declaration::new(Name::EMPTY, Location::NONE), ty));
        let id = module.types.structs.push(Struct::new(Name::EMPTY, Location::NONE, fields.into()));
        let layout = Layouts::default().of_struct(&module, id, rule);
        (layout.members.iter().flatten().map(|member| member.offset).collect(), layout.extent.size)
    }

    #[test]
    fn each_rule_places_the_same_struct() {
        assert_eq!(lay_out(Rule::Std140 { is_relaxed: true }), (vec![0, 4, 16, 48, 96], 112));
        assert_eq!(lay_out(Rule::Std140 { is_relaxed: false }), (vec![0, 16, 32, 64, 112], 128));
        assert_eq!(lay_out(Rule::Std430 { is_relaxed: true }), (vec![0, 4, 16, 24, 48], 64));
        assert_eq!(lay_out(Rule::Registers), (vec![0, 4, 16, 48, 88], 92));
        assert_eq!(lay_out(Rule::Scalar), (vec![0, 4, 16, 24, 48], 52));
    }
}
