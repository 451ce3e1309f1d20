//! A switch: one instruction for the arms that meet again, after a branch for each of the others.

use hlslc_ir::{Op, RegionId, Value};
use hlslc_lang::Hint;

use super::Edges;
use crate::emit::Emitter;
use crate::llvm::{BinaryOperator, InstructionKind, Predicate};

impl Emitter<'_, '_> {
    /// For each case, whether it needs a branch of its own. vkd3d-proton's translator often fails on a switch whose
    /// arms do not all meet in one place: at its end or, if they return, at that of the scope around it.
    fn cases_to_compare(&self, switch: RegionId) -> Vec<bool> {
        let body = self.body;
        let hlslc_ir::Region { hint, open, end, exits, .. } = body.regions[switch];
        let around = self.flow.frames.iter().nth_back(1).map(|frame| body.regions[frame.region].open);
        let home = around.filter(|&around| exits < 2 && matches!(body.op(around), Op::Scope(_))).unwrap_or(open);
        let arms = body.cases(switch).zip(body.cases(switch).skip(1).chain([end]));
        arms.map(|(case, next)| hint != Hint::ForceCase && self.jumps_out(case, next, home)).collect()
    }

    pub(super) fn begin_switch(&mut self, region: RegionId, selector: Value) {
        let (body, selector) = (self.body, self.value(selector));
        let hlslc_ir::Region { hint, open, .. } = body.regions[region];
        let is_default = |case| matches!(body.op(case), Op::Case { is_default: true, .. });
        let default = body.cases(region).position(is_default).expect("a switch has a default");
        let compared = self.cases_to_compare(region);
        let mut arms = vec![Edges::new(); compared.len()];
        let mut labels = vec![self.code.new_block()];
        let (mut operands, mut owners) = (vec![selector, labels[0].operand()], vec![default]);
        for (arm, case) in body.cases(region).enumerate().filter(|&(arm, _)| arm != default) {
            let mut is_chosen = None;
            for constant in body.operands(case) {
                let constant = self.value(*constant);
                if compared[arm] || compared[default] {
                    let is_equal = self.compare(Predicate::Eq, selector, constant);
                    is_chosen = Some(is_chosen.map_or(is_equal, |any| self.binary(BinaryOperator::Or, any, is_equal)));
                } else {
                    labels.push(self.code.new_block());
                    operands.extend([constant, labels[labels.len() - 1].operand()]);
                    owners.push(arm);
                }
            }
            if let Some(is_chosen) = is_chosen {
                let [chosen, other] = self.branch(is_chosen, hint);
                arms[arm].push(chosen);
                self.flow.arriving.push(other);
            }
        }
        if labels.len() == 1 {
            arms[default] = self.edges_to(open, 0);
        } else {
            let edges = self.fork(InstructionKind::Switch, &operands, &labels, hint);
            owners.into_iter().zip(edges).for_each(|(arm, edge)| arms[arm].push(edge));
        }
        arms.reverse();
        self.flow.regions[region].arms = arms;
    }
}
