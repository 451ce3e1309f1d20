//! Calls that only some stages may make. They are noted as bodies are checked, and judged for each entry point.
//!
//! Most intrinsics are judged later, once dead code is gone. These are the ones that DXC judges in the source.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Entry, ExprId, FunctionId};
use hlslc_lang::intrinsic::Intrinsic;
use hlslc_lang::{NodeLaunch, Operation, Stage, Stages, Type};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Result, Segment};

const GROUP_SHARED_MEMORY: i64 = 2;
const NODE_MEMORY: i64 = 4 | 8;
const ALL_MEMORY: i64 = 15;
const GROUP_SEMANTICS: i64 = 1 | 2;
const ALL_SEMANTICS: i64 = 7;

/// What a call needs of the entry point that reaches it.
#[derive(Clone, Copy)]
enum Need {
    Group,
    Node,
    Stage(Stages),
    Direct3D,
}

pub(crate) struct Restriction {
    function: FunctionId,
    name: Name,
    location: Location,
    need: Need,
}

impl Need {
    /// What is wrong with the call in `entry`, if anything.
    fn problem(self, entry: &Entry) -> Option<&'static str> {
        let has_group = matches!(entry.stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node)
            && entry.attributes.node.launch != Some(NodeLaunch::Thread);
        match self {
            Need::Group => (!has_group).then_some("names a thread group in a stage that has none"),
            Need::Node => (entry.stage != Stage::Node).then_some("names a node's memory outside a node shader"),
            Need::Stage(stages) => (!stages.contains(entry.stage)).then_some("is not available in this stage"),
            Need::Direct3D => Some("has no equivalent in Vulkan"),
        }
    }
}

impl Checker<'_> {
    pub fn note_restrictions(&mut self, row: &Intrinsic, operands: &[ExprId], name: Segment) -> Result<()> {
        match row.operation {
            Operation::Barrier => return self.note_barrier(operands[0], operands[1], name),
            _ if !self.options.spirv || self.context.is_unreachable => {}
            Operation::Sample | Operation::SubpassLoad => self.restrict(name, Need::Stage(row.stages)),
            Operation::RenderTargetSampleCount | Operation::RenderTargetSamplePosition => {
                self.restrict(name, Need::Direct3D)
            }
            _ => {}
        }
        Ok(())
    }

    fn restrict(&mut self, name: Segment, need: Need) {
        let Segment { name, location, .. } = name;
        self.restrictions.extend(self.context.function.map(|function| Restriction { function, name, location, need }));
    }

    fn note_barrier(&mut self, memory: ExprId, semantics: ExprId, name: Segment) -> Result<()> {
        let flags =
            |value| self.constant(value).filter(|_| self.type_of(value) == Type::U32).map_or(0, |it| it.to_int());
        let (memory, semantics) = (flags(memory), flags(semantics));
        if memory & !ALL_MEMORY != 0 || semantics & !ALL_SEMANTICS != 0 {
            return self.fail(name.location, Message::Unavailable(name.name, "has a flag that does not exist"));
        }
        // `ALL_MEMORY` means whatever memory the stage has.
        let memory = if memory == ALL_MEMORY { 0 } else { memory };
        if memory & NODE_MEMORY != 0 {
            self.restrict(name, Need::Node);
        }
        if memory & GROUP_SHARED_MEMORY != 0 || semantics & GROUP_SEMANTICS != 0 {
            self.restrict(name, Need::Group);
        }
        Ok(())
    }

    pub(super) fn check_restrictions(&mut self) {
        let mut problems = Vec::new();
        for entry in &self.program.entries {
            let mut unmet = self.restrictions.iter().filter_map(|it| Some((it, it.need.problem(entry)?))).peekable();
            if unmet.peek().is_some() {
                let reached = self.reached_from(entry.function);
                let unmet = unmet.filter(|(it, _)| reached.contains(&it.function));
                problems.extend(unmet.map(|(it, problem)| (it.location, Message::Unavailable(it.name, problem))));
            }
        }
        for (location, message) in problems {
            self.report(location, message);
        }
    }
}
