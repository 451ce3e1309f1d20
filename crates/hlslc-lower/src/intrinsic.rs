//! Operators and intrinsics. Most become one instruction; those with `out` arguments or places are taken apart here.

use hlslc_ir::{Op, Space, Value, Values};
use hlslc_lang::{Atomic, Effect, Hint, Operation, Scalar, Type};
use hlslc_sema::tree::{ExprId, ExprKind};

use crate::function::Lowerer;
use crate::lvalue::{Lvalue, Root};
use crate::messages;

impl Lowerer<'_, '_> {
    pub fn operation(&mut self, operation: Operation, ty: Type, operands: &[ExprId]) -> Value {
        use Operation::*;
        self.writes_shared |= operation.effect() == Effect::Write;
        let result = match operation {
            SinCos | Modf | Frexp | SplitDouble => self.with_two_results(operation, operands),
            ProcessTessFactors(kind) => self.process_tessellation_factors(kind, operands),
            Clip => self.clip(operands[0]),
            Atomic(kind) => self.atomic(kind, operands),
            GetDimensions => self.get_dimensions(operands),
            BufferLoad | AddressLoad | Consume => self.buffer_load(operation, ty, operands),
            BufferStore | AddressStore | Append => self.buffer_store(operation, operands),
            RestartStrip => {
                let stream = self.stream(operands[0]);
                self.b.apply(operation, Type::VOID, stream.as_slice())
            }
            TraceRay | TraceRayInline | ReportHit | CallShader | DispatchMesh | Inline(_) => {
                self.with_places(operation, ty, operands)
            }
            WriteFeedback | WriteFeedbackBias | WriteFeedbackGrad | WriteFeedbackLevel => {
                let mut operands = self.arguments(operands, true);
                operands.resize(1 + hlslc_lang::TextureOperand::IN_IR, Value::NONE);
                self.b.apply(operation, ty, &operands)
            }
            _ if operation.reads_texture() => self.read_texture(operation, ty, operands),
            _ => {
                let has_object = operands.first().is_some_and(|&first| !self.type_of(first).is_numeric());
                let operands =
                    if operation.is_operator() { self.values(operands) } else { self.arguments(operands, has_object) };
                self.arithmetic(operation, ty, &operands)
            }
        };
        if ty == Type::VOID { Value::NONE } else { result }
    }

    pub fn arithmetic(&mut self, operation: Operation, ty: Type, operands: &[Value]) -> Value {
        match (operation, operands) {
            (Operation::ShiftLeft | Operation::ShiftRight, &[value, count]) => {
                let width = if ty.element().is_min_precision() { 16 } else { ty.element().bits() };
                let count = self.convert(count, ty);
                let count = self.b.binary_with(Operation::And, count, i64::from(width) - 1);
                self.b.binary(operation, value, count)
            }
            (Operation::MatrixMultiply, &[left, right]) => match (self.b.ty(left), self.b.ty(right)) {
                (one, other) if one.is_scalar() || other.is_scalar() => {
                    let (left, right) = (self.convert(left, ty), self.convert(right, ty));
                    self.b.multiply(left, right)
                }
                (one, other) if one.is_vector() && other.is_vector() => self.b.apply(Operation::Dot, ty, operands),
                _ => self.b.apply(operation, ty, operands),
            },
            _ => self.b.apply(operation, ty, operands),
        }
    }

    /// The `out` argument at a position, unless it was left out.
    pub fn out_argument(&mut self, operands: &[ExprId], index: usize) -> Option<Lvalue> {
        let operand = *operands.get(index)?;
        (!matches!(self.program.expressions[operand].kind, ExprKind::Absent)).then(|| self.lvalue(operand))
    }

    pub fn write_out(&mut self, operands: &[ExprId], index: usize, value: Value) {
        if let Some(target) = self.out_argument(operands, index) {
            self.write_converted(&target, value);
        }
    }

