//! Turns memory of any type into flat arrays of scalars, for targets that split lanes.

use hlslc_ir::{Body, Builder, Global, GlobalId, Module, Op, Space, Value, Values};
use hlslc_lang::{Operation, Scalar, Shape, Type, TypeKind, Types};
use rustc_hash::FxHashMap;

/// What gets an array of its own. Each is fit for more uses than the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grain {
    /// Each component of each field. Drivers keep a thread's arrays in registers, where a short one is cheaper to index.
    Component,
    /// Each field, for real memory, and where components are chosen at run time.
    Field,
    /// Nothing: an operation or a call needs the declared form.
    Whole,
}

#[derive(Default)]
pub struct Memory {
    flattens: bool,
    /// The grains that the uses of globals and of the source body's variables call for.
    global_grains: FxHashMap<GlobalId, Grain>,
    variable_grains: FxHashMap<Value, Grain>,
    /// The arrays that stand for each global, and for each variable of the body that is being built.
    globals: FxHashMap<GlobalId, Vec<GlobalId>>,
    variables: FxHashMap<Value, (Grain, Values)>,
}

/// Calls `note` with the root of each place whose use rules out the finest grain.
fn find_grains(module: &Module, body: &Body, mut note: impl FnMut(Value, Grain)) {
    for (value, inst) in body.iter() {
        match (inst.op, body.operands_of(inst)) {
            (Op::Do(Operation::Atomic(_)), _) => {}
            (Op::Call(_) | Op::Do(_), operands) => {
                let places = operands.iter().filter(|&&operand| body.op(operand).is_place());
                places.for_each(|&place| note(body.root(place), Grain::Whole));
            }
            (Op::Access, &[whole, index]) if !index.is_constant() && module.ty(body, whole).is_vector() => {
                note(body.root(value), Grain::Field)
            }
            _ => {}
        }
    }
}

fn coarsen(grain: &mut Grain, least: Grain) {
    *grain = least.max(*grain);
}

impl Memory {
    pub fn new(module: &Module, flattens: bool) -> Memory {
        let mut memory = Memory { flattens, ..Memory::default() };
        for body in module.functions.values().map(|function| &function.body).filter(|_| flattens) {
            find_grains(module, body, |root, grain| {
                if let Op::Global(global) = body.op(root) {
                    coarsen(memory.global_grains.entry(global).or_insert(grain), grain);
                }
            });
        }
        memory
    }

    pub fn flattens(&self) -> bool {
        self.flattens
    }

    /// Starts on the copy of another body.
    pub fn enter(&mut self, module: &Module, body: &Body) {
        self.variables.clear();
        self.variable_grains.clear();
        if self.flattens && body.iter().any(|(_, inst)| matches!(inst.op, Op::Variable)) {
            find_grains(module, body, |root, grain| coarsen(self.variable_grains.entry(root).or_insert(grain), grain));
        }
    }

    /// Makes the copy of the variable `source`, and the arrays that stand for it.
    pub fn variable(&mut self, b: &mut Builder<'_>, source: Value, ty: Type) -> Value {
        let (variable, grain) = (b.variable(ty), *self.variable_grains.get(&source).unwrap_or(&Grain::Component));
        if self.flattens && grain != Grain::Whole && needs_flattening(&b.module.types, ty) {
            let arrays = flat_types(&mut b.module.types, ty, grain).into_iter().map(|flat| b.variable(flat)).collect();
            self.variables.insert(variable, (grain, arrays));
        }
        variable
    }

    fn grain(&self, b: &Builder<'_>, place: Value) -> Grain {
        let root = b.body.root(place);
        match b.body.op(root) {
            _ if !self.flattens => Grain::Whole,
            Op::Variable => self.variables.get(&root).map_or(Grain::Whole, |&(grain, _)| grain),
            Op::Global(id) => {
                let global = &b.module.globals[id];
                let finest = match global.space {
                    Space::Private => Grain::Component,
                    Space::Constant | Space::GroupShared => Grain::Field,
                    _ => return Grain::Whole,
                };
                let is_flattened = self.globals.contains_key(&id) || needs_flattening(&b.module.types, global.ty);
                if is_flattened { finest.max(*self.global_grains.get(&id).unwrap_or(&finest)) } else { Grain::Whole }
            }
            _ => Grain::Whole,
        }
    }

    pub fn load(&mut self, b: &mut Builder<'_>, place: Value) -> Value {
        let grain = self.grain(b, place);
        if grain == Grain::Whole {
            return b.load(place);
        }
        b.map_lanes(b.ty(place), |b, lane| {
            let scalar = self.locate(b, place, lane, grain);
            b.load(scalar)
        })
    }

    pub fn store(&mut self, b: &mut Builder<'_>, place: Value, value: Value) {
        let grain = self.grain(b, place);
        if grain == Grain::Whole {
            return b.store(place, value);
        }
        for (lane, part) in (0..).zip(b.lanes(value)) {
            let scalar = self.locate(b, place, lane, grain);
            b.store(scalar, part);
        }
    }

