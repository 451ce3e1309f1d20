//! Generated expressions. None has a side effect.

use hlslc_lang::{Scalar, Shape, Type};

use super::types::Ty;
use super::{Generator, OUTPUT_WORDS, Variable};

const LONGEST_ECHO: usize = 160;

/// An expression that can be repeated while the variables that it could name are in scope.
pub struct Echo {
    ty: Type,
    text: String,
    variables: usize,
    last_variable: Option<String>,
}

impl Generator {
    /// An index below `length`.
    pub(super) fn index(&mut self, length: u32, depth: u32) -> String {
        if depth == 0 || self.chance(2) {
            return self.rng.u32(..length).to_string();
        }
        format!("{} % {length}", self.numeric(Type::U32, depth - 1))
    }

    /// One step into a variable, if its type has parts.
    pub(super) fn part(&mut self, name: &str, ty: &Ty, depth: u32) -> Option<(String, Ty)> {
        Some(match ty {
            Ty::Array(element, length) => (format!("{name}[{}]", self.index(*length, depth)), (**element).clone()),
            Ty::Struct(index) => {
                let (field, ty) = self.choose(&self.structures[*index].fields.clone());
                (format!("{name}.{field}"), ty)
            }
            Ty::Numeric(ty) if !ty.is_scalar() => {
                let (text, ty) = self.lanes_of(name, *ty, depth);
                (text, Ty::Numeric(ty))
            }
            _ => return None,
        })
    }

    fn lanes_of(&mut self, name: &str, ty: Type, depth: u32) -> (String, Type) {
        let (mut lanes, count, member): (Vec<String>, _, _) = match ty.shape() {
            Shape::Matrix { rows, columns } => {
                let lanes = (0..ty.lanes()).map(|lane| format!("_m{}{}", lane / columns, lane % columns));
                (lanes.collect(), rows, Type::vector(ty.element(), columns))
            }
            shape => (
                "xyzw".chars().take(shape.lanes() as usize).map(String::from).collect(),
                shape.lanes(),
                Type::scalar(ty.element()),
            ),
        };
        if self.chance(2) {
            return (format!("{name}[{}]", self.index(count, depth)), member);
        }
        self.rng.shuffle(&mut lanes);
        lanes.truncate(self.rng.usize(1..=lanes.len().min(4)));
        (format!("{name}.{}", lanes.concat()), Type::with_lanes(ty.element(), lanes.len() as u32))
    }

    /// A variable that `admits`, or a part of one, whose type `is_wanted`.
    pub(super) fn find(
        &mut self,
        depth: u32,
        admits: impl Fn(&Variable) -> bool,
        mut is_wanted: impl FnMut(&Ty) -> bool,
    ) -> Option<(String, Ty)> {
        let candidates: Vec<Variable> = self.variables.iter().filter(|variable| admits(variable)).cloned().collect();
        (0..candidates.len().min(6) * 2).find_map(|_| {
            let Variable { mut name, mut ty, .. } = self.choose(&candidates);
            while !is_wanted(&ty) {
                (name, ty) = self.part(&name, &ty, depth)?;
            }
            Some((name, ty))
        })
    }

