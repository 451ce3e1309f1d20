//! Gives signature elements their registers. Stages link by register, so the result must be the one that DXC reaches.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Interpolation, MAX_ROWS, SignatureElement};
use crate::semantic::{Role, SignaturePoint};

#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Packing {
    /// In declaration order, so that adding elements at the end moves none.
    #[default]
    PrefixStable,
    /// Largest first, to use fewer registers.
    Optimized,
}

type Start = (u8, u8);

/// The rows that clip and cull distances share.
const DISTANCE_ROWS: u32 = 2;
const ALL_ROWS: Range<u32> = 0..MAX_ROWS;

/// What matters of an element to packing.
#[derive(Clone, Copy)]
struct Block {
    rows: u32,
    columns: u8,
    role: Role,
    interpolation: Interpolation,
    bits: u32,
}

impl Block {
    fn of(element: &SignatureElement) -> Block {
        let SignatureElement { columns, role, interpolation, .. } = *element;
        Block { rows: element.rows(), columns, role, interpolation, bits: element.scalar.bits() }
    }

    /// Within a row, ranks never fall from left to right.
    fn rank(self) -> u8 {
        match self.role {
            Role::Arbitrary => 0,
            Role::Generated => 2,
            _ => 1,
        }
    }

    /// Whether the block goes on above (bit 0) and below (bit 1) its `row`th row.
    fn links(self, row: u32) -> u8 {
        u8::from(row > 0) | u8::from(row + 1 < self.rows) << 1
    }

    /// Such a value cannot lie in a range of registers that is indexed.
    fn forbids_indexing(self) -> bool {
        matches!(self.role, Role::System | Role::Generated)
    }
}

#[derive(Clone, Copy, Default)]
struct Row {
    /// The rank of what each component holds.
    components: [Option<u8>; 4],
    /// A row has one interpolation and one width.
    format: Option<(Interpolation, u32)>,
    /// The union of its blocks' links: the indexed range that it is part of.
    links: u8,
    /// Whether no more links can be added.
    sealed: bool,
}

impl Row {
    fn accepts(&self, block: Block, links: u8, column: u8) -> bool {
        let (left, rest) = self.components.split_at(column.into());
        let (own, right) = rest.split_at(block.columns.into());
        let joined = self.links | links;
        own.iter().all(Option::is_none)
            && left.iter().flatten().all(|rank| *rank <= block.rank())
            && right.iter().flatten().all(|rank| *rank >= block.rank())
            && self.format.is_none_or(|format| format == (block.interpolation, block.bits))
            && (self.links == 0 || !block.forbids_indexing())
            && (joined == self.links || !self.sealed)
            && (joined == links || block.role != Role::TessFactor)
    }
}

#[derive(Clone, Default)]
struct Registers([Row; MAX_ROWS as usize]);

impl Registers {
    /// Puts `block` at the first place within `rows` that takes it.
    fn place(&mut self, block: Block, rows: Range<u32>) -> Option<Start> {
        // Arrays of tessellation factors keep to the last column.
        let first_column = if block.role == Role::TessFactor && block.rows > 1 { 3 } else { 0 };
        let tops = rows.start..(rows.end.min(MAX_ROWS) + 1).saturating_sub(block.rows);
        let mut places = tops.flat_map(|top| (first_column..=4 - block.columns).map(move |column| (top, column)));
        let (top, column) = places.find(|&(top, column)| {
            (0..block.rows).all(|row| self.0[(top + row) as usize].accepts(block, block.links(row), column))
        })?;
        for index in 0..block.rows {
            let row = &mut self.0[(top + index) as usize];
            row.components[column.into()..][..block.columns.into()].fill(Some(block.rank()));
            row.format = Some((block.interpolation, block.bits));
            row.links |= block.links(index);
            row.sealed |= block.forbids_indexing() || block.role == Role::TessFactor;
        }
        Some((top as u8, column))
    }
}

/// Sets the start of each element that needs registers and for which there is room.
pub(super) fn pack(elements: &mut [SignatureElement], packing: Packing) {
    let streams = elements.iter().map(|element| element.stream + 1).max().unwrap_or(0);
    for stream in 0..streams {
        let mut packed = Vec::new();
        let mut next_vertex_row = 0;
        for element in elements.iter_mut().filter(|element| element.stream == stream) {
            match element.role {
                Role::Unpacked | Role::Shadow | Role::Intrinsic => {}
                Role::Target => element.start = Some((element.indices[0] as u8, 0)),
                // The input assembler fills whole registers.
                _ if element.point == SignaturePoint::VertexIn => {
                    element.start =
                        (next_vertex_row + element.rows() <= MAX_ROWS).then_some((next_vertex_row as u8, 0));
                    next_vertex_row += element.rows();
                }
                _ => packed.push(element),
            }
        }
        match packing {
            Packing::PrefixStable => pack_prefix_stable(packed),
            Packing::Optimized => pack_optimized(packed),
        }
    }
}

