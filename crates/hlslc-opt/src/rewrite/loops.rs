//! Loops: kept, or unrolled by copying their bodies until nothing continues.

use hlslc_ir::{Body, Inst, Op, RegionId, Slot, Value};
use hlslc_lang::{Effect, Hint, Operation};

use super::{JumpKind, Loops, Rewriter, Source};
use crate::messages;
use crate::trip_count::{self, Counter, ExitTest};

/// The most iterations of an `[unroll]` loop whose counter can be followed.
const MAX_COUNTED: u32 = 1 << 16;
/// The most iterations of any other `[unroll]` loop.
const MAX_UNCOUNTED: u32 = 1024;
/// The most work that is copied to move a loop's test.
const MAX_HEADER: u32 = 5;
/// A loop without an attribute is unrolled if it has at most so many iterations, and lanes of work in all.
const SMALL_COUNT: u32 = 4;
const SMALL_WORK: u32 = 80;

/// Roughly how many scalar instructions one becomes, if that can be told.
fn weight(inst: &Inst) -> Option<u32> {
    let lanes = if inst.ty.is_numeric() { inst.ty.lanes() } else { 2 };
    match inst.op {
        Op::Call(_) | Op::Loop(_) => None,
        Op::Do(Operation::Pow | Operation::Lerp | Operation::Normalize | Operation::MatrixMultiply) => Some(3 * lanes),
        Op::Do(operation) if operation.reads_texture() => Some(2 * lanes),
        Op::Do(_) | Op::Load | Op::Store => Some(lanes),
        _ => Some(0),
    }
}

impl Rewriter<'_, '_> {
    pub(super) fn repetition(&mut self, source: &Source<'_>, region: RegionId) {
        let markers = source.body.regions[region];
        let header = self.phi_slots(source, markers.open);
        self.region(source, region).header = header;
        self.write_phis(source, markers.open, header, 0);
        let header_end = self.b.next_slot();
        self.region(source, region).continuation.phis = self.phi_slots(source, markers.middle);

        let mut hint = markers.hint;
        if markers.continues == 0 || self.is_worth_unrolling(source, region) {
            self.unroll(source, region, u32::MAX, None);
            self.progress.has_more = true;
            return;
        }
        if let (Hint::Unroll(most), Loops::Insist) = (hint, self.rewriting.loops) {
            self.progress.has_more = true;
            if self.insist(source, region, most) {
                return;
            }
            hint = Hint::None;
        }

        let mut changing: Vec<_> = header.up_to(header_end).collect();
        self.changing_slots(source, region, &mut changing);
        if let Some(test) = self.movable_test(source.body, region) {
            return self.rotate(source, region, test, &changing);
        }
        self.adopt_origin(source, &source.body[markers.open]);
        let copy = self.b.begin_loop(hint, &changing);
        let jumps = self.region(source, region);
        (jumps.exit.kind, jumps.continuation.kind) = (JumpKind::Exit(copy), JumpKind::Continue(copy));
        self.iteration(source, region, |this| this.b.begin_continuing());
        self.b.end();
        // Inlining or promotion can bring its counter to light.
        self.progress.has_more |= self.rewriting.callees.is_some() || self.b.body.regions[copy].continues == 0;
    }

    /// The test at the top of a loop, if all that comes before it is cheap and can run twice.
    fn movable_test(&self, body: &Body, region: RegionId) -> Option<ExitTest> {
        if self.rewriting.loops != Loops::Rotate {
            return None;
        }
        let test = trip_count::exit_tests(body, region).next().filter(|test| test.is_first)?;
        let Op::If(branch) = body[test.branch].op else { return None };
        let only_leaves =
            body.between(test.branch, body.regions[branch].end).all(|(_, inst)| inst.op.region().is_some());
        let cost = body.between(body.regions[region].open, test.branch).try_fold(0, |cost, (value, inst)| {
            let is_repeatable = match inst.op {
                Op::Load => self.b.module.space(body, body.operand(value, 0)).is_read_only(),
                op => op.region().is_none() && matches!(op.effect(), Effect::Pure | Effect::Fetch),
            };
            Some(cost + weight(inst)?).filter(|&cost| is_repeatable && cost <= MAX_HEADER)
        });
        cost.filter(|_| only_leaves).map(|_| test)
    }

