//! Calls. Arguments are copied in and out, unless nothing could tell that they were passed by reference.

use hlslc_ir::{Op, ParameterRole, Space, Value, Values};
use hlslc_lang::{Object, Qualifiers, Type, TypeKind};
use hlslc_sema::tree;
use smallvec::SmallVec;

use crate::function::{Callee, Lowerer};
use crate::lvalue::{Lvalue, Root};
use crate::messages;

/// How a parameter treats its argument.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Value,
    /// By reference, and only read.
    Borrowed,
    /// By reference, to a copy that the callee may spoil.
    Owned,
    Out,
    InOut,
    /// By reference to the argument itself, wherever that is.
    Aliased,
    /// By reference, for the result.
    Result,
}

struct Argument {
    passing: Passing,
    ty: Type,
    source: Lvalue,
    qualifiers: Qualifiers,
}

/// The order in which the arguments of a call are evaluated. A method's object always comes first.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    LeftToRight,
    RightToLeft,
}

impl Order {
    fn positions(self, count: usize, has_object: bool) -> impl Iterator<Item = usize> {
        let first = if self == Order::LeftToRight { count } else { usize::from(has_object) };
        (0..first).chain((first..count).rev())
    }
}

impl Lowerer<'_, '_> {
    /// The language leaves this open, and `f(random(), random())` gets what DXC gives it for the same target.
    pub fn argument_order(&self) -> Order {
        if self.unit.options.is_vulkan { Order::LeftToRight } else { Order::RightToLeft }
    }

    /// The values of an intrinsic's arguments.
    pub fn arguments(&mut self, ids: &[tree::ExprId], has_object: bool) -> Values {
        let mut values = Values::from_elem(Value::NONE, ids.len());
        for position in self.argument_order().positions(ids.len(), has_object) {
            values[position] = self.value(ids[position]);
        }
        values
    }

    /// `argument` evaluates the source argument at an index; it is told whether an lvalue is of any use.
    pub fn call(
        &mut self,
        function: tree::FunctionId,
        result: Type,
        order: Order,
        mut argument: impl FnMut(&mut Self, usize, bool) -> Lvalue,
    ) -> Value {
        let source = &self.program.functions[function];
        let Some(callee) = self.unit.function(function, self.b.module, self.b.diagnostics) else {
            self.b.error(messages::recursion(self.unit.names.text(source.declaration.name)));
            return if result == Type::VOID { Value::NONE } else { self.b.undefined(result) };
        };
        self.writes_shared |= callee.writes_shared;

        let mut arguments = SmallVec::<[Argument; 6]>::new();
        let (mut declared, mut written) = (source.parameters.iter(), SmallVec::<[usize; 6]>::new());
        for index in 0..self.b.module.functions[callee.id].parameters.len() {
            let parameter = &self.b.module.functions[callee.id].parameters[index];
            let (ty, qualifiers) = (parameter.ty, parameter.declaration.qualifiers);
            let passing = match parameter.role {
                ParameterRole::This => Passing::Aliased,
                ParameterRole::Result => Passing::Result,
                ParameterRole::Declared => {
                    self.passing(declared.next().copied(), parameter.by_reference, ty, qualifiers)
                }
            };
            let root = if passing == Passing::Result {
                Root::Place(self.b.variable(ty))
            } else {
                written.push(index);
                Root::Value(Value::NONE)
            };
            arguments.push(Argument { passing, ty, source: Lvalue::new(root, ty), qualifiers });
        }
        for position in order.positions(written.len(), source.this.is_some()) {
            let passed = &mut arguments[written[position]];
            passed.source = argument(self, position, passed.passing != Passing::Value);
        }

        let operands: Values = (0..arguments.len()).map(|index| self.copy_in(&arguments, index, callee)).collect();
        let mut value = self.b.emit(Op::Call(callee.id), self.b.module.functions[callee.id].result, &operands);
        for (argument, &operand) in arguments.iter().zip(&operands) {
            match argument.passing {
                Passing::Result => value = self.b.load(operand),
                Passing::Out | Passing::InOut | Passing::Aliased => self.copy_out(argument, operand),
                _ => {}
            }
        }
        if result == Type::VOID { Value::NONE } else { value }
    }

    fn passing(&self, local: Option<tree::LocalId>, by_reference: bool, ty: Type, qualifiers: Qualifiers) -> Passing {
        let local = local.map(|local| self.unit.locals[local]).unwrap_or_default();
        let is_stream = matches!(self.b.module.types.kind(ty), TypeKind::Object(Object::Stream { .. }));
        match qualifiers & (Qualifiers::IN | Qualifiers::OUT) {
            _ if !by_reference => Passing::Value,
            _ if is_stream
                || local.needs_alias
                || qualifiers.intersects(Qualifiers::REFERENCE | Qualifiers::MESH_OUTPUT) =>
            {
                Passing::Aliased
            }
            Qualifiers::OUT => Passing::Out,
            both if both.contains(Qualifiers::OUT) => Passing::InOut,
            _ if local.is_written => Passing::Owned,
            _ => Passing::Borrowed,
        }
    }

