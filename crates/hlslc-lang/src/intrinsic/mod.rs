//! The intrinsic functions and built-in methods: one row each, in static tables without pointers.

mod functions;
mod methods;
mod pattern;

pub use methods::Receivers;
pub use pattern::{Class, Element, Extent, Parameter, Passing};

use crate::{Operation, ShaderModel, Stage, Stages};

const MAX_NAME: usize = 46;
const MAX_PARAMETERS: usize = 9;

/// One signature of an intrinsic or method. Rows of the same name are adjacent, and the first that fits is taken.
#[derive(Clone, Copy, Debug)]
pub struct Intrinsic {
    name: [u8; MAX_NAME],
    name_length: u8,
    parameters: [Parameter; MAX_PARAMETERS],
    parameter_count: u8,
    pub result: Parameter,
    /// What [`Element::Generic`] may stand for.
    pub class: Class,
    pub operation: Operation,
    pub stages: Stages,
    pub least_model: ShaderModel,
    /// The types that have this method; empty for a function.
    pub receivers: Receivers,
    /// Whether it is in the namespace `vk`.
    pub is_vulkan: bool,
    /// Whether any further arguments may follow.
    pub is_variadic: bool,
}

const fn row(name: &str, operation: Operation, result: Parameter, parameters: &[Parameter]) -> Intrinsic {
    let mut row = Intrinsic {
        name: [0; MAX_NAME],
        name_length: name.len() as u8,
        parameters: [pattern::VOID; MAX_PARAMETERS],
        parameter_count: parameters.len() as u8,
        result,
        class: Class::Any,
        operation,
        stages: Stages::ALL,
        least_model: ShaderModel(0),
        receivers: Receivers::empty(),
        is_vulkan: false,
        is_variadic: false,
    };
    row.name.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
    row.parameters.split_at_mut(parameters.len()).0.copy_from_slice(parameters);
    row
}

impl Intrinsic {
    const fn of(self, class: Class) -> Intrinsic {
        Intrinsic { class, ..self }
    }

    const fn since(self, minor: u8) -> Intrinsic {
        Intrinsic { least_model: ShaderModel(minor), ..self }
    }

    const fn only(self, stages: &[Stage]) -> Intrinsic {
        Intrinsic { stages: Stages::of(stages), ..self }
    }

    const fn on(self, receivers: Receivers) -> Intrinsic {
        Intrinsic { receivers, ..self }
    }

    const fn vulkan(self) -> Intrinsic {
        Intrinsic { is_vulkan: true, ..self }
    }

    const fn variadic(self) -> Intrinsic {
        Intrinsic { is_variadic: true, ..self }
    }

    pub fn name(&self) -> &str {
        str::from_utf8(self.name_bytes()).unwrap_or_default()
    }

    fn name_bytes(&self) -> &[u8] {
        &self.name[..self.name_length.into()]
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters[..self.parameter_count.into()]
    }
}

fn named(table: &'static [Intrinsic], name: &str) -> &'static [Intrinsic] {
    let matches = |row: &Intrinsic| row.name_bytes() == name.as_bytes();
    let rest = &table[table.iter().position(matches).unwrap_or(table.len())..];
    &rest[..rest.iter().take_while(|row| matches(row)).count()]
}

/// The signatures of the function `name`; none if there is no such intrinsic.
pub fn functions(name: &str) -> &'static [Intrinsic] {
    named(functions::FUNCTIONS, name)
}

/// The signatures of the methods called `name`, of all types.
pub fn methods(name: &str) -> &'static [Intrinsic] {
    named(methods::METHODS, name)
}

pub fn all() -> impl Iterator<Item = &'static Intrinsic> {
    functions::FUNCTIONS.iter().chain(methods::METHODS)
}

/// The first row that gives `operation`. A shader may name an intrinsic that its stage or model lacks as long as the
/// use is optimised away, so a row's `stages` and `least_model` are judged on the IR.
pub fn of_operation(operation: Operation) -> Option<&'static Intrinsic> {
    all().find(|row| row.operation == operation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_of_one_name_are_adjacent() {
        for table in [functions::FUNCTIONS, methods::METHODS] {
            for row in table {
                let count = table.iter().filter(|other| other.name() == row.name()).count();
                assert_eq!(named(table, row.name()).len(), count, "{}", row.name());
            }
        }
    }

    #[test]
    fn an_operation_leads_to_its_row() {
        let row = of_operation(Operation::WaveMatch).unwrap();
        assert_eq!((row.name(), row.least_model), ("WaveMatch", ShaderModel(5)));
    }
}
