//! Finds the local variables that a function, and each of its loops, writes.

use std::ops::Range;

use hlslc_lang::{Operation, Qualifiers, TextureOperand, Types};
use hlslc_sema::tree::{ExprId, ExprKind, List, LocalId, Program, StmtId, StmtKind};
use rustc_hash::FxHashMap;

/// The program, and the types that the module has taken from it.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub program: &'a Program,
    pub types: &'a Types,
}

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

    pub fn scan_statement(&mut self, code: Code<'_>, id: StmtId) {
        match code.program.statements[id].kind {
            StmtKind::Block(list) => self.scan_statements(code, list),
            StmtKind::Expression(value)
            | StmtKind::Return(Some(value))
            | StmtKind::Declare { initializer: Some(value), .. } => self.scan(code, value),
            StmtKind::DeclareStatic(global) => self.scan_each(code, code.program.globals[global].initializer),
            StmtKind::If { condition, then, otherwise, .. } => {
                self.scan(code, condition);
                [then].into_iter().chain(otherwise).for_each(|arm| self.scan_statement(code, arm));
            }
            StmtKind::Loop { condition, step, body, .. } => {
                let start = self.locals.len();
                self.scan_each(code, condition.into_iter().chain(step));
                self.scan_statement(code, body);
                self.loops.insert(id, start..self.locals.len());
            }
            StmtKind::Switch { selector, body, .. } => {
                self.scan(code, selector);
                self.scan_statements(code, body);
            }
            _ => {}
        }
    }

    fn scan_statements(&mut self, code: Code<'_>, list: List) {
        code.program.statement_list(list).iter().for_each(|&statement| self.scan_statement(code, statement));
    }

    fn scan_each(&mut self, code: Code<'_>, expressions: impl IntoIterator<Item = ExprId>) {
        expressions.into_iter().for_each(|expression| self.scan(code, expression));
    }

    fn scan(&mut self, code: Code<'_>, id: ExprId) {
        use ExprKind::*;
        match code.program.expressions[id].kind {
            Constant(_) | String(_) | Local(_) | Global(_) | This | Absent | Error => {}
            Field { base, .. }
            | BitField { unit: base, .. }
            | Swizzle { base, .. }
            | Contents(base)
            | Convert(base)
            | HeapIndex { index: base, .. } => self.scan(code, base),
            Index { base: first, index: second } | Comma { first, second } => self.scan_each(code, [first, second]),
            LevelIndex { texture: a, level: b, coordinate: c }
            | Conditional { condition: a, then: b, otherwise: c } => self.scan_each(code, [a, b, c]),
            Construct(parts) => self.scan_each(code, code.program.expression_list(parts).iter().copied()),
            Assign { target, value } | Update { target, value, .. } => {
                self.scan_each(code, [target, value]);
                self.note(code, target);
            }
            Operation { operation, operands } => {
                let operands = code.program.expression_list(operands);
                self.scan_each(code, operands.iter().copied());
                operands.iter().skip(first_written(operation)).for_each(|&operand| self.note(code, operand));
            }
            Call { function, arguments } => {
                let (function, arguments) =
                    (&code.program.functions[function], code.program.expression_list(arguments));
                self.scan_each(code, arguments.iter().copied());
                let by_reference = Qualifiers::OUT | Qualifiers::REFERENCE;
                let is_written = (function.this.iter().map(|_| true)).chain(
                    function.parameters.iter().map(|&local| code.program.locals[local].declaration.is(by_reference)),
                );
                for (&argument, _) in arguments.iter().zip(is_written).filter(|(_, is_written)| *is_written) {
                    self.note(code, argument);
                }
            }
        }
    }

    fn note(&mut self, code: Code<'_>, target: ExprId) {
        use ExprKind::*;
        match code.program.expressions[target].kind {
            Local(local) => self.locals.push(local),
            Index { base, .. } if code.types.as_resource(code.program.expressions[base].ty).is_some() => {}
            Field { base, .. }
            | BitField { unit: base, .. }
            | Swizzle { base, .. }
            | Index { base, .. }
            | Convert(base)
            | Assign { target: base, .. }
            | Update { target: base, .. }
            | Comma { second: base, .. } => self.note(code, base),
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
