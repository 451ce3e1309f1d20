//! Turns memory of any type into flat arrays of scalars, one for each field, for targets that split lanes.

use hlslc_ir::{Body, Builder, Global, GlobalId, Module, Op, Space, Value, Values};
use hlslc_lang::{Operation, Scalar, Type, TypeKind, Types};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Memory {
    flattens: bool,
    /// What an operation or a call needs in its declared form.
    pinned_globals: FxHashSet<GlobalId>,
    pinned_variables: FxHashSet<Value>,
    /// The arrays that stand for each global, and for each variable of the body that is being built.
    globals: FxHashMap<GlobalId, Vec<GlobalId>>,
    variables: FxHashMap<Value, Values>,
}

/// The roots of the places that a body does more with than load, store and update atomically.
fn pinned_roots(body: &Body) -> impl Iterator<Item = Value> {
    body.iter()
        .filter(|(_, inst)| {
            matches!(inst.op, Op::Call(_) | Op::Do(_)) && !matches!(inst.op, Op::Do(Operation::Atomic(_)))
        })
        .flat_map(|(value, _)| body.operands(value))
        .filter(|&&operand| body.op(operand).is_place())
        .map(|&place| body.root(place))
}

impl Memory {
    pub fn new(module: &Module, flattens: bool) -> Memory {
        let (pinned_globals, pinned_variables, globals, variables) = Default::default();
        let mut memory = Memory { flattens, pinned_globals, pinned_variables, globals, variables };
        for body in
            module.functions.values().map(|function| &function.body).filter(|_| flattens && !module.globals.is_empty())
        {
            let global = |root| if let Op::Global(global) = body.op(root) { Some(global) } else { None };
            memory.pinned_globals.extend(pinned_roots(body).filter_map(global));
        }
        memory
    }

    pub fn flattens(&self) -> bool {
        self.flattens
    }

    /// Starts on the copy of another body.
    pub fn enter(&mut self, body: &Body) {
        self.variables.clear();
        self.pinned_variables.clear();
        if self.flattens {
            self.pinned_variables.extend(pinned_roots(body));
        }
    }

    /// Makes the copy of the variable `source`, and the arrays that stand for it.
    pub fn variable(&mut self, b: &mut Builder<'_>, source: Value, ty: Type) -> Value {
        let variable = b.variable(ty);
        if self.flattens && !self.pinned_variables.contains(&source) && needs_flattening(&b.module.types, ty) {
            let arrays = flat_types(&mut b.module.types, ty).into_iter().map(|flat| b.variable(flat)).collect();
            self.variables.insert(variable, arrays);
        }
        variable
    }

    fn is_flattened(&self, b: &Builder<'_>, place: Value) -> bool {
        let root = b.body.root(place);
        match b.body.op(root) {
            _ if !self.flattens => false,
            Op::Variable => self.variables.contains_key(&root),
            Op::Global(id) => {
                let global = &b.module.globals[id];
                matches!(global.space, Space::Private | Space::Constant | Space::GroupShared)
                    && !self.pinned_globals.contains(&id)
                    && (self.globals.contains_key(&id) || needs_flattening(&b.module.types, global.ty))
            }
            _ => false,
        }
    }

    pub fn load(&mut self, b: &mut Builder<'_>, place: Value) -> Value {
        if !self.is_flattened(b, place) {
            return b.load(place);
        }
        let (array, first) = self.locate(b, place);
        b.map_lanes(b.ty(place), |b, lane| {
            let scalar = element(b, array, first, lane);
            b.load(scalar)
        })
    }

    pub fn store(&mut self, b: &mut Builder<'_>, place: Value, value: Value) {
        if !self.is_flattened(b, place) {
            return b.store(place, value);
        }
        let (array, first) = self.locate(b, place);
        for (lane, part) in b.lanes(value).into_iter().enumerate() {
            let scalar = element(b, array, first, lane as u32);
            b.store(scalar, part);
        }
    }