    /// The last results go to the `out` arguments. If one is left over, it is the value.
    fn with_two_results(&mut self, operation: Operation, operands: &[ExprId]) -> Value {
        let value = self.value(operands[0]);
        let words = self.b.ty(value).with_element(Scalar::U32);
        let results = match operation {
            Operation::SinCos => [Operation::Sin, Operation::Cos].map(|part| self.b.unary(part, value)),
            Operation::Frexp => [Operation::Mantissa, Operation::Exponent].map(|part| self.b.unary(part, value)),
            Operation::SplitDouble => {
                [Operation::DoubleLow, Operation::DoubleHigh].map(|part| self.b.apply(part, words, &[value]))
            }
            _ => {
                let whole = self.b.unary(Operation::Trunc, value);
                [self.b.subtract(value, whole), whole]
            }
        };
        for index in 1..operands.len() {
            self.write_out(operands, index, results[index + 2 - operands.len()]);
        }
        results[0]
    }

    fn clip(&mut self, operand: ExprId) -> Value {
        let value = self.value(operand);
        let is_negative = self.b.binary_with(Operation::Less, value, 0);
        let any = self.b.apply(Operation::Any, Type::BOOL, &[is_negative]);
        self.branch(any, Hint::None, |this| _ = this.b.apply(Operation::Discard, Type::VOID, &[]), |_| {});
        Value::NONE
    }

    fn atomic(&mut self, kind: Atomic, operands: &[ExprId]) -> Value {
        let target = self.lvalue(operands[0]);
        let is_raw = self.b.module.types.as_resource(target.ty()).is_some();
        let first = 1 + usize::from(is_raw);
        let original = first + 1 + usize::from(kind == Atomic::CompareExchange);
        let place = if is_raw {
            let (buffer, ty) = (self.read(&target), self.type_of(operands[original - 1]));
            let offset = self.value(operands[1]);
            self.bytes(buffer, offset, ty)
        } else {
            let Some(place) = self.atomic_place(&target) else {
                self.b.error(messages::ATOMIC_TARGET);
                return Value::NONE;
            };
            place
        };
        let ty = self.b.ty(place);
        let mut values = Values::from_elem(place, 1);
        for &operand in &operands[first..original] {
            let value = self.value(operand);
            values.push(self.convert(value, ty));
        }
        let old = self.b.apply(Operation::Atomic(kind), ty, &values);
        self.write_out(operands, original, old);
        Value::NONE
    }

    fn atomic_place(&mut self, target: &Lvalue) -> Option<Value> {
        if let Root::Texel { texture, coordinate, level } = target.root {
            let (level, scalar) = (self.default_level(texture, level), target.ty().element());
            let is_cast = self.b.module.types.as_resource(self.b.ty(texture))?.element.element() != scalar;
            return (!is_cast).then(|| self.b.emit(Op::Texel, Type::scalar(scalar), &[texture, coordinate, level]));
        }
        let mut place = target.place()?;
        while !self.b.ty(place).is_scalar() && self.b.module.types.member_count(self.b.ty(place)) == 1 {
            place = self.b.access(place, 0);
        }
        self.note_alias(place);
        Some(place)
    }

    /// Operations that take a `RayDesc` or the place of a payload.
    fn with_places(&mut self, operation: Operation, ty: Type, operands: &[ExprId]) -> Value {
        let places = match operation {
            Operation::Inline(index) => self.b.module.inline_instructions[usize::from(index)].references,
            Operation::TraceRayInline => 0,
            _ => 1 << (operands.len() - 1),
        };
        let mut values = Values::new();
        let mut copies = Vec::new();
        for (index, &operand) in operands.iter().enumerate() {
            let source = self.lvalue(operand);
            let is_place = index < 64 && places >> index & 1 != 0;
            let is_direct = |place: &Value| match operation {
                Operation::Inline(_) => true,
                _ => operation == Operation::DispatchMesh && self.b.space(*place) == Space::GroupShared,
            };
            if let Some(place) = source.place().filter(|place| is_place && is_direct(place)) {
                self.note_alias(place);
                values.push(place);
                continue;
            }
            let value = self.read(&source);
            if is_place {
                let variable = self.b.variable(source.ty());
                self.b.store(variable, value);
                values.push(variable);
                copies.push((source, variable));
            } else if self.b.module.types.is_aggregate(source.ty()) && !matches!(operation, Operation::Inline(_)) {
                values.extend(self.b.members(value));
            } else {
                values.push(value);
            }
        }
        let result = self.b.apply(operation, ty, &values);
        if !matches!(operation, Operation::ReportHit | Operation::DispatchMesh) {
            for (target, variable) in copies {
                let value = self.b.load(variable);
                self.write(&target, value);
            }
        }
        result
    }
}
