//! Finds the local variables that a function, and each of its loops, writes.

use std::ops::Range;

use hlslc_lang::{Operation, Qualifiers, TextureOperand};
use hlslc_sema::tree::{ExprId, ExprKind, List, LocalId, Program, StmtId, StmtKind};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Writes {
    /// One for each write, in source order. Initialisers do not count.
    pub locals: Vec<LocalId>,
    loops: FxHashMap<StmtId, Range<usize>>,
}

impl Writes {
    pub fn in_loop(&self, statement: StmtId) -> &[LocalId] {
        &self.locals[self.loops[&statement].clone()]
    }

    pub fn scan_statement(&mut self, program: &Program, id: StmtId) {
        match program.statements[id].kind {
            StmtKind::Block(list) => self.scan_statements(program, list),
            StmtKind::Expression(value)
            | StmtKind::Return(Some(value))
            | StmtKind::Declare { initializer: Some(value), .. } => self.scan(program, value),
            StmtKind::DeclareStatic(global) => self.scan_each(program, program.globals[global].initializer),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.scan(program, condition);
                [then].into_iter().chain(otherwise).for_each(|arm| self.scan_statement(program, arm));
            }
            StmtKind::Loop { condition, step, body, .. } => {
                let start = self.locals.len();
                self.scan_each(program, condition.into_iter().chain(step));
                self.scan_statement(program, body);
                self.loops.insert(id, start..self.locals.len());
            }
            StmtKind::Switch { selector, body, .. } => {
                self.scan(program, selector);
                self.scan_statements(program, body);
            }
            _ => {}
        }
    }

    fn scan_statements(&mut self, program: &Program, list: List) {
        program.statement_list(list).iter().for_each(|&statement| self.scan_statement(program, statement));
    }

    fn scan_each(&mut self, program: &Program, expressions: impl IntoIterator<Item = ExprId>) {
        expressions.into_iter().for_each(|expression| self.scan(program, expression));
    }

    fn scan(&mut self, program: &Program, id: ExprId) {
        use ExprKind::*;
        match program.expressions[id].kind {
            Constant(_) | String(_) | Local(_) | Global(_) | This | Absent | Error => {}
            Field { base, .. }
            | BitField { unit: base, .. }
            | Swizzle { base, .. }
            | Contents(base)
            | Convert(base)
            | HeapIndex { index: base, .. } => self.scan(program, base),
            Index { base: first, index: second } | Comma { first, second } => self.scan_each(program, [first, second]),
            LevelIndex { texture: a, level: b, coordinate: c }
            | Conditional { condition: a, then: b, otherwise: c } => self.scan_each(program, [a, b, c]),
            Construct(parts) => self.scan_each(program, program.expression_list(parts).iter().copied()),
            Assign { target, value } | Update { target, value, .. } => {
                self.scan_each(program, [target, value]);
                self.note(program, target);
            }
            Operation { operation, operands } => {
                let operands = program.expression_list(operands);
                self.scan_each(program, operands.iter().copied());
                operands.iter().skip(first_written(operation)).for_each(|&operand| self.note(program, operand));
            }
            Call { function, arguments } => {
                let (function, arguments) = (&program.functions[function], program.expression_list(arguments));
                self.scan_each(program, arguments.iter().copied());
                let by_reference = Qualifiers::OUT | Qualifiers::REFERENCE;
                let is_written = (function.this.iter().map(|_| true))
                    .chain(function.parameters.iter().map(|&local| program.locals[local].declaration.is(by_reference)));
                for (&argument, _) in arguments.iter().zip(is_written).filter(|(_, is_written)| *is_written) {
                    self.note(program, argument);
                }
            }
        }
    }

    fn note(&mut self, program: &Program, target: ExprId) {
        use ExprKind::*;
        match program.expressions[target].kind {
            Local(local) => self.locals.push(local),
            Field { base, .. }
            | BitField { unit: base, .. }
            | Swizzle { base, .. }
            | Index { base, .. }
            | Convert(base)
            | Assign { target: base, .. }
            | Update { target: base, .. }
            | Comma { second: base, .. } => self.note(program, base),
            _ => {}
        }
    }
}

/// The first operand that an operation may write.
fn first_written(operation: Operation) -> usize {
    use Operation::*;
    match operation {
        Inline(_) | Atomic(_) => 0,
        SinCos | Modf | Frexp | SplitDouble | GetDimensions | CallShader => 1,
        ProcessTessFactors(_) | BufferLoad => 2,
        TraceRay => 7,
        _ if operation.reads_texture() => TextureOperand::Status as usize,
        _ => usize::MAX,
    }
}