    fn copy_in(&mut self, arguments: &[Argument], index: usize, callee: Callee) -> Value {
        let Argument { passing, ty, ref source, qualifiers } = arguments[index];
        if let Some(place) =
            source.place().filter(|&place| source.ty() == ty && self.can_share(arguments, index, place, callee))
        {
            if passing == Passing::Aliased {
                self.require_alias(place, index, arguments);
            }
            return place;
        }
        if passing == Passing::Value {
            let value = self.read(source);
            // An unsized parameter takes an array of any size as it is.
            return if self.b.module.types.flat_length(ty).is_some() { self.convert(value, ty) } else { value };
        }
        let variable = self.b.variable(ty);
        // An `out` argument keeps its value on paths that don't write it, where that is free. Shaders rely on it.
        let is_free = source.ty() == ty && matches!(source.root, Root::Slot(_));
        if passing != Passing::Out || is_free {
            let value = self.read(source);
            let value = self.convert(value, ty);
            let value = self.qualify(value, qualifiers);
            self.b.store(variable, value);
        }
        variable
    }

    /// A parameter that is handed on to one that needs an alias needs one too. `this` always has one.
    fn require_alias(&mut self, place: Value, index: usize, arguments: &[Argument]) {
        if arguments[index].qualifiers.intersects(Qualifiers::IN | Qualifiers::OUT) {
            self.note_alias(place);
        }
    }

    pub fn note_alias(&mut self, place: Value) {
        if let Op::Reference(index) = self.b.body.op(self.b.body.root(place))
            && let Some(&Some(local)) = self.parameters.get(index as usize)
        {
            self.unit.locals[local].needs_alias = true;
        }
    }

    fn can_share(&self, arguments: &[Argument], index: usize, place: Value, callee: Callee) -> bool {
        let (passing, space) = (arguments[index].passing, self.b.space(place));
        let root = self.b.body.root(place);
        let function = &self.b.module.functions[callee.id];
        let is_plain_variable = matches!(space, Space::Function | Space::Unknown)
            && (root == place || !self.b.module.types.innermost(self.b.ty(place)).is_numeric());
        // A call that stays a call takes a pointer to memory that is laid out as its parameter is.
        if (function.no_inline || function.body.is_empty()) && !is_plain_variable {
            return false;
        }
        let conflicts = |(other, argument): (usize, &Argument)| {
            let one_writes =
                passing != Passing::Borrowed || !matches!(argument.passing, Passing::Borrowed | Passing::Owned);
            other != index
                && one_writes
                && matches!(argument.source.root, Root::Place(other) if self.b.body.root(other) == root && self.may_overlap(place, other))
        };
        let is_alone = || !arguments.iter().enumerate().any(conflicts);
        match passing {
            Passing::Value | Passing::Owned => false,
            Passing::Result => true,
            Passing::Aliased => !space.is_read_only() || !callee.writes_shared,
            Passing::Borrowed => space.is_read_only() || ((self.is_own(place) || !callee.writes_shared) && is_alone()),
            Passing::Out | Passing::InOut => match space {
                Space::RayPayload => true,
                Space::GroupShared | Space::Device => self.unit.options.is_vulkan,
                _ => {
                    self.is_own(place)
                        && !arguments[index].source.qualifiers.contains(Qualifiers::PRECISE)
                        && is_alone()
                }
            },
        }
    }

    /// Whether two places with one root can have a part in common.
    fn may_overlap(&self, one: Value, other: Value) -> bool {
        let (one, other) = (self.b.body.path(one), self.b.body.path(other));
        one.indices.iter().zip(&other.indices).all(|(a, b)| a == b || !a.is_constant() || !b.is_constant())
    }

    fn copy_out(&mut self, argument: &Argument, operand: Value) {
        let source = &argument.source;
        match source.root {
            Root::Place(place) if place == operand => {
                self.writes_shared |= !self.is_own(place) && argument.passing != Passing::Aliased
            }
            Root::Value(_) => {}
            // A method may change its copy of a read-only object.
            Root::Place(place) if argument.passing == Passing::Aliased && self.b.space(place).is_read_only() => {}
            _ => {
                let value = self.b.load(operand);
                self.write_converted(source, value);
            }
        }
    }

    pub fn write_converted(&mut self, target: &Lvalue, value: Value) {
        let value = self.convert(value, target.ty());
        self.write(target, value);
    }
}
