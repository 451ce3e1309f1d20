//! The flags of `Barrier`, which must suit every stage that reaches the call.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{ExprId, FunctionId};
use hlslc_lang::{NodeLaunch, Stage, Type};
use hlslc_source::Location;
use hlslc_syntax::Result;

const GROUP_SHARED_MEMORY: i64 = 2;
const NODE_MEMORY: i64 = 4 | 8;
const ALL_MEMORY: i64 = 15;
const GROUP_SEMANTICS: i64 = 1 | 2;
const ALL_SEMANTICS: i64 = 7;

/// A call of `Barrier` that not every stage may make.
pub(crate) struct BarrierUse {
    function: FunctionId,
    location: Location,
    needs_group: bool,
    needs_node: bool,
}

impl Checker<'_> {
    pub fn note_barrier(&mut self, memory: ExprId, semantics: ExprId, location: Location) -> Result<()> {
        let flags =
            |value| self.constant(value).filter(|_| self.type_of(value) == Type::U32).map_or(0, |it| it.to_int());
        let (memory, semantics) = (flags(memory), flags(semantics));
        if memory & !ALL_MEMORY != 0 || semantics & !ALL_SEMANTICS != 0 {
            return self.fail(location, Message::Barrier("has a flag that does not exist"));
        }
        // `ALL_MEMORY` means whatever memory the stage has.
        let memory = if memory == ALL_MEMORY { 0 } else { memory };
        let needs_group = memory & GROUP_SHARED_MEMORY != 0 || semantics & GROUP_SEMANTICS != 0;
        let needs_node = memory & NODE_MEMORY != 0;
        self.barriers.extend(self.context.function.map(|function| BarrierUse {
            function,
            location,
            needs_group,
            needs_node,
        }));
        Ok(())
    }

    pub(super) fn check_barriers(&mut self) {
        let barriers = std::mem::take(&mut self.barriers);
        for index in (0..self.program.entries.len()).filter(|_| !barriers.is_empty()) {
            let entry = &self.program.entries[index];
            let (stage, reached) = (entry.stage, self.reached_from(entry.function));
            let has_group = matches!(stage, Stage::Compute | Stage::Mesh | Stage::Amplification | Stage::Node)
                && entry.attributes.node.launch != Some(NodeLaunch::Thread);
            for barrier in barriers.iter().filter(|barrier| reached.contains(&barrier.function)) {
                if barrier.needs_node && stage != Stage::Node {
                    self.report(barrier.location, Message::Barrier("names a node's memory outside a node shader"));
                } else if barrier.needs_group && !has_group {
                    self.report(barrier.location, Message::Barrier("names a thread group in a stage that has none"));
                }
            }
        }
    }
}
