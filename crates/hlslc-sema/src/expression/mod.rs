//! Expressions: literals and names here, the other kinds in the modules below.

mod access;
mod call;
mod construct;
mod convert;
mod evaluate;
mod intrinsic;
mod lint;
mod literal;
mod operator;
mod overload;
mod place;
mod rank;

use crate::built_in::BuiltIn;
use crate::checker::{Checker, Context};
use crate::messages::Message;
use crate::scope::{Entity, Want};
use crate::tree::{Expr, ExprId, ExprKind, List};
use hlslc_lang::layout::{LayoutRule, Layouts};
use hlslc_lang::{Constant, Object, Operation, Scalar, Type, constant};
use hlslc_source::Location;
use hlslc_syntax::{self as syntax, Expression, ExpressionKind as E, Id, Path, Result, Segment};
use smallvec::SmallVec;

pub(crate) type Operands = SmallVec<[ExprId; 8]>;

impl Checker<'_> {
    #[inline]
    pub fn add(&mut self, kind: ExprKind, ty: Type, location: Location) -> ExprId {
        self.program.expressions.push(Expr { kind, ty, location })
    }

    pub fn add_constant(&mut self, value: Constant, location: Location) -> ExprId {
        self.add(ExprKind::Constant(value), Type::scalar(value.scalar), location)
    }

    pub fn add_list(&mut self, items: &[ExprId]) -> List {
        let start = self.program.expression_lists.len() as u32;
        self.program.expression_lists.extend_from_slice(items);
        List { start, length: items.len() as u32 }
    }

    /// Adds an operation, or its value if it is arithmetic on scalar constants.
    pub fn add_operation(&mut self, operation: Operation, operands: &[ExprId], ty: Type, location: Location) -> ExprId {
        if ty.is_scalar()
            && operation.is_elementwise()
            && let Some(constants) = operands.iter().map(|&it| self.as_folded(it)).collect::<Option<SmallVec<[_; 3]>>>()
            && let Some(value) = constant::fold(operation, ty.element(), &constants)
        {
            return self.add(ExprKind::Constant(value), ty, location);
        }
        if !literal::is_literal(ty) {
            self.settle_together(operands);
        }
        let operands = self.add_list(operands);
        self.add(ExprKind::Operation { operation, operands }, ty, location)
    }

    #[inline]
    pub fn type_of(&self, value: ExprId) -> Type {
        self.program.expressions[value].ty
    }

    pub fn location_of(&self, value: ExprId) -> Location {
        self.program.expressions[value].location
    }

    /// The value of an expression that has been folded to a constant.
    #[inline]
    pub fn as_folded(&self, value: ExprId) -> Option<Constant> {
        if let ExprKind::Constant(constant) = self.program.expressions[value].kind { Some(constant) } else { None }
    }

    pub fn expression(&mut self, written: Id<Expression>) -> Result<ExprId> {
        let Expression { kind, location } = self.tree[written];
        match kind {
            E::Number(spelling) => self.number(spelling, location),
            E::Name(name) => self.named_value(&Path::simple(name, location)),
            _ => self.nested(location, |checker| checker.compound(kind, location)),
        }
    }

    fn compound(&mut self, kind: E, location: Location) -> Result<ExprId> {
        match kind {
            E::Number(spelling) => self.number(spelling, location),
            E::Character(spelling) => self.character(spelling, location),
            E::Bool(value) => Ok(self.add_constant(Constant::bool(value), location)),
            E::String(range) => Ok(self.string_literal(range, location)),
            E::Name(name) => self.named_value(&Path::simple(name, location)),
            E::Path(path) => self.named_value(&self.tree[path].clone()),
            E::This => self.this(location),
            E::Unary(operator, operand) => self.unary(operator, operand, location),
            E::Binary(operator, left, right) => self.binary(operator, left, right, location),
            E::Assign(operator, target, value) => self.assignment(operator, target, value, location),
            E::Conditional(condition, then, otherwise) => self.conditional(condition, then, otherwise, location),
            E::Comma(first, second) => {
                let (first, second) = (self.discarded(first)?, self.expression(second)?);
                Ok(self.add(ExprKind::Comma { first, second }, self.type_of(second), location))
            }
            E::Call(callee, arguments) => self.call(callee, arguments),
            E::Index(base, index) => self.index(base, index, location),
            E::Member(object, name) => self.member(object, &Path::simple(name, location)),
            E::MemberPath(object, path) => self.member(object, &self.tree[path].clone()),
            E::Cast(ty, operand) => {
                let ty = self.resolve_type(&self.tree[ty].clone())?.ty;
                let operand = self.expression(operand)?;
                self.cast(operand, ty, location)
            }
            E::Construct(ty, arguments) => {
                let ty = self.resolve_type(&self.tree[ty].clone())?.ty;
                self.constructor(ty, arguments, location)
            }
            E::SizeOfType(ty) => {
                self.resolve_type(&self.tree[ty].clone()).and_then(|named| self.size_of(named.ty, location))
            }
            E::SizeOf(operand) => {
                self.unevaluated(operand).and_then(|value| self.size_of(self.type_of(value), location))
            }
            E::List(_) | E::Omitted => self.fail(location, Message::MisplacedList),
        }
    }

    fn expressions(&mut self, written: syntax::List<Expression>) -> Result<Operands> {
        written.iter().map(|item| self.expression(item)).collect()
    }

    /// An expression whose value is not used.
    pub fn discarded(&mut self, written: Id<Expression>) -> Result<ExprId> {
        let value = self.expression(written)?;
        Ok(self.settled(value))
    }

    /// Checks an expression that runs only if `condition` is `when`.
    fn guarded(&mut self, written: Id<Expression>, condition: ExprId, when: bool) -> Result<ExprId> {
        self.within(self.guarded_context(condition, when), |checker| checker.expression(written))
    }

    pub fn guarded_context(&self, condition: ExprId, when: bool) -> Context {
        let is_never = self.as_folded(condition).is_some_and(|value| value.is_zero() == when);
        Context { is_unreachable: self.context.is_unreachable || is_never, ..self.context }
    }

    pub fn unevaluated(&mut self, written: Id<Expression>) -> Result<ExprId> {
        let inside = Context { is_unreachable: true, is_unevaluated: true, ..self.context };
        self.within(inside, |checker| checker.expression(written))
    }

    pub fn unevaluated_type(&mut self, written: Id<Expression>) -> Result<Type> {
        self.unevaluated(written).map(|value| self.type_of(value))
    }

    fn size_of(&mut self, ty: Type, location: Location) -> Result<ExprId> {
        self.require_complete(ty, location)?;
        if !self.is_data(ty) || self.is_unsized(ty) || literal::is_literal(ty) {
            return self.fail(location, Message::NoSize(ty));
        }
        let ty = self.program.types.erased(ty);
        let size = Layouts::default().extent(&self.program.types, ty, false, LayoutRule::Natural).size;
        Ok(self.add_constant(Constant::from_int(Scalar::U32, size.into()), location))
    }

    fn this(&mut self, location: Location) -> Result<ExprId> {
        match self.context.function.and_then(|function| self.program.functions[function].this) {
            Some(ty) => Ok(self.add(ExprKind::This, ty, location)),
            None => self.fail(location, Message::NoThis),
        }
    }

    pub fn named_value(&mut self, path: &Path) -> Result<ExprId> {
        let entity = self.lookup_path(path, Want::Anything)?;
        self.entity_value(entity, path.last)
    }

    fn entity_value(&mut self, entity: Entity, name: Segment) -> Result<ExprId> {
        let location = name.location;
        let (kind, ty) = match entity {
            Entity::Local(local) => (ExprKind::Local(local), self.program.locals[local].ty),
            Entity::Global(global) => (ExprKind::Global(global), self.program.globals[global].ty),
            Entity::Constant(value, ty) => (ExprKind::Constant(value), ty),
            Entity::String(text) => (ExprKind::String(text), self.object_type(Object::String)),
            Entity::BuiltIn(BuiltIn::Heap { sampler }) => {
                (ExprKind::Absent, self.object_type(Object::Heap { sampler, indexed: false }))
            }
            Entity::Deferred(id) => {
                return match self.deferred_constant(id) {
                    Entity::Deferred(_) => self.fail(location, Message::OwnInitializer(name.name)),
                    read => self.entity_value(read, name),
                };
            }
            Entity::Field(owner) => return self.implicit_field(owner, name),
            Entity::Template(template) if !self.templates[template].is_type() => {
                let instance = self.instantiate(template, name)?;
                return self.entity_value(instance, name);
            }
            Entity::Invalid => return Err(syntax::Reported),
            _ => return self.fail(location, Message::NotAValue(name.name)),
        };
        Ok(self.add(kind, ty, location))
    }
}
