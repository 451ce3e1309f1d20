//! Redirects the loads and stores of an entry point's parameters to its stage variables.

use hlslc_ir::{Builder, GlobalId, Op, Value, Values};
use hlslc_lang::{Operation, Scalar, Type};
use spirv::BuiltIn;

use super::{Leaf, Node, Outer, StageVariables};
use crate::Options;

/// A place in a parameter, taken apart at the leaf that it lies in.
pub struct Access<'a> {
    stage: &'a StageVariables,
    leaf: &'a Leaf,
    /// The variable, or its element for one vertex.
    variable: Value,
    /// The indices inside the leaf.
    rest: Values,
}

fn global(builder: &mut Builder, id: GlobalId) -> Value {
    builder.emit(Op::Global(id), builder.module.globals[id].ty, &[])
}

impl StageVariables {
    /// None if the place is not in a parameter.
    pub fn access(&self, builder: &mut Builder, place: Value) -> Option<Access<'_>> {
        let Op::Global(id) = builder.body.op(builder.body.root(place)) else { return None };
        let parameter = self.parameters.get(&id)?;
        let mut indices = builder.body.path(place).indices.into_iter();
        let vertex = match parameter.outer {
            Outer::Nothing => None,
            Outer::Array(_) => indices.next(),
            Outer::Stream => indices.next().and(None),
            Outer::Invocation(_) => self.load_built_in(builder, parameter.entry, BuiltIn::InvocationId, Scalar::U32),
        };
        let mut node = &parameter.root;
        while let Node::Struct(fields) = node {
            node = fields.get(builder.as_u32(indices.next()?)? as usize)?;
        }
        let &Node::Leaf(leaf) = node else { return None };
        let leaf = &self.leaves[leaf];
        let whole = global(builder, self.list[leaf.variable].global);
        let variable = vertex.map_or(whole, |vertex| builder.access_at(whole, vertex));
        Some(Access { stage: self, leaf, variable, rest: indices.collect() })
    }

    fn load_built_in(&self, builder: &mut Builder, entry: usize, built_in: BuiltIn, scalar: Scalar) -> Option<Value> {
        let place = global(builder, self.find_built_in(entry, built_in, false)?.global);
        let value = builder.load(place);
        Some(builder.convert(value, scalar))
    }
}

impl Access<'_> {
    /// The same place in the variable.
    pub fn place(&self, builder: &mut Builder) -> Value {
        self.rest.iter().fold(self.variable, |place, &index| {
            // A built-in is a scalar also where the source declares a vector of one.
            if builder.ty(place).is_scalar() { place } else { builder.access_at(place, index) }
        })
    }

    /// The place of one scalar, in a variable that is an array of them.
    fn scalar_place(&self, builder: &mut Builder, first: u32, lane: u32) -> Value {
        let (mut position, mut ty) = (builder.u32(first + lane), self.leaf.ty);
        for &index in &self.rest {
            ty = builder.module.types.member(ty, 0);
            let index = builder.convert(index, Scalar::U32);
            let offset = builder.binary_with(Operation::Multiply, index, builder.module.types.flat_count(ty) as i64);
            position = builder.add(offset, position);
        }
        builder.access_at(self.variable, position)
    }

    pub fn load(&self, builder: &mut Builder, ty: Type, options: &Options) -> Value {
        if let Some(first) = self.leaf.first_scalar {
            return builder.map_lanes(ty, |builder, lane| {
                let place = self.scalar_place(builder, first, lane);
                let stored = builder.load(place);
                builder.convert(stored, ty.element())
            });
        }
        let variable = &self.stage.list[self.leaf.variable];
        let stored = match variable.built_in {
            Some(BuiltIn::HelperInvocation) => builder.apply(Operation::IsHelperLane, Type::BOOL, &[]),
            Some(BuiltIn::FragCoord) if options.direct3d_position_w => {
                let position = builder.load(self.variable);
                let mut lanes = builder.lanes(position);
                let one = builder.float(Type::F32, 1.0);
                lanes[3] = builder.divide(one, lanes[3]);
                let position = builder.compose(builder.ty(position), &lanes);
                self.rest.first().map_or(position, |&index| builder.extract_at(position, index))
            }
            _ => {
                let place = self.place(builder);
                builder.load(place)
            }
        };
        let stored = reshape(builder, stored, ty);
        let base = match variable.built_in {
            Some(BuiltIn::InstanceIndex) if options.subtract_base_instance => Some(BuiltIn::BaseInstance),
            Some(BuiltIn::VertexIndex) if options.subtract_base_vertex => Some(BuiltIn::BaseVertex),
            _ => None,
        };
        match base.and_then(|base| self.stage.load_built_in(builder, variable.entry, base, ty.element())) {
            Some(base) => {
                let base = builder.splat(ty, base);
                builder.subtract(stored, base)
            }
            None => stored,
        }
    }

    pub fn store(&self, builder: &mut Builder, value: Value, options: &Options) {
        if let Some(first) = self.leaf.first_scalar {
            for (lane, scalar) in (0..).zip(builder.lanes(value)) {
                let place = self.scalar_place(builder, first, lane);
                let stored = reshape(builder, scalar, builder.ty(place));
                builder.store(place, stored);
            }
            return;
        }
        let place = self.place(builder);
        let mut stored = reshape(builder, value, builder.ty(place));
        let variable = &self.stage.list[self.leaf.variable];
        let stage = builder.module.entries[variable.entry].stage;
        if options.invert_y && variable.built_in == Some(BuiltIn::Position) && stage != hlslc_lang::Stage::Hull {
            let signs = [1.0, -1.0, 1.0, 1.0].map(|sign| builder.float(Type::F32, sign));
            let signs = builder.compose(Type::vector(Scalar::F32, 4), &signs);
            let signs = self.rest.first().map_or(signs, |&index| builder.extract_at(signs, index));
            stored = builder.multiply(stored, signs);
        }
        builder.store(place, stored);
    }
}

/// The first lanes of a value, as another numeric type.
pub fn reshape(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let from = builder.ty(value);
    if from.shape() == ty.shape() && !ty.is_matrix() || from == ty {
        return builder.convert(value, ty.element());
    }
    if ty.is_matrix() {
        return builder.map_lanes(ty, |builder, lane| {
            let scalar = builder.lane(value, lane);
            builder.convert(scalar, ty.element())
        });
    }
    let shorter = builder.map_lanes(ty.with_element(from.element()), |builder, lane| builder.lane(value, lane));
    builder.convert(shorter, ty.element())
}
