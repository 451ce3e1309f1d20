//! Generated statements.

use hlslc_lang::{Scalar, Shape, Type};

use super::types::Ty;
use super::{Direction, Generator, OUTPUT_WORDS, Variable};

#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    /// There in any function but `main`.
    pub result: Option<&'a Ty>,
    pub can_break: bool,
    pub loops: u32,
}

impl Generator {
    pub(super) fn statements(&mut self, context: Context<'_>, most: u32) {
        for _ in 0..self.rng.u32(most.div_ceil(2)..=most) {
            if self.budget > 0 {
                self.budget -= 1;
                self.statement(context);
            }
        }
    }

    /// Statements in a scope of their own, which can end with a jump.
    fn block(&mut self, context: Context<'_>, can_jump: bool) {
        let outer = self.variables.len();
        self.statements(context, 3);
        match (self.rng.u32(..6), context.result) {
            _ if !can_jump => {}
            (0, _) if context.can_break => self.line("break;".into()),
            (1, _) if context.loops > 0 => self.line("continue;".into()),
            (2, Some(result)) => {
                let value = self.value(result, 1);
                self.line(format!("return {value};"));
            }
            _ => {}
        }
        self.variables.truncate(outer);
    }

    fn statement(&mut self, context: Context<'_>) {
        match self.rng.u32(..20) {
            0..3 => self.branch(context),
            3..5 if context.loops < 2 => self.repetition(context),
            5 => self.switch(context),
            6..9 if !self.functions.is_empty() => self.call(),
            9 => {
                let (index, value) = (self.index(OUTPUT_WORDS as u32, 2), self.numeric(Type::U32, 2));
                self.line(format!("Out[{index}] = {value};"));
            }
            10 => {
                let value = self.numeric(Type::U32, 2);
                self.line(format!("observe({value});"));
            }
            11..17 if let Some((target, ty)) = self.target() => self.assign(&target, &ty),
            _ => {
                let (ty, qualifier) = (self.any_type(2), self.choose(&["", "", "", "", "const"]));
                self.declare(qualifier, ty);
            }
        }
    }

    fn target(&mut self) -> Option<(String, Ty)> {
        let mut rng = self.rng.fork();
        self.find(
            2,
            |variable| variable.is_writable,
            |ty| rng.u32(..3) == 0 || matches!(ty, Ty::Numeric(ty) if ty.is_scalar()),
        )
    }

    fn assign(&mut self, target: &str, ty: &Ty) {
        let line = match *ty {
            Ty::Numeric(ty) if ty.element().is_unsigned() && self.chance(2) => {
                format!(
                    "{target} {} {};",
                    self.choose(&["+=", "-=", "*=", "^=", "|=", "<<=", ">>="]),
                    self.numeric(ty, 2)
                )
            }
            Ty::Bits(Scalar::U32, _) if self.chance(2) => format!("{target}{};", self.choose(&["++", "--"])),
            Ty::Array(..) => format!("{target} = {};", self.declare("", ty.clone())),
            _ => format!("{target} = {};", self.value(ty, 3)),
        };
        self.line(line);
    }

    fn branch(&mut self, context: Context<'_>) {
        let (hint, condition) = (self.choose(&["", "", "", "[branch] ", "[flatten] "]), self.numeric(Type::BOOL, 2));
        self.open(format!("{hint}if ({condition}) {{"));
        self.block(context, true);
        if self.chance(2) {
            self.indent -= 1;
            self.open("} else {".into());
            self.block(context, true);
        }
        self.close("}");
    }

    fn repetition(&mut self, context: Context<'_>) {
        let (counter, most) = (self.name("i"), self.rng.u32(1..6));
        let bound = self.index(most + 1, 2);
        let test = format!("{counter} < {most} && {counter} <= {bound}");
        let hint = self.choose(&["", "", "[loop] ", "[unroll] "]);
        let (head, tail) = match self.rng.u32(..4) {
            0 => (format!("uint {counter} = 0; {hint}do {{"), format!("}} while (++{test});")),
            1 => (format!("uint {counter} = 0; {hint}while ({test}) {{ {counter}++;"), "}".into()),
            _ => (format!("{hint}for (uint {counter} = 0; {test}; ++{counter}) {{"), "}".into()),
        };
        self.open(head);
        self.variables.push(Variable {
            name: counter,
            ty: Ty::Numeric(Type::U32),
            is_writable: false,
            is_shared: false,
        });
        self.block(Context { can_break: true, loops: context.loops + 1, ..context }, false);
        self.variables.pop();
        self.close(&tail);
    }

    fn switch(&mut self, context: Context<'_>) {
        let selector = self.numeric(Type::U32, 2);
        self.open(format!("switch ({selector} % 4) {{"));
        let mut labels = ["case 0", "case 1", "case 2", "default"];
        self.rng.shuffle(&mut labels);
        for label in &labels[..self.rng.usize(1..=4)] {
            self.open(format!("{label}: {{"));
            self.block(Context { can_break: true, ..context }, true);
            let tail = self.choose(&["}", "} break;", "} break;"]);
            self.close(tail);
        }
        self.close("}");
    }

    fn call(&mut self) {
        let function = self.choose(&self.functions.clone());
        // The fields that a method sees are not variables that an argument could alias.
        let object = function.owner.map(|owner| self.declare("", Ty::Struct(owner)) + ".");
        let object_variable = object.is_some().then(|| self.variables.pop()).flatten();
        let arguments: Vec<String> =
            function.parameters.iter().map(|(direction, ty)| self.argument(*direction, ty)).collect();
        self.variables.extend(object_variable);
        let call = format!("{}{}({})", object.unwrap_or_default(), function.name, arguments.join(", "));
        let result = self.declare_as("", function.result.clone(), call);
        if self.chance(4) {
            let other = self.argument(Direction::InOut, &function.result);
            self.line(format!("exchange({result}, {other});"));
        }
    }

    fn argument(&mut self, direction: Direction, ty: &Ty) -> String {
        let admits = |variable: &Variable| direction == Direction::In || (variable.is_writable && !variable.is_shared);
        match self.find(1, admits, |found| found == ty) {
            Some((name, _)) if !self.chance(5) => name,
            _ if direction == Direction::In && !matches!(ty, Ty::Array(..)) => self.value(ty, 2),
            _ => self.declare("", ty.clone()),
        }
    }

    /// Mixes some of a variable's scalars into the digest.
    pub(super) fn observe(&mut self, name: &str, ty: &Ty) {
        match ty {
            Ty::Array(element, length) => {
                (0..*length).for_each(|index| self.observe(&format!("{name}[{index}]"), element))
            }
            Ty::Struct(index) => {
                for (field, ty) in self.structures[*index].fields.clone() {
                    self.observe(&format!("{name}.{field}"), &ty);
                }
            }
            Ty::Numeric(ty) if !ty.is_scalar() => {
                let member = match ty.shape() {
                    Shape::Matrix { rows, columns } => {
                        Ty::Array(Box::new(Ty::Numeric(Type::vector(ty.element(), columns))), rows)
                    }
                    shape => Ty::Array(Box::new(Ty::Numeric(Type::scalar(ty.element()))), shape.lanes()),
                };
                self.observe(name, &member);
            }
            Ty::Numeric(ty) if ty.element().bits() == 64 => self.line(format!("observe(uint({name} ^ {name} >> 32));")),
            _ => self.line(format!("observe(int({name}));")),
        }
    }
}