    pub(super) fn initializer(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Numeric(_) | Ty::Bits(..) => self.value(ty, 2),
            _ if self.chance(2)
                && let Some((name, _)) = self.find(1, |_| true, |found| found == ty) =>
            {
                name
            }
            Ty::Struct(_) if self.chance(2) => self.value(ty, 1),
            _ => {
                let depth = self.rng.u32(..2);
                format!("{{ {} }}", self.leaves(ty, depth).join(", "))
            }
        }
    }

    fn leaves(&mut self, ty: &Ty, depth: u32) -> Vec<String> {
        match ty {
            Ty::Array(element, length) => (0..*length).flat_map(|_| self.leaves(element, depth)).collect(),
            Ty::Struct(index) => {
                self.structures[*index].fields.clone().iter().flat_map(|(_, ty)| self.leaves(ty, depth)).collect()
            }
            _ => vec![self.value(ty, depth)],
        }
    }

    /// A value to store, of any type but an array.
    pub(super) fn value(&mut self, ty: &Ty, depth: u32) -> String {
        match ty {
            Ty::Numeric(ty) if ty.element() == Scalar::F32 => self.small_float(*ty, depth),
            Ty::Numeric(ty) => self.numeric(*ty, depth),
            Ty::Bits(scalar, _) => self.numeric(Type::scalar(*scalar), depth),
            _ if depth > 0 && self.chance(4) => {
                format!(
                    "pick({}, {}, {})",
                    self.numeric(Type::BOOL, 1),
                    self.value(ty, depth - 1),
                    self.value(ty, depth - 1)
                )
            }
            _ => match self.find(depth, |_| true, |found| found == ty) {
                Some((name, _)) => name,
                None => format!("({}){}", self.declarator(ty, "").trim_end(), self.rng.u32(..2)),
            },
        }
    }

    /// A float from -16 to 16.
    fn small_float(&mut self, ty: Type, depth: u32) -> String {
        match (self.rng.u32(..4), ty.shape()) {
            (0, _) if depth > 0 => format!("clamp({}, -16, 16)", self.float_operation(ty, depth - 1)),
            (1, _) if let Some((name, _)) = self.find(depth, |_| true, |found| *found == Ty::Numeric(ty)) => name,
            (2, Shape::Matrix { .. }) => format!("({ty:?}){}", self.choose(&["ByRows", "ByColumns"])),
            (2, _) => format!("({ty:?}){}[{}]", self.choose(&["ByRows", "ByColumns"]), self.index(4, depth)),
            _ => format!("({ty:?})({} & 15)", self.numeric(ty.with_element(Scalar::I32), depth.saturating_sub(1))),
        }
    }

    fn float_operation(&mut self, ty: Type, depth: u32) -> String {
        let inner = self.rng.u32(2..4);
        let (form, left, right) = match (self.rng.u32(..3), ty.shape()) {
            (0, Shape::Scalar) => ("dot(A, B)", Type::vector(Scalar::F32, inner), Type::vector(Scalar::F32, inner)),
            (0, Shape::Vector(rows)) => {
                ("mul(A, B)", Type::matrix(Scalar::F32, rows, inner), Type::vector(Scalar::F32, inner))
            }
            (1, Shape::Vector(columns)) => {
                ("mul(A, B)", Type::vector(Scalar::F32, inner), Type::matrix(Scalar::F32, inner, columns))
            }
            (0, Shape::Matrix { rows, columns }) => (
                "transpose(mul(A, B))",
                Type::matrix(Scalar::F32, columns, inner),
                Type::matrix(Scalar::F32, inner, rows),
            ),
            _ => (
                self.choose(&[
                    "(A + B)",
                    "(A - B)",
                    "(A * B)",
                    "min(A, -B)",
                    "max(abs(A), B)",
                    "lerp(A, B, 2)",
                    "step(A, B)",
                    "(A * 3 + B + B * 3)",
                ]),
                ty,
                ty,
            ),
        };
        let operands = [self.small_float(left, depth), self.small_float(right, depth)];
        fill(form, ty, &operands)
    }

    /// An integer or a `bool`, in any shape. Some repeat an earlier one, as many of the optimiser's rules need.
    pub(super) fn numeric(&mut self, ty: Type, depth: u32) -> String {
        let last_variable = |count: usize| self.variables.get(count.checked_sub(1)?).map(|last| &last.name);
        let is_in_scope = |echo: &&Echo| echo.ty == ty && last_variable(echo.variables) == echo.last_variable.as_ref();
        let recent: Vec<String> =
            self.echoes.iter().rev().filter(is_in_scope).take(3).map(|echo| echo.text.clone()).collect();
        if !recent.is_empty() && self.chance(5) {
            return self.choose(&recent);
        }
        let text = self.new_numeric(ty, depth);
        if depth > 0 && text.len() <= LONGEST_ECHO {
            let last_variable = self.variables.last().map(|last| last.name.clone());
            self.echoes.push(Echo { ty, text: text.clone(), variables: self.variables.len(), last_variable });
        }
        text
    }

    fn new_numeric(&mut self, ty: Type, depth: u32) -> String {
        let Some(inner) = depth.checked_sub(1).filter(|_| !self.chance(6)) else { return self.leaf(ty, depth) };
        match self.rng.u32(..8) {
            0 => {
                let from = ty.with_element(self.scalar());
                let value = self.value(&Ty::Numeric(from), inner);
                // A negative float has no unsigned value.
                let value = if from.element().is_float() {
                    format!("({:?}){value}", ty.with_element(Scalar::I32))
                } else {
                    value
                };
                format!("(({ty:?}){value})")
            }
            1 if ty.is_scalar() => format!(
                "({} ? {} : {})",
                self.numeric(Type::BOOL, inner),
                self.numeric(ty, inner),
                self.numeric(ty, inner)
            ),
            1 => {
                let condition = self.numeric(ty.with_element(Scalar::Bool), inner);
                format!("select({condition}, {}, {})", self.numeric(ty, inner), self.numeric(ty, inner))
            }
            _ if ty.element() == Scalar::Bool => self.truth(ty, inner),
            _ => self.integer_operation(ty, inner),
        }
    }

    fn truth(&mut self, ty: Type, depth: u32) -> String {
        let (form, operand) = match self.rng.u32(..5) {
            0 if ty.is_scalar() => (self.choose(&["(A && B)", "(A || B)", "(!A || B)"]), ty),
            0 => (self.choose(&["and(A, B)", "or(A, !B)"]), ty),
            1 if ty.is_scalar() => (self.choose(&["any(A < B)", "all(A != B)"]), self.numeric_type()),
            _ => (
                self.choose(&["(A < B)", "(A <= B)", "(A == B)", "(A != B)", "!(A > B)", "(A >= B)"]),
                ty.with_element(self.scalar()),
            ),
        };
        let operands = [(); 2].map(|()| self.value(&Ty::Numeric(operand), depth));
        fill(form, ty, &operands)
    }

    fn integer_operation(&mut self, ty: Type, depth: u32) -> String {
        let wrapping = ["A + B", "A + B", "A - B", "A * B", "A << B", "-A", "mad(A, B, A)"];
        let exact = [
            "A & B",
            "A | B",
            "A ^ B",
            "A >> B",
            "(A >> N) >> N",
            "~A",
            "min(A, B)",
            "max(A, B)",
            "A / ((B & (T)7) + (T)1)",
            "A % ((B & (T)7) + (T)1)",
        ];
        let of_words = ["countbits(A)", "reversebits(A)", "firstbithigh(A)", "firstbitlow(A)"];
        let packing = [
            "(A >> N) >> N",
            "(A << N) << N",
            "((A & N) | (B << N)) >> N",
            "((A >> N) ^ (B * N)) & N",
            "(A % (N + (T)1) + N) < N",
            "((A & N) << S) >> S",
            "((A >> S & N) << S) | (A & N)",
            "(A + (B << S)) & N",
            "(A * S + B) ^ ((A + N) * S + B)",
            "~(A + N) + N",
        ];
        let (form, operand) = match self.rng.u32(..14) {
            12.. => (self.choose(&packing), ty.with_element(ty.element().unsigned())),
            0 if !ty.is_matrix() => (self.choose(&of_words), ty.with_element(Scalar::U32)),
            0..6 => (self.choose(&wrapping), ty.with_element(ty.element().unsigned())),
            _ => (self.choose(&exact), ty),
        };
        let operands = [(); 2].map(|()| self.numeric(operand, depth));
        // Each `S` is the same number, and each `N` is one of its own.
        let form = form.replace('S', &format!("(T){}", self.rng.u32(..40)));
        let form: String =
            form.split_inclusive('N').map(|part| part.replace('N', &format!("(T){}", self.rng.u32(..40)))).collect();
        format!("(({ty:?})({}))", fill(&form, operand, &operands))
    }

    fn leaf(&mut self, ty: Type, depth: u32) -> String {
        let fits = |found: &Ty| match *found {
            Ty::Numeric(found) => found == ty || (found.is_scalar() && !found.element().is_float()),
            _ => matches!(found, Ty::Bits(..)),
        };
        let value = match self.rng.u32(..10) {
            0..6 if let Some((name, _)) = self.find(depth, |_| true, fits) => name,
            _ if !ty.is_scalar() => {
                let lanes: Vec<String> = (0..ty.lanes()).map(|_| self.leaf(Type::scalar(ty.element()), 0)).collect();
                return format!("{ty:?}({})", lanes.join(", "));
            }
            0..3 => format!("In[{}]", self.rng.u32(32..64)),
            3 => format!("source({}).at({})", self.rng.u32(..32), self.index(32, depth)),
            4 => format!("Out[{}]", self.index(OUTPUT_WORDS as u32, depth)),
            5 => format!("{}u", self.rng.u32(..)),
            _ => format!("{}", self.choose(&[0, 0, 1, 1, 2, 3, 4, 8, 15, 16, 31, 32, 255, -1, -2])),
        };
        format!("(({ty:?}){value})")
    }
}

/// Puts two operands in for `A` and `B`, and their type for `T`.
fn fill(form: &str, ty: Type, operands: &[String; 2]) -> String {
    let spell = |letter| match letter {
        'A' => operands[0].clone(),
        'B' => operands[1].clone(),
        'T' => format!("{ty:?}"),
        other => other.to_string(),
    };
    form.chars().map(spell).collect()
}