    /// Runs the test once before the loop, and then at the end of each iteration.
    fn rotate(&mut self, source: &Source<'_>, region: RegionId, test: ExitTest, changing: &[Slot]) {
        let markers = source.body.regions[region];
        let run_test = |this: &mut Self, exit: RegionId| {
            let jumps = this.region(source, region);
            jumps.exit.kind = JumpKind::Exit(exit);
            let header = jumps.header;
            if this.b.is_reachable() {
                this.read_phis(source, markers.open, header);
                this.stretch(source, markers.open.index() + 1..test.branch.index() + 1);
            }
        };
        let skip = self.b.begin_scope();
        run_test(self, skip);
        if self.b.is_reachable() {
            self.adopt_origin(source, &source.body[markers.open]);
            let copy = self.b.begin_loop(markers.hint, changing);
            self.region(source, region).exit.kind = JumpKind::Exit(copy);
            self.forced_test = Some((source.values + test.branch.index(), !test.leaves_if));
            self.flat_iteration(source, region);
            run_test(self, copy);
            self.b.begin_continuing();
            self.b.end();
        }
        self.b.end();
    }

    /// An iteration in which `continue` leaves a scope.
    fn flat_iteration(&mut self, source: &Source<'_>, region: RegionId) {
        self.region(source, region).continuation.kind = JumpKind::Exit(self.b.begin_scope());
        self.iteration(source, region, |this| this.b.end());
    }

    fn iteration(&mut self, source: &Source<'_>, region: RegionId, end_body: impl FnOnce(&mut Self)) {
        let (markers, jumps) = (source.body.regions[region], *self.region(source, region));
        self.read_phis(source, markers.open, jumps.header);
        self.arm(source, markers.open.index() + 1);
        end_body(self);
        if self.b.is_reachable() {
            self.read_phis(source, markers.middle, jumps.continuation.phis);
            self.arm(source, markers.middle.index() + 1);
        }
    }

    fn is_worth_unrolling(&mut self, source: &Source<'_>, region: RegionId) -> bool {
        let markers = source.body.regions[region];
        let limit = match markers.hint {
            _ if !self.rewriting.loops.simplifies() => return false,
            Hint::Unroll(Some(most @ 1..)) if !self.options.is_vulkan => most.min(MAX_COUNTED),
            Hint::Unroll(_) => MAX_COUNTED,
            Hint::Loop => return false,
            _ if !self.options.optimize => return false,
            // Vulkan's drivers get whole loops from DXC, and are tuned for them.
            _ if self.options.is_vulkan => 1,
            _ => SMALL_COUNT,
        };
        let counter = Counter::new(self.b.module, source.body, region, |value| self.copy_of(source, value));
        let Some(count) = counter.count(limit) else { return false };
        let work = || {
            let mut insts = source.body.between(markers.open, markers.end);
            insts.try_fold(0, |work, (_, inst)| Some(work + weight(inst)?).filter(|work| work * count <= SMALL_WORK))
        };
        matches!(markers.hint, Hint::Unroll(_)) || count <= 1 || work().is_some()
    }

    /// Unrolls a loop whose iterations could not be counted, or else leaves no trace.
    fn insist(&mut self, source: &Source<'_>, region: RegionId, most: Option<u32>) -> bool {
        let cut = most
            .filter(|&most| most > 0 && !self.options.is_vulkan)
            .zip(trip_count::exit_tests(source.body, region).next());
        let checkpoint = self.b.checkpoint();
        let (limit, last_test) = match cut {
            Some((most, test)) => (most + u32::from(test.is_first), Some((test.branch, test.leaves_if))),
            None => (MAX_UNCOUNTED + 1, None),
        };
        if self.unroll(source, region, limit, last_test) {
            self.b.commit(checkpoint);
            return true;
        }
        self.b.roll_back(checkpoint);
        if !self.options.is_vulkan && most != Some(trip_count::NEEDED) {
            self.adopt_origin(source, &source.body[source.body.regions[region].open]);
            self.b.error(messages::cannot_unroll(MAX_UNCOUNTED));
        }
        false
    }

    /// Says whether the loop ended within `limit` copies. In the last, `last_test` is taken to have the given value.
    fn unroll(&mut self, source: &Source<'_>, region: RegionId, limit: u32, last_test: Option<(Value, bool)>) -> bool {
        self.region(source, region).exit.kind = JumpKind::Exit(self.b.begin_scope());
        for copy in 1..=limit {
            let outer_test = self.forced_test;
            if let Some((branch, truth)) = last_test.filter(|_| copy == limit) {
                self.forced_test = Some((source.values + branch.index(), truth));
            }
            self.flat_iteration(source, region);
            self.forced_test = outer_test;
            if !self.b.is_reachable() {
                self.b.end();
                return true;
            }
        }
        false
    }
}
