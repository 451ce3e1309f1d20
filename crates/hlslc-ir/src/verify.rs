//! Checks the rules of the IR. Debug builds run this after every pass.

use hlslc_lang::{Operation, Type};

use crate::{Body, Module, Op, RegionId, Value};

/// Says which rule a body breaks first.
pub fn verify(module: &Module, body: &Body) -> Result<(), String> {
    let mut verifier = Verifier {
        module,
        body,
        visible: vec![false; body.len()],
        defined: Vec::new(),
        open: Vec::new(),
        is_terminated: false,
        phi_operands: None,
    };
    for (value, inst) in body.iter() {
        verifier
            .check(value)
            .map_err(|rule| format!("{value:?} = {:?} {:?}: {rule}", inst.op, body.operands(value)))?;
    }
    if verifier.open.is_empty() && verifier.is_terminated { Ok(()) } else { Err("the body does not end".into()) }
}

struct OpenRegion {
    id: RegionId,
    /// How many values were defined when the current arm began.
    defined: usize,
    exits: usize,
    continues: usize,
}

struct Verifier<'a> {
    module: &'a Module,
    body: &'a Body,
    visible: Vec<bool>,
    defined: Vec<Value>,
    open: Vec<OpenRegion>,
    is_terminated: bool,
    /// How many operands a phi has here, if one is allowed.
    phi_operands: Option<usize>,
}

type Verdict = Result<(), &'static str>;

fn require(condition: bool, rule: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(rule) }
}

impl Verifier<'_> {
    fn check(&mut self, value: Value) -> Verdict {
        let op = self.body[value].op;
        let operands = self.body.operands(value);
        if op == Op::Phi {
            require(self.phi_operands == Some(operands.len()), "a phi needs one operand for each jump")?;
        } else {
            self.phi_operands = None;
            require(operands.iter().all(|&operand| self.is_visible(operand)), "an operand is not visible")?;
        }
        self.check_types(value)?;
        self.check_structure(value)?;
        self.visible[value.index()] = true;
        self.defined.push(value);
        if let (Op::Phi, Some(region)) = (op, self.open.last_mut())
            && self.body.phis(self.body.regions[region.id].open).last() == Some(value)
            && matches!(self.body[self.body.regions[region.id].open].op, Op::Loop(_))
        {
            // The phis at the top of a loop are visible in its continuing part too.
            region.defined = self.defined.len();
        }
        Ok(())
    }

    fn is_visible(&self, value: Value) -> bool {
        !value.is_instruction() || self.visible[value.index()]
    }

    fn check_structure(&mut self, value: Value) -> Verdict {
        let op = self.body[value].op;
        let ends_arm = matches!(op, Op::Else(_) | Op::Case { .. } | Op::Continuing(_) | Op::End(_));
        require(self.is_terminated == ends_arm, "each arm needs a terminator, at its end")?;
        self.is_terminated = op.is_terminator() || matches!(op, Op::Switch(_));
        let Some(id) = op.region() else { return Ok(()) };
        let region = self.body.regions[id];
        if op.opens_region() {
            self.open.push(OpenRegion { id, defined: self.defined.len(), exits: 0, continues: 0 });
            self.phi_operands = matches!(op, Op::Loop(_)).then_some(2);
            return if matches!(op, Op::Loop(_)) { self.check_edge(value, 0) } else { Ok(()) };
        }
        let depth = self.open.iter().rposition(|open| open.id == id).ok_or("the region is not open")?;
        let open = &mut self.open[depth];
        let (marker, edge) = match op {
            Op::Exit(_) => (region.end, &mut open.exits),
            Op::Continue(_) => (region.middle, &mut open.continues),
            Op::Repeat(_) => return self.check_edge(region.open, 1),
            _ => return self.end_arm(op, depth),
        };
        *edge += 1;
        require(*edge == self.body[value].edge() + 1, "edges are numbered in program order")?;
        self.check_edge(marker, self.body[value].edge())
    }

    fn end_arm(&mut self, marker: Op, depth: usize) -> Verdict {
        require(depth + 1 == self.open.len(), "regions must nest")?;
        let open = &self.open[depth];
        for value in self.defined.drain(open.defined..) {
            self.visible[value.index()] = false;
        }
        match marker {
            Op::Continuing(_) => self.phi_operands = Some(open.continues),
            Op::End(_) => self.phi_operands = self.open.pop().map(|open| open.exits),
            _ => {}
        }
        Ok(())
    }

    fn check_edge(&self, marker: Value, edge: usize) -> Verdict {
        let is_supplied = |phi| self.body.operands(phi).get(edge).is_some_and(|&operand| self.is_visible(operand));
        require(self.body.phis(marker).all(is_supplied), "a phi's operand is not visible at its jump")
    }

    fn check_types(&self, value: Value) -> Verdict {
        use Operation::*;
        let (types, inst, operands) = (&self.module.types, &self.body[value], self.body.operands(value));
        let ty = |index: usize| self.module.ty(self.body, operands[index]);
        let all_are = |from: usize, wanted: Type| (from..operands.len()).all(|index| ty(index) == wanted);
        let is_place = |index: usize| self.body.op(operands[index]).is_place();
        let member = || types.member(ty(0), self.module.constants.as_u32(operands[1]).unwrap_or(0));
        let is_right = match inst.op {
            Op::Phi | Op::Precise => all_are(0, inst.ty),
            Op::Load => is_place(0) && ty(0) == inst.ty,
            Op::Store => is_place(0) && !is_place(1) && ty(0) == ty(1),
            Op::Access => is_place(0) && member() == inst.ty,
            Op::Extract => !is_place(0) && member() == inst.ty,
            Op::Compose => {
                operands.len() == types.member_count(inst.ty) as usize
                    && (0..operands.len()).all(|index| ty(index) == types.member(inst.ty, index as u32))
            }
            Op::If(_) => ty(0) == Type::BOOL,
            Op::Do(Add | Subtract | Multiply | Divide | Remainder | And | Or | Xor | ShiftLeft | ShiftRight)
            | Op::Do(Negate | Not | Min | Max | Mad | Lerp | Clamp) => all_are(0, inst.ty),
            Op::Do(Select) => all_are(1, inst.ty),
            Op::Do(Convert | Bitcast) => ty(0).shape() == inst.ty.shape(),
            Op::Do(operation) if operation.is_comparison() => ty(0) == ty(1) && ty(0).shape() == inst.ty.shape(),
            _ => true,
        };
        require(is_right, "the types do not fit")
    }
}