fn pack_prefix_stable(elements: Vec<&mut SignatureElement>) {
    let mut registers = Registers::default();
    // Distances are packed apart, and each of their rows takes a whole register when it is first used.
    let mut distances = Registers::default();
    let mut distance_rows: Vec<u8> = Vec::new();
    for element in elements {
        let block = Block::of(element);
        element.start = match block.role {
            Role::ClipOrCull => distances.place(block, 0..DISTANCE_ROWS).and_then(|(row, column)| {
                let missing = (u32::from(row) + block.rows).saturating_sub(distance_rows.len() as u32);
                if missing > 0 {
                    let within = match distance_rows[..] {
                        [first] if block.rows > 1 => u32::from(first) + 1..u32::from(first) + 2,
                        _ => ALL_ROWS,
                    };
                    let (top, _) = registers.place(Block { rows: missing, columns: 4, ..block }, within)?;
                    distance_rows.extend(top..top + missing as u8);
                }
                (block.rows == 1 || distance_rows[0] + 1 == distance_rows[1])
                    .then(|| (distance_rows[row as usize], column))
            }),
            _ => registers.place(block, ALL_ROWS),
        };
    }
}

fn pack_optimized(mut elements: Vec<&mut SignatureElement>) {
    let turn = |element: &SignatureElement| match element.role {
        Role::Arbitrary | Role::System if element.columns == 4 => 0,
        Role::TessFactor if element.rows() > 1 => 1,
        Role::Arbitrary => 2,
        Role::ClipOrCull => 4,
        Role::Generated => 5,
        _ => 3,
    };
    elements.sort_by_key(|element| (turn(element), element.interpolation, Reverse((element.rows(), element.columns))));
    let mut registers = Registers::default();
    for group in elements.chunk_by_mut(|a, b| turn(a) == turn(b)) {
        if group[0].role == Role::ClipOrCull {
            pack_distances(group, &mut registers);
            continue;
        }
        for element in group {
            element.start = registers.place(Block::of(element), ALL_ROWS);
        }
    }
}

fn pack_distances(elements: &mut [&mut SignatureElement], registers: &mut Registers) {
    let place_all = |registers: &mut Registers, top: u32| -> Option<Vec<Start>> {
        elements.iter().map(|element| registers.place(Block::of(element), top..top + DISTANCE_ROWS)).collect()
    };
    if elements.iter().any(|element| element.rows() > 1) {
        let top = ALL_ROWS.into_iter().find(|top| place_all(&mut registers.clone(), *top).is_some());
        let starts = top.and_then(|top| place_all(registers, top)).unwrap_or_default();
        elements.iter_mut().zip(starts).for_each(|(element, start)| element.start = Some(start));
        return;
    }
    // Each row of distances moves as one block, and may share a register.
    let starts = place_all(&mut Registers::default(), 0).unwrap_or_default();
    for row in 0..DISTANCE_ROWS as u8 {
        let mut members: Vec<_> = elements.iter_mut().zip(&starts).filter(|(_, start)| start.0 == row).collect();
        let Some((first, _)) = members.first() else { continue };
        let block = Block { columns: members.iter().map(|(element, _)| element.columns).sum(), ..Block::of(first) };
        let placed = registers.place(block, ALL_ROWS);
        for (element, start) in &mut members {
            element.start = placed.map(|(top, column)| (top, column + start.1));
        }
    }
}

#[cfg(test)]
mod tests {
    use hlslc_lang::{Normalization, Scalar};
    use hlslc_source::Location;

    use super::*;
    use crate::semantic::SystemValue;

    /// The starts of elements given by role, rows and columns.
    fn starts(packing: Packing, shapes: &[(Role, u32, u8)]) -> Vec<Start> {
        let element = |&(role, rows, columns): &(Role, u32, u8)| SignatureElement {
            name: String::new(),
            indices: (0..rows).collect(),
            system_value: SystemValue::None,
            role,
            point: SignaturePoint::PixelIn,
            scalar: Scalar::F32,
            normalization: Normalization::None,
            interpolation: Interpolation::Linear,
            columns,
            stream: 0,
            start: None,
            used: 0,
            dynamically_indexed: 0,
            location: Location::NONE,
        };
        let mut elements: Vec<_> = shapes.iter().map(element).collect();
        pack(&mut elements, packing);
        elements.iter().filter_map(|element| element.start).collect()
    }

    #[test]
    fn a_later_element_fills_the_first_gap() {
        let shapes =
            [(Role::Arbitrary, 1, 3), (Role::Arbitrary, 1, 2), (Role::Arbitrary, 1, 4), (Role::Arbitrary, 2, 1)];
        assert_eq!(starts(Packing::PrefixStable, &shapes), [(0, 0), (1, 0), (2, 0), (0, 3)]);
        assert_eq!(starts(Packing::Optimized, &shapes), [(1, 1), (2, 1), (0, 0), (1, 0)]);
    }

    #[test]
    fn data_never_follows_a_system_value_in_its_row() {
        let shapes = [(Role::System, 1, 1), (Role::Arbitrary, 1, 1), (Role::Generated, 1, 1)];
        assert_eq!(starts(Packing::PrefixStable, &shapes), [(0, 0), (1, 0), (0, 1)]);
    }

    #[test]
    fn distances_have_at_most_two_rows_of_their_own() {
        let distance = |columns| (Role::ClipOrCull, 1, columns);
        let shapes = [distance(3), (Role::Arbitrary, 1, 1), distance(4), distance(1), distance(1)];
        assert_eq!(starts(Packing::PrefixStable, &shapes), [(0, 0), (1, 0), (2, 0), (0, 3)]);
    }

    #[test]
    fn arrays_of_tessellation_factors_take_the_last_column() {
        let shapes = [(Role::TessFactor, 3, 1), (Role::TessFactor, 1, 1), (Role::Arbitrary, 1, 3)];
        assert_eq!(starts(Packing::PrefixStable, &shapes), [(0, 3), (3, 0), (0, 0)]);
    }
}
