//! Loads and stores of memory that LLVM addresses: one scalar at a time, and never out of range.

use hlslc_ir::{Builder, Op, Value};

/// Whether a constant index of a place is past its array, which the validator refuses. Unrolling leaves such places on
/// paths that never run.
fn is_out_of_range(b: &Builder, mut place: Value) -> bool {
    while let (Op::Access, &[parent, index]) = (b.body[place].op, b.body.operands(place)) {
        if b.as_u32(index).is_some_and(|index| index >= b.module.types.member_count(b.ty(parent))) {
            return true;
        }
        place = parent;
    }
    false
}

pub(super) fn load(b: &mut Builder, place: Value) -> Option<Value> {
    let ty = b.ty(place);
    if is_out_of_range(b, place) {
        return Some(b.zero(ty));
    }
    (ty.is_numeric() && !ty.is_scalar()).then(|| {
        let member = |index| {
            let member = b.access(place, index);
            load(b, member).unwrap_or_else(|| b.load(member))
        };
        let members: hlslc_ir::Values = (0..member_count(ty)).map(member).collect();
        b.compose(ty, &members)
    })
}

pub(super) fn store(b: &mut Builder, place: Value, value: Value) {
    let ty = b.ty(place);
    if is_out_of_range(b, place) {
        return;
    }
    if !ty.is_numeric() || ty.is_scalar() {
        return b.store(place, value);
    }
    for index in 0..member_count(ty) {
        let (place, value) = (b.access(place, index), b.extract(value, index));
        store(b, place, value);
    }
}

fn member_count(ty: hlslc_lang::Type) -> u32 {
    match ty.shape() {
        hlslc_lang::Shape::Matrix { rows, .. } => rows,
        shape => shape.lanes(),
    }
}
