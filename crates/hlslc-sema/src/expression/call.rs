//! Calls: finding what is called, and passing the arguments.

use super::Operands;
use super::overload::{Call, Sets};
use crate::built_in::BuiltIn;
use crate::checker::Checker;
use crate::declare::OverloadSetId;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::tree::{ExprId, ExprKind, FunctionId};
use hlslc_lang::intrinsic::{self, Intrinsic};
use hlslc_lang::{Constant, InlineOperand, InlineType, Operation, Qualifiers, Type};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Expression, ExpressionKind as E, Id, List, Path, Reported, Result, Segment};
use smallvec::smallvec;

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: Id<Expression>, arguments: List<Expression>) -> Result<ExprId> {
        let Expression { kind, location } = self.tree[callee];
        match kind {
            E::Name(name) => self.function_call(&Path::simple(name, location), arguments),
            E::Path(path) => self.function_call(&self.tree[path].clone(), arguments),
            E::Member(object, name) => self.method_call(object, &Path::simple(name, location), arguments),
            E::MemberPath(object, path) => self.method_call(object, &self.tree[path].clone(), arguments),
            _ => self.expression(callee).and_then(|object| self.object_call(object, arguments)),
        }
    }

    /// A call of `operator()`.
    fn object_call(&mut self, object: ExprId, arguments: List<Expression>) -> Result<ExprId> {
        let mut operands = self.expressions(arguments)?;
        operands.insert(0, object);
        let location = self.location_of(object);
        self.operator_call("()", &operands, location)
            .unwrap_or_else(|| self.fail(location, Message::NotCallable(self.type_of(object))))
    }

    /// Calls a struct's operator; nothing if the first operand is no struct or has no such operator.
    #[inline]
    pub(super) fn operator_call(
        &mut self,
        symbol: &str,
        operands: &[ExprId],
        location: Location,
    ) -> Option<Result<ExprId>> {
        if operands.iter().all(|&operand| self.type_of(operand).is_numeric()) {
            return None;
        }
        let name = self.names.find(&format!("operator{symbol}"))?;
        let object = self.unwrapped(operands[0]);
        let method =
            self.record_scope(self.type_of(object)).and_then(|scope| self.lookup_in(scope, name, Want::Anything));
        let (sets, object, arguments) = match method {
            Some(Entity::Functions(set)) => (smallvec![set], Some(object), &operands[1..]),
            _ => (self.free_sets(name, operands), None, operands),
        };
        let call = Call { name: Segment { name, location, arguments: None }, object, explicit: &[], arguments };
        (!sets.is_empty()).then(|| self.overloaded_call(&sets, &call))
    }

    fn function_call(&mut self, path: &Path, written: List<Expression>) -> Result<ExprId> {
        let name = path.last;
        let entity = match self.find_path(path, Want::Anything) {
            None if path.is_qualified() => Some(self.lookup_path(path, Want::Anything)?),
            found => found,
        };
        let (mut sets, mut rows): (Sets, &[Intrinsic]) = match entity {
            Some(Entity::Functions(set)) => (smallvec![set], &[]),
            Some(Entity::BuiltIn(BuiltIn::Intrinsic(rows))) => (smallvec![], rows),
            None => (smallvec![], &[]),
            Some(other) => return self.entity_value(other, name).and_then(|object| self.object_call(object, written)),
        };
        let (arguments, explicit) = (self.expressions(written)?, self.template_arguments(name.arguments)?);
        let is_method = sets.first().is_some_and(|&set| self.is_method_set(set));
        if !is_method && path.qualifiers.is_empty() {
            self.add_free_sets(name.name, &arguments, &mut sets);
            if let (Some(&set), []) = (sets.first(), rows) {
                rows = self.hidden_intrinsic(set, name.name);
            }
        }
        let call = Call { name, object: None, explicit: &explicit, arguments: &arguments };
        match (sets.is_empty(), rows.is_empty()) {
            (true, true) => Err(self.unknown_name(None, name, Want::Anything)),
            (true, false) => self.intrinsic_call(rows, &call),
            // As in DXC, an intrinsic that fits beats the shader's own function, however well that fits.
            (false, false) if self.fits_intrinsic(rows, &call) => self.intrinsic_call(rows, &call),
            (false, _) => self.overloaded_call(&sets, &call),
        }
    }

    fn is_method_set(&self, set: OverloadSetId) -> bool {
        self.overload_sets[set.index()].members.first().is_some_and(|first| {
            let home = self.symbols.home(self.overloads[first.index()].site.scope);
            matches!(self.symbols.scope(home).kind, ScopeKind::Record(_))
        })
    }

    /// The intrinsic that has the name of a set of the shader's own functions.
    fn hidden_intrinsic(&mut self, set: OverloadSetId, name: Name) -> &'static [Intrinsic] {
        let rows =
            || Some(intrinsic::functions(&self.names[name])).filter(|rows| rows.iter().all(|row| !row.is_vulkan));
        self.overload_sets[set.index()].intrinsic.get_or_insert_with(|| rows().unwrap_or_default())
    }

    fn free_sets(&mut self, name: Name, arguments: &[ExprId]) -> Sets {
        let mut sets = Sets::new();
        if let Some(Entity::Functions(set)) = self.lookup(name, Want::Anything)
            && !self.is_method_set(set)
        {
            sets.push(set);
        }
        self.add_free_sets(name, arguments, &mut sets);
        sets
    }

    /// Adds the functions of the namespaces that are in use, and of those that declare the arguments' types.
    fn add_free_sets(&self, name: Name, arguments: &[ExprId], sets: &mut Sets) {
        let used = self.symbols.chain(self.context.scope).flat_map(|scope| &self.symbols.scope(scope).used).copied();
        let homes = arguments.iter().filter_map(|&argument| self.home_of(self.type_of(argument)));
        let horizon = if self.context.in_template { u32::MAX } else { self.context.horizon };
        let homes = homes.map(|home| if home == ScopeId::BUILT_IN { ScopeId::GLOBAL } else { home });
        for scope in used.chain(homes) {
            if let Some(Entity::Functions(set)) = self.symbols.find(scope, name, Want::Anything, horizon)
                && !sets.contains(&set)
                && !self.is_method_set(set)
            {
                sets.push(set);
            }
        }
    }

    fn method_call(&mut self, object: Id<Expression>, path: &Path, written: List<Expression>) -> Result<ExprId> {
        let (object, name) = (self.expression(object)?, path.last);
        let object = self.unwrapped(object);
        let ty = self.type_of(object);
        let set = match self.record_scope(ty).map(|_| self.member_entity(ty, path)).transpose()? {
            Some(Entity::Functions(set)) => Some(set),
            Some(Entity::Field(owner)) => {
                return self.base_field(object, owner, name).and_then(|field| self.object_call(field, written));
            }
            Some(other) => return self.entity_value(other, name).and_then(|value| self.object_call(value, written)),
            None => None,
        };
        let (arguments, explicit) = (self.expressions(written)?, self.template_arguments(name.arguments)?);
        let call = Call { name, object: Some(object), explicit: &explicit, arguments: &arguments };
        if let Some(set) = set {
            return self.overloaded_call(&[set], &call);
        }
        if &self.names[name.name] == "Get"
            && let Some(contents) = self.get(object, &arguments, name.location)
        {
            return contents;
        }
        let rows = *self.method_rows.entry(name.name).or_insert_with(|| intrinsic::methods(&self.names[name.name]));
        self.intrinsic_call(rows, &call)
    }

    fn overloaded_call(&mut self, sets: &[OverloadSetId], call: &Call) -> Result<ExprId> {
        let (function, location) = (self.choose_overload(sets, call)?, call.name.location);
        let mut operands = Operands::new();
        let callee = &self.program.functions[function];
        let (result, count) = (callee.result, callee.parameters.len());
        if let Some(owner) = callee.this {
            let object = call.object.map_or_else(|| self.this(location), Ok)?;
            operands.push(
                self.upcast(object, owner)
                    .ok_or_else(|| self.report(location, Message::NeedsObject(call.name.name)))?,
            );
        }
        for index in 0..count {
            operands.push(self.pass(function, index, call.arguments.get(index).copied())?);
        }
        if result != Type::VOID && !self.context.is_unevaluated {
            self.require_complete(result, location)?;
        }
        if let Some(attributes) = &self.routines[function].attributes
            && let Some(instruction) = attributes.instruction
        {
            return match attributes.defined_type {
                Some(number) => self.define_numbered_type(number, instruction, &operands, location),
                None => Ok(self.add_operation(Operation::Inline(instruction), &operands, result, location)),
            };
        }
        self.note_call(function, location);
        let arguments = self.add_list(&operands);
        Ok(self.add(ExprKind::Call { function, arguments }, result, location))
    }

    /// The operand for one parameter: the argument, or else the default.
    fn pass(&mut self, function: FunctionId, index: usize, argument: Option<ExprId>) -> Result<ExprId> {
        let local = self.program.functions[function].parameters[index];
        if let Some(argument) = argument.filter(|_| self.routines[function].per_vertex.contains(&local)) {
            if self.options.spirv && self.is_interpolated(argument) {
                return self.fail(self.location_of(argument), Message::InterpolatedArgument);
            }
            self.note_per_vertex(argument);
        }
        let parameter = &self.program.locals[local];
        let (ty, is_place) = (parameter.ty, parameter.declaration.is(Qualifiers::OUT | Qualifiers::REFERENCE));
        match argument {
            Some(argument) if is_place && !self.program.types.contains_resource(ty) => {
                Ok(self.upcast(argument, ty).unwrap_or_else(|| self.settled(argument)))
            }
            Some(argument) => self.convert(argument, ty),
            None => {
                let &(_, site) =
                    self.routines[function].defaults.iter().find(|(at, _)| *at == index).ok_or(Reported)?;
                self.glance(site, |checker| {
                    let written = checker.parse(|parser| parser.initializer())?;
                    checker.initializer(written, ty)
                })
            }
        }
    }

    /// A call of a `vk::ext_type_def` function gives its type's operands, and does nothing when it runs.
    fn define_numbered_type(
        &mut self,
        number: u32,
        instruction: u16,
        arguments: &[ExprId],
        location: Location,
    ) -> Result<ExprId> {
        let instruction = self.program.inline_instructions[usize::from(instruction)].clone();
        let mut operands = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            operands.push(match self.constant(argument) {
                Some(value) if instruction.literals.unbounded_shr(index as u32) & 1 != 0 => {
                    InlineOperand::Literal(value)
                }
                Some(value) => InlineOperand::Constant(value),
                None => InlineOperand::Type(self.type_of(argument)),
            });
        }
        let index = self.numbered_type(number) as usize;
        let (opcode, requirements) = (instruction.opcode, instruction.requirements);
        self.program.inline_types[index] = InlineType { opcode, size: 0, alignment: 0, operands, requirements };
        let nothing = self.add_constant(Constant::bool(false), location);
        Ok(self.add(ExprKind::Convert(nothing), Type::VOID, location))
    }
}
