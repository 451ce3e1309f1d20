//! The text form of the IR, for people and for tests.

use std::fmt::Write;

use hlslc_lang::Type;

use crate::{Body, ConstantKind, Module, Op, Value};

/// Lists a body. Values are numbered afresh, so that removed instructions leave no trace.
pub fn print(module: &Module, body: &Body) -> String {
    let mut numbers = vec![0; body.len()];
    for (number, (value, _)) in body.iter().filter(|(_, inst)| inst.ty != Type::VOID).enumerate() {
        numbers[value.index()] = number;
    }
    let mut text = String::new();
    let mut depth = 0;
    for (value, inst) in body.iter() {
        depth -= usize::from(matches!(inst.op, Op::End(_)));
        let outdent = matches!(inst.op, Op::Else(_) | Op::Case { .. } | Op::Continuing(_));
        text += &"  ".repeat(depth - usize::from(outdent));
        if inst.ty != Type::VOID {
            _ = write!(text, "%{}: {:?} = ", numbers[value.index()], inst.ty);
        }
        text += if inst.precise { "precise " } else { "" };
        _ = match inst.op {
            Op::Do(operation) => write!(text, "{operation:?}"),
            op => write!(text, "{op:?}"),
        };
        for &operand in body.operands(value) {
            _ = write!(text, " {}", spell(module, &numbers, operand));
        }
        text.push('\n');
        depth += usize::from(inst.op.opens_region());
    }
    text
}

fn spell(module: &Module, numbers: &[usize], value: Value) -> String {
    if !value.is_constant() {
        return numbers.get(value.index()).map_or("_".into(), |number| format!("%{number}"));
    }
    match module.constants.kind(value) {
        ConstantKind::Scalar(constant) if constant.scalar.is_float() => format!("{:?}", constant.to_float()),
        ConstantKind::Scalar(constant) => constant.to_int().to_string(),
        ConstantKind::Composite(members) => {
            format!(
                "{{{}}}",
                members.iter().map(|&member| spell(module, numbers, member)).collect::<Vec<_>>().join(" ")
            )
        }
        ConstantKind::Undefined => "undefined".into(),
        ConstantKind::String(_) => "string".into(),
    }
}
