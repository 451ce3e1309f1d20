//! Where the members of a type lie in a buffer.

use rustc_hash::FxHashMap;

use crate::{Field, Object, Qualifiers, Scalar, Shape, StructId, Type, TypeKind, Types};

/// The bytes of one constant buffer register.
pub const ROW_SIZE: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum LayoutRule {
    /// Structured and raw buffers, and `sizeof`: everything is aligned as its widest scalar.
    Natural,
    /// Constant buffers: nothing straddles a row, and arrays, structs and most matrices start one.
    Rows,
    /// The variables of a `cbuffer` block or of `$Globals`. Those without a `packoffset` follow all that have one, and
    /// minimum-precision variables have rows to themselves. Inside a variable, [`LayoutRule::Rows`] holds.
    Block,
}

impl LayoutRule {
    /// The rule for the inside of a struct's fields.
    pub fn inner(self) -> LayoutRule {
        if self == LayoutRule::Block { LayoutRule::Rows } else { self }
    }
}

/// The room that a value takes. Sizes saturate.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Extent {
    /// Under the rules with rows, the padding after the last scalar is not counted.
    pub size: u32,
    pub alignment: u32,
}

#[derive(Clone, Debug)]
pub struct StructLayout {
    pub extent: Extent,
    pub offsets: Vec<u32>,
}

/// Lays out types, and each struct only once for each rule.
///
/// `row_major` is always the orientation of the type if it is a matrix or an array of matrices.
#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(StructId, LayoutRule), StructLayout>,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// How many rows or columns a matrix is stored as, and the length of each.
pub fn matrix_vectors(rows: u32, columns: u32, row_major: bool) -> (u32, u32) {
    if row_major { (rows, columns) } else { (columns, rows) }
}

impl Field {
    pub fn is_row_major(&self) -> bool {
        self.declaration.is(Qualifiers::ROW_MAJOR)
    }
}

impl Layouts {
    pub fn extent(&mut self, types: &Types, ty: Type, row_major: bool, rule: LayoutRule) -> Extent {
        match types.kind(ty) {
            TypeKind::Numeric(scalar, shape) => numeric_extent(scalar.erased(), shape, row_major, rule),
            TypeKind::Enum { underlying, .. } => numeric_extent(underlying, Shape::Scalar, false, rule),
            TypeKind::Object(Object::BufferPointer { .. }) => numeric_extent(Scalar::U64, Shape::Scalar, false, rule),
            TypeKind::Struct(id) => self.of_struct(types, id, rule).extent,
            TypeKind::Array { element, length } => {
                let last = self.extent(types, element, row_major, rule);
                let others = self.array_stride(types, element, row_major, rule);
                let size = others.saturating_mul(length.unwrap_or(1).saturating_sub(1)).saturating_add(last.size);
                Extent { size, alignment: if rule == LayoutRule::Natural { last.alignment } else { ROW_SIZE } }
            }
            _ => Extent { size: 0, alignment: 1 },
        }
    }

    /// The distance between elements of this type.
    pub fn array_stride(&mut self, types: &Types, element: Type, row_major: bool, rule: LayoutRule) -> u32 {
        let size = self.extent(types, element, row_major, rule).size;
        if rule == LayoutRule::Natural { size } else { align(size, ROW_SIZE) }
    }

    pub fn of_struct(&mut self, types: &Types, id: StructId, rule: LayoutRule) -> &StructLayout {
        if !self.structs.contains_key(&(id, rule)) {
            let fields = &types.structs[id].fields;
            let layout = match rule {
                LayoutRule::Block => self.place_variables(types, fields),
                _ => self.place_fields(types, fields, rule),
            };
            self.structs.insert((id, rule), layout);
        }
        &self.structs[&(id, rule)]
    }

    fn place_fields(&mut self, types: &Types, fields: &[Field], rule: LayoutRule) -> StructLayout {
        let (mut offsets, mut end, mut widest) = (Vec::with_capacity(fields.len()), 0, 1);
        for field in fields {
            let extent = self.extent(types, field.ty, field.is_row_major(), rule);
            let offset = match rule {
                LayoutRule::Natural => align(end, extent.alignment),
                _ if field.is_base && extent.size == 0 => end,
                _ if field.ty.is_numeric() => fit_in_row(end, field.ty.lanes() * field.ty.element().bytes(), extent),
                _ => fit_in_row(end, extent.size, extent),
            };
            offsets.push(offset);
            end = offset.saturating_add(extent.size);
            widest = widest.max(extent.alignment);
        }
        let extent = match rule {
            LayoutRule::Natural => Extent { size: align(end, widest), alignment: widest },
            _ => Extent { size: end, alignment: ROW_SIZE },
        };
        StructLayout { extent, offsets }
    }