    /// What stands for the place of a scalar.
    pub fn scalar_place(&mut self, b: &mut Builder<'_>, place: Value) -> Value {
        match self.grain(b, place) {
            Grain::Whole => place,
            grain => self.locate(b, place, 0, grain),
        }
    }

    /// What stands for one lane of a numeric place.
    fn locate(&mut self, b: &mut Builder<'_>, place: Value, lane: u32, grain: Grain) -> Value {
        let mut path = b.body.path(place);
        match b.ty(place).shape() {
            Shape::Scalar => {}
            Shape::Vector(_) => path.indices.push(b.u32(lane)),
            Shape::Matrix { columns, .. } => path.indices.extend([b.u32(lane / columns), b.u32(lane % columns)]),
        }
        let (mut ty, mut array, mut index) = (b.ty(path.root), 0, b.u32(0));
        for &step in &path.indices {
            let (position, types) = (b.as_u32(step).unwrap_or(0), &b.module.types);
            if has_arrays_for_members(types, ty, grain) {
                // A component past the end is undefined, so any will do.
                let earlier = 0..position.min(types.member_count(ty) - 1);
                array += earlier.map(|member| array_count(types, types.member(ty, member), grain)).sum::<usize>();
            } else {
                let scaled = b.binary_with(Operation::Multiply, index, types.member_count(ty).into());
                let step = b.convert(step, Scalar::U32);
                index = b.add(scaled, step);
            }
            ty = b.module.types.member(ty, position);
        }
        let array = match b.body.op(path.root) {
            Op::Global(id) => {
                let flat = self.globals.entry(id).or_insert_with(|| flatten_global(b, id, grain))[array];
                b.emit(Op::Global(flat), b.module.globals[flat].ty, &[])
            }
            _ => self.variables[&path.root].1[array],
        };
        if b.ty(array).is_scalar() { array } else { b.access_at(array, index) }
    }
}

fn needs_flattening(types: &Types, ty: Type) -> bool {
    let is_flat = ty.is_scalar() || types.as_array(ty).is_some_and(|(element, _)| element.is_scalar());
    !is_flat && !types.has_objects(ty)
}

/// Whether the members of a type go to different arrays, rather than after each other in the same.
fn has_arrays_for_members(types: &Types, ty: Type, grain: Grain) -> bool {
    matches!(types.kind(ty), TypeKind::Struct(_)) || (ty.is_vector() && grain == Grain::Component)
}

fn array_count(types: &Types, ty: Type, grain: Grain) -> usize {
    match ty {
        _ if ty.is_scalar() => 1,
        _ if has_arrays_for_members(types, ty, grain) => {
            (0..types.member_count(ty)).map(|member| array_count(types, types.member(ty, member), grain)).sum()
        }
        _ => array_count(types, types.member(ty, 0), grain),
    }
}

fn flat_types(types: &mut Types, ty: Type, grain: Grain) -> Vec<Type> {
    fn collect(types: &mut Types, ty: Type, grain: Grain, length: Option<u32>, flat: &mut Vec<Type>) {
        if ty.is_scalar() {
            flat.push(length.map_or(ty, |length| types.array(ty, length)));
        } else if has_arrays_for_members(types, ty, grain) {
            (0..types.member_count(ty)).for_each(|index| collect(types, types.member(ty, index), grain, length, flat));
        } else {
            let length = length.unwrap_or(1).saturating_mul(types.member_count(ty));
            collect(types, types.member(ty, 0), grain, Some(length), flat);
        }
    }
    let mut flat = Vec::new();
    collect(types, ty, grain, None, &mut flat);
    flat
}

fn flatten_global(b: &mut Builder<'_>, id: GlobalId, grain: Grain) -> Vec<GlobalId> {
    let whole = b.module.globals[id].clone();
    let types = flat_types(&mut b.module.types, whole.ty, grain);
    let mut contents = vec![Vec::new(); types.len()];
    if !whole.initializer.is_none() {
        distribute(b, whole.initializer, grain, &mut contents);
    }
    let add = |(ty, scalars): (Type, Vec<Value>)| {
        let initializer = match scalars[..] {
            [] => Value::NONE,
            [only] if ty.is_scalar() => only,
            _ => b.compose(ty, &scalars),
        };
        b.module.globals.push(Global { ty, initializer, ..whole.clone() })
    };
    types.into_iter().zip(contents).map(add).collect()
}

/// Appends the scalars of a constant to the arrays that stand for it.
fn distribute(b: &mut Builder<'_>, value: Value, grain: Grain, arrays: &mut [Vec<Value>]) {
    let ty = b.ty(value);
    if ty.is_scalar() {
        return arrays[0].push(value);
    }
    let mut first = 0;
    for member in b.members(value) {
        distribute(b, member, grain, &mut arrays[first..]);
        if has_arrays_for_members(&b.module.types, ty, grain) {
            first += array_count(&b.module.types, b.ty(member), grain);
        }
    }
}
