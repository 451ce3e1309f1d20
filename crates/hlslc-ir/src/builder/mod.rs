//! Makes a body, and simplifies it on the way.
//!
//! The builder folds constants, applies algebraic rules, gives equal computations one value, forwards stores to loads,
//! turns [`Slot`]s into phis, and turns small `if`s into selects.

mod algebra;
mod bits;
mod composite;
mod control;
mod factor;
mod facts;
mod memory;
mod numbering;
mod shorthand;
mod slots;

use hlslc_lang::{Constant, Effect, Operation, Type};
use hlslc_source::{Diagnostics, Location};

pub use control::Checkpoint;
pub use slots::Slot;

use crate::{Body, Inst, Module, Op, Origin, Value};

/// The builder's working memory, which is worth keeping from one body to the next.
#[derive(Default)]
pub struct Workspace {
    numbering: numbering::Numbering,
    clock: memory::Clock,
    slots: slots::Slots,
    frames: Vec<control::Frame>,
}

pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub diagnostics: &'a mut Diagnostics,
    pub body: Body,
    /// Given to each new instruction.
    pub origin: Origin,
    /// Given to each new instruction.
    pub precise: bool,
    /// Given to each new instruction.
    pub is_shared: bool,
    /// Whether a variable that enters a loop undefined, and gets only one value there, has that value throughout.
    pub fills_undefined: bool,
    /// Whether a merge of a resource with an undefined one stays a phi, so that its uses can be refused.
    pub keeps_unset_resources: bool,
    /// False turns off algebraic rules, load merging and selects, for code that those can be checked against.
    pub simplifies: bool,
    work: &'a mut Workspace,
    is_reachable: bool,
}

impl<'a> Builder<'a> {
    /// Builds into the memory of `body`.
    pub fn new(
        module: &'a mut Module,
        diagnostics: &'a mut Diagnostics,
        work: &'a mut Workspace,
        mut body: Body,
    ) -> Builder<'a> {
        body.clear();
        work.numbering.truncate(0);
        work.slots.clear();
        work.frames.clear();
        let origin = Origin::at(Location::NONE);
        Builder {
            module,
            diagnostics,
            body,
            origin,
            precise: false,
            is_shared: true,
            fills_undefined: false,
            keeps_unset_resources: true,
            simplifies: true,
            work,
            is_reachable: true,
        }
    }

    /// Ends the body with a return of `result`, which can be [`Value::NONE`].
    pub fn finish(mut self, result: Value) -> Body {
        if self.is_reachable {
            self.push(Op::Return, Type::VOID, &[result][..usize::from(!result.is_none())]);
        }
        self.body
    }

    /// Reports an error at the current origin.
    #[cold]
    pub fn error(&mut self, message: impl Into<String>) {
        self.module.report(self.diagnostics, self.origin, message);
    }

    /// Adds any instruction but a marker, a terminator or a phi, and gives the value that stands for it.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        match op {
            Op::Do(operation) => self.apply(operation, ty, operands),
            Op::Compose => self.compose(ty, operands),
            Op::Extract => self.extract_at(operands[0], operands[1]),
            Op::Access => self.access_at(operands[0], operands[1]),
            Op::Load => self.load(operands[0]),
            Op::Store => {
                self.store(operands[0], operands[1]);
                Value::NONE
            }
            Op::Precise if operands[0].is_constant() => operands[0],
            Op::Variable => self.push(op, ty, operands),
            _ => self.with_effect(op.effect(), op, ty, operands),
        }
    }

    #[inline]
    pub fn apply(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        match operation.effect() {
            Effect::Pure => self.compute(operation, ty, operands),
            _ if operation == Operation::TextureLoad => self.texture_load(ty, operands),
            effect => self.with_effect(effect, Op::Do(operation), ty, operands),
        }
    }

    fn with_effect(&mut self, effect: Effect, op: Op, ty: Type, operands: &[Value]) -> Value {
        match effect {
            Effect::Pure | Effect::Fetch | Effect::Derivative => self.number(op, ty, operands, 0),
            Effect::Read => self.read_device(op, ty, operands),
            Effect::CrossLane => self.push(op, ty, operands),
            Effect::Write => {
                self.note_write(op);
                self.push(op, ty, operands)
            }
        }
    }

    /// Appends an instruction as it is.
    #[inline]
    fn push(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let (first, count) = (self.body.operands.len() as u32, operands.len() as u32);
        // There are too few to be worth a call of `memcpy`.
        operands.iter().for_each(|&operand| self.body.operands.push(operand));
        self.body.insts.push(Inst {
            op,
            ty,
            origin: self.origin,
            precise: self.precise,
            is_shared: self.is_shared,
            first,
            count,
        });
        Value::at(self.body.insts.len() - 1)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.module.ty(&self.body, value)
    }

    /// The number, if the value is a scalar constant.
    #[inline]
    pub fn as_scalar(&self, value: Value) -> Option<Constant> {
        self.module.constants.as_scalar(value)
    }

    #[inline]
    pub fn as_u32(&self, value: Value) -> Option<u32> {
        self.module.constants.as_u32(value)
    }

    pub fn as_bool(&self, value: Value) -> Option<bool> {
        self.as_scalar(value).map(|constant| !constant.is_zero())
    }

    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        self.module.constants.is_undefined(value)
    }
}