    fn place_variables(&mut self, types: &Types, fields: &[Field]) -> StructLayout {
        let extents: Vec<_> =
            fields.iter().map(|field| self.extent(types, field.ty, field.is_row_major(), LayoutRule::Rows)).collect();
        let explicit = |field: &Field| field.declaration.annotations().pack_offset;
        let explicit_ends = fields
            .iter()
            .zip(&extents)
            .filter_map(|(field, extent)| Some(explicit(field)?.saturating_add(extent.size)));
        let mut end = explicit_ends.max().unwrap_or(0);
        let mut row_is_min_precision = false;
        let mut offsets = Vec::with_capacity(fields.len());
        for (field, extent) in fields.iter().zip(extents) {
            if explicit(field).is_some() || extent.size == 0 {
                offsets.push(explicit(field).unwrap_or(end));
                continue;
            }
            if types.as_array(field.ty).is_none() {
                let is_min_precision = last_scalar(types, field.ty).is_some_and(Scalar::is_min_precision);
                if std::mem::replace(&mut row_is_min_precision, is_min_precision) != is_min_precision {
                    end = align(end, ROW_SIZE);
                }
            }
            let offset = fit_in_row(end, extent.size, extent);
            offsets.push(offset);
            end = offset.saturating_add(extent.size);
        }
        StructLayout { extent: Extent { size: end, alignment: ROW_SIZE }, offsets }
    }
}

/// The distance between the stored rows or columns of a matrix, each of `length` scalars.
pub fn matrix_stride(scalar: Scalar, length: u32, rule: LayoutRule) -> u32 {
    let size = length * scalar.bytes();
    if rule == LayoutRule::Natural { size } else { align(size, ROW_SIZE) }
}

fn numeric_extent(scalar: Scalar, shape: Shape, row_major: bool, rule: LayoutRule) -> Extent {
    match shape {
        Shape::Matrix { rows, columns } if rule != LayoutRule::Natural => {
            let (count, length) = matrix_vectors(rows, columns, row_major);
            // DXC leaves room for 32-bit elements after a matrix of 16-bit ones.
            let size = (count - 1) * matrix_stride(scalar, length, rule) + length * scalar.bytes().max(4);
            Extent { size, alignment: if count > 1 { ROW_SIZE } else { scalar.bytes() } }
        }
        _ => Extent { size: shape.lanes() * scalar.bytes(), alignment: scalar.bytes() },
    }
}

/// The first offset from `end` on at which `size` bytes straddle no row.
fn fit_in_row(end: u32, size: u32, extent: Extent) -> u32 {
    align(end, if (end % ROW_SIZE).saturating_add(size) > ROW_SIZE { ROW_SIZE } else { extent.alignment })
}

fn last_scalar(types: &Types, ty: Type) -> Option<Scalar> {
    match types.kind(types.innermost(ty)) {
        TypeKind::Numeric(scalar, _) => Some(scalar),
        TypeKind::Struct(id) => types.structs[id].fields.iter().rev().find_map(|field| last_scalar(types, field.ty)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use hlslc_source::{Location, Names};

    use super::*;
    use crate::{Declaration, Struct};

    const FLOAT2: Type = Type::vector(Scalar::F32, 2);
    const FLOAT3: Type = Type::vector(Scalar::F32, 3);

    /// The offsets and the size of a struct of these types, each with an optional `packoffset`.
    fn lay_out(types: &mut Types, members: &[(Type, Option<u32>)], rule: LayoutRule) -> (Vec<u32>, u32) {
        let name = Names::new().intern("member");
        let field = |&(ty, pack_offset): &(Type, Option<u32>)| {
            let mut declaration = Declaration::new(name, Location::NONE);
            declaration.annotations_mut().pack_offset = pack_offset;
            Field::new(declaration, ty)
        };
        let id = types.structs.push(Struct::new(name, Location::NONE, members.iter().map(field).collect()));
        let layout = Layouts::default().of_struct(types, id, rule).clone();
        (layout.offsets, layout.extent.size)
    }

    #[test]
    fn vectors_do_not_straddle_rows_and_the_last_element_is_not_padded() {
        let mut types = Types::default();
        let array = types.array(FLOAT2, 2);
        let members = [FLOAT2, FLOAT3, array, Type::F32].map(|ty| (ty, None));
        assert_eq!(lay_out(&mut types, &members, LayoutRule::Rows), (vec![0, 16, 32, 56], 60));
        assert_eq!(lay_out(&mut types, &members, LayoutRule::Natural), (vec![0, 8, 20, 36], 40));
    }

    #[test]
    fn a_column_major_matrix_takes_a_row_for_each_column() {
        let members = [Type::F32, Type::matrix(Scalar::F32, 2, 3), FLOAT2].map(|ty| (ty, None));
        assert_eq!(lay_out(&mut Types::default(), &members, LayoutRule::Rows), (vec![0, 16, 56], 64));
    }

    #[test]
    fn a_natural_struct_is_padded_to_its_widest_scalar() {
        let members = [Type::F32, Type::U64, Type::scalar(Scalar::F16)].map(|ty| (ty, None));
        assert_eq!(lay_out(&mut Types::default(), &members, LayoutRule::Natural), (vec![0, 8, 16], 24));
    }

    #[test]
    fn unplaced_variables_follow_the_placed_ones() {
        let members = [(Type::F32, None), (FLOAT2, Some(32)), (Type::scalar(Scalar::MinFloat), None)];
        assert_eq!(lay_out(&mut Types::default(), &members, LayoutRule::Block), (vec![40, 32, 48], 52));
    }
}
