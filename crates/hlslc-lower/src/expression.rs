//! Expressions.

use hlslc_ir::{Op, Value, Values};
use hlslc_lang::{Hint, Object, Operation, ResourceKind, Scalar, Type, TypeKind};
use hlslc_sema::tree::{Expr, ExprId, ExprKind, LocalId};

use crate::function::Lowerer;
use crate::lvalue::{Lvalue, Root};

impl Lowerer<'_, '_> {
    /// Runs `lower` with the expression's location as that of new instructions.
    fn located<T>(&mut self, id: ExprId, lower: impl FnOnce(&mut Self, ExprKind, Type) -> T) -> T {
        let Expr { kind, ty, location } = self.program.expressions[id];
        let outer = self.b.origin.location;
        self.b.origin.location = location.or(outer);
        let ty = self.erased(ty);
        let result = lower(self, kind, ty);
        self.b.origin.location = outer;
        result
    }

    pub fn type_of(&mut self, id: ExprId) -> Type {
        self.erased(self.program.expressions[id].ty)
    }

    /// Evaluates an expression whose value is not needed.
    pub fn effects(&mut self, id: ExprId) {
        self.lvalue(id);
    }

    pub fn values(&mut self, ids: &[ExprId]) -> Values {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    pub fn value(&mut self, id: ExprId) -> Value {
        let expressions = &self.program.expressions;
        self.located(id, |this, kind, ty| match kind {
            ExprKind::Constant(constant) => this.b.constant(constant.convert(ty.element())),
            ExprKind::String(text) => this.b.module.constants.string(ty, text),
            ExprKind::Absent if ty == Type::VOID => Value::NONE,
            // A descriptor heap is wholly told by its type.
            ExprKind::Absent => this.b.undefined(ty),
            ExprKind::Error => this.b.undefined(ty),
            ExprKind::Convert(operand) => match expressions[operand].kind {
                // A literal goes straight to its type, so that no wide constant is left behind.
                ExprKind::Constant(constant) if ty.is_numeric() => {
                    let scalar = this.b.constant(constant.convert(ty.element()));
                    this.b.splat(ty, scalar)
                }
                _ => {
                    let value = this.value(operand);
                    this.convert(value, ty)
                }
            },
            ExprKind::Construct(parts) => {
                let parts = this.values(this.program.expression_list(parts));
                this.construct(ty, &parts)
            }
            ExprKind::HeapIndex { index, is_sampler } => {
                let index = this.value(index);
                let operands = [this.convert(index, Type::U32), this.b.bool(false)];
                this.b.emit(Op::HeapHandle { is_sampler, globally_coherent: false }, ty, &operands)
            }
            ExprKind::Operation { operation, operands } => {
                this.operation(operation, ty, this.program.expression_list(operands))
            }
            ExprKind::Call { function, arguments } => {
                let arguments = this.program.expression_list(arguments);
                this.call(function, ty, this.argument_order(), |this, index, by_reference| match by_reference {
                    true => this.lvalue(arguments[index]),
                    false => {
                        let value = this.value(arguments[index]);
                        this.temporary(value)
                    }
                })
            }
            ExprKind::Assign { target, value } => this.assign(target, value).1,
            ExprKind::Update { operation, target, value, is_postfix } => {
                let (_, old, new) = this.update(operation, target, value);
                if is_postfix { old } else { new }
            }
            ExprKind::Conditional { condition, then, otherwise } => this.conditional(ty, condition, then, otherwise),
            _ => {
                let source = this.lvalue(id);
                this.read(&source)
            }
        })
    }

    /// What any expression refers to. One that refers to nothing is a temporary.
    pub fn lvalue(&mut self, id: ExprId) -> Lvalue {
        self.located(id, |this, kind, ty| match kind {
            ExprKind::Local(local) => this.local(local),
            ExprKind::Global(global) => this.global(global),
            ExprKind::This => this.at(this.this),
            ExprKind::Field { base, index } => {
                let (whole, position) = (this.lvalue(base), this.b.u32(index));
                let field =
                    this.b.module.types.as_struct(whole.ty()).map(|definition| &definition.fields[index as usize]);
                let qualifiers = field.map(|field| field.declaration.qualifiers).unwrap_or_default();
                let member = this.member(whole, position).qualified(qualifiers);
                // An enum can be stored with another sign than it has.
                if ty.is_scalar() { this.converted(member, ty) } else { member }
            }
            ExprKind::BitField { unit, offset, width } => {
                let unit = this.lvalue(unit);
                this.bit_field(unit, offset, width, ty)
            }
            ExprKind::Swizzle { base, lanes, .. } => {
                let whole = this.lvalue(base);
                this.swizzle(whole, lanes, ty)
            }
            ExprKind::Index { base, index } => this.index(ty, base, index),
            ExprKind::LevelIndex { texture, level, coordinate } => {
                let (texture, level, coordinate) = (this.value(texture), this.value(level), this.value(coordinate));
                Lvalue::new(Root::Texel { texture, coordinate, level }, ty)
            }
            ExprKind::Contents(buffer) => {
                let buffer = this.value(buffer);
                let place = this.b.emit(Op::Contents, ty, &[buffer]);
                this.at(place)
            }
            ExprKind::Convert(operand) if ty != Type::VOID => {
                let source = this.lvalue(operand);
                this.converted(source, ty)
            }
            ExprKind::Assign { target, value } => this.assign(target, value).0,
            ExprKind::Update { operation, target, value, is_postfix: false } => this.update(operation, target, value).0,
            ExprKind::Comma { first, second } => {
                this.effects(first);
                this.lvalue(second)
            }
            _ => {
                let value = this.value(id);
                this.temporary(value)
            }
        })
    }

    pub fn local(&mut self, local: LocalId) -> Lvalue {
        let source = &self.program.locals[local];
        let ty = self.erased(source.ty);
        // Its own initialiser can name a variable, and then finds it undefined.
        let root = self.unit.locals[local].root.unwrap_or_else(|| Root::Value(self.b.undefined(ty)));
        Lvalue::new(root, ty).qualified(source.declaration.qualifiers)
    }

    fn index(&mut self, ty: Type, base: ExprId, index: ExprId) -> Lvalue {
        let whole = self.lvalue(base);
        let kind = self.b.module.types.kind(whole.ty());
        if !matches!(kind, TypeKind::Resource(_) | TypeKind::Object(Object::Node { .. })) {
            let index = self.value(index);
            let index = self.b.lane(index, 0);
            return self.member(whole, index);
        }
        let (handle, index) = (self.read(&whole), self.value(index));
        match kind {
            TypeKind::Resource(resource) if resource.kind != ResourceKind::StructuredBuffer => {
                Lvalue::new(Root::Texel { texture: handle, coordinate: index, level: Value::NONE }, ty)
            }
            _ => self.element(handle, index, ty),
        }
    }

    pub fn element(&mut self, handle: Value, index: Value, ty: Type) -> Lvalue {
        let index = self.convert(index, Type::U32);
        let place = self.b.emit(Op::Element, ty, &[handle, index]);
        self.at(place)
    }

    fn assign(&mut self, target: ExprId, value: ExprId) -> (Lvalue, Value) {
        let (value, lvalue) = (self.value(value), self.lvalue(target));
        self.write(&lvalue, value);
        let stored = self.as_stored(target, value);
        (lvalue, stored)
    }

    /// Gives the target, its old value and its new one.
    fn update(&mut self, operation: Operation, target: ExprId, value: ExprId) -> (Lvalue, Value, Value) {
        let (right, lvalue) = (self.value(value), self.lvalue(target));
        let (old, ty) = (self.read(&lvalue), self.b.ty(right));
        let left = self.convert(old, ty);
        let new = self.arithmetic(operation, ty, &[left, right]);
        let new = self.convert(new, lvalue.ty());
        self.write(&lvalue, new);
        let stored = self.as_stored(target, new);
        (lvalue, old, stored)
    }

    /// A bit field keeps only some bits of what is written to it.
    fn as_stored(&mut self, target: ExprId, value: Value) -> Value {
        match self.program.expressions[target].kind {
            ExprKind::BitField { width, .. } if self.b.ty(value).element() != Scalar::Bool => {
                self.read_bits(value, 0, width, self.b.ty(value))
            }
            _ => value,
        }
    }

    fn conditional(&mut self, ty: Type, condition: ExprId, then: ExprId, otherwise: ExprId) -> Value {
        let condition = self.value(condition);
        let result = self.b.slot(ty);
        let arm = |id| {
            move |this: &mut Self| {
                let value = this.value(id);
                this.b.write(result, value);
            }
        };
        self.branch(condition, Hint::None, arm(then), arm(otherwise));
        if ty == Type::VOID { Value::NONE } else { self.b.read(result) }
    }
}