    /// What stands for the place of a scalar.
    pub fn scalar_place(&mut self, b: &mut Builder<'_>, place: Value) -> Value {
        if !self.is_flattened(b, place) {
            return place;
        }
        let (array, first) = self.locate(b, place);
        element(b, array, first, 0)
    }

    /// The array that holds a numeric place, and the index of its first lane.
    fn locate(&mut self, b: &mut Builder<'_>, place: Value) -> (Value, Value) {
        let path = b.body.path(place);
        let (mut ty, mut array, mut index) = (b.ty(path.root), 0, b.u32(0));
        for &step in &path.indices {
            let position = b.as_u32(step).unwrap_or(0);
            if let Some(definition) = b.module.types.as_struct(ty) {
                array += definition.fields[..position as usize]
                    .iter()
                    .map(|field| array_count(&b.module.types, field.ty))
                    .sum::<usize>();
            } else {
                let scaled = b.binary_with(Operation::Multiply, index, b.module.types.member_count(ty).into());
                let step = b.convert(step, Scalar::U32);
                index = b.add(scaled, step);
            }
            ty = b.module.types.member(ty, position);
        }
        let index = b.binary_with(Operation::Multiply, index, ty.lanes().into());
        let Op::Global(id) = b.body.op(path.root) else { return (self.variables[&path.root][array], index) };
        let flat = self.globals.entry(id).or_insert_with(|| flatten_global(b, id))[array];
        (b.emit(Op::Global(flat), b.module.globals[flat].ty, &[]), index)
    }
}

fn element(b: &mut Builder<'_>, array: Value, first: Value, lane: u32) -> Value {
    if b.ty(array).is_scalar() {
        return array;
    }
    let index = b.binary_with(Operation::Add, first, lane.into());
    b.access_at(array, index)
}

fn needs_flattening(types: &Types, ty: Type) -> bool {
    let is_flat = ty.is_scalar() || types.as_array(ty).is_some_and(|(element, _)| element.is_scalar());
    !is_flat && !types.has_objects(ty)
}

fn array_count(types: &Types, ty: Type) -> usize {
    let definition = types.as_struct(types.innermost(ty));
    definition.map_or(1, |definition| definition.fields.iter().map(|field| array_count(types, field.ty)).sum())
}

fn flat_types(types: &mut Types, ty: Type) -> Vec<Type> {
    fn collect(types: &mut Types, ty: Type, length: Option<u32>, flat: &mut Vec<Type>) {
        let times = |count: u32| Some(length.unwrap_or(1).saturating_mul(count));
        match types.kind(ty) {
            TypeKind::Numeric(scalar, _) => {
                let length = if ty.is_scalar() { length } else { times(ty.lanes()) };
                flat.push(length.map_or(ty, |length| types.array(Type::scalar(scalar), length)));
            }
            TypeKind::Struct(_) => {
                (0..types.member_count(ty)).for_each(|index| collect(types, types.member(ty, index), length, flat))
            }
            _ => collect(types, types.member(ty, 0), times(types.member_count(ty)), flat),
        }
    }
    let mut flat = Vec::new();
    collect(types, ty, None, &mut flat);
    flat
}

fn flatten_global(b: &mut Builder<'_>, id: GlobalId) -> Vec<GlobalId> {
    let whole = b.module.globals[id].clone();
    let types = flat_types(&mut b.module.types, whole.ty);
    let mut contents = vec![Vec::new(); types.len()];
    if !whole.initializer.is_none() {
        distribute(b, whole.initializer, &mut contents);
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

/// Appends the scalars of a constant to the arrays for its fields.
fn distribute(b: &mut Builder<'_>, value: Value, arrays: &mut [Vec<Value>]) {
    let ty = b.ty(value);
    if ty.is_numeric() {
        return arrays[0].extend(b.lanes(value));
    }
    let mut first = 0;
    for member in b.members(value) {
        distribute(b, member, &mut arrays[first..]);
        if b.module.types.as_struct(ty).is_some() {
            first += array_count(&b.module.types, b.ty(member));
        }
    }
}
