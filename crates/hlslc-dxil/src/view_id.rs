//! Which outputs of a stage depend on the view id, and on which inputs. The runtime links multi-view pipelines by this.

use hlslc_interface::signature::{SignatureKind, Signatures};
use hlslc_ir::{Body, Module, Op, Value};
use hlslc_lang::{Operation, Stage};
use rustc_hash::FxHashMap;

use crate::lower::opcode_of;
use crate::opcode::Opcode;
use crate::stage::Properties;
use crate::usage::ElementAccess;

/// A bit for each component of a signature, four to a row.
type Components = u128;

/// How the components of one signature, or one stream, depend on those of another.
pub struct Table {
    pub outputs: u32,
    /// The outputs that depend on the view id, if the shader reads it and the table has that mask.
    pub on_view_id: Option<Components>,
    /// For each input, the outputs that depend on it.
    pub on_input: Vec<Components>,
}

pub struct Dependencies {
    pub inputs: u32,
    /// From the inputs to each output stream.
    pub streams: Vec<Table>,
    /// From the inputs to the patch constants or primitives; in a domain shader, from patch constants to outputs.
    pub patch: Option<Table>,
    pub patch_components: u32,
}

impl Table {
    pub fn write_mask(&self, mask: Components, words: &mut Vec<u32>) {
        words.extend((0..self.outputs.div_ceil(32)).map(|word| (mask >> (32 * word)) as u32));
    }

    fn write(&self, count: u32, words: &mut Vec<u32>) {
        words.push(count);
        self.on_view_id.iter().chain(&self.on_input).for_each(|mask| self.write_mask(*mask, words));
    }
}

impl Dependencies {
    pub fn of(module: &Module, shader: Properties, uses_view_id: bool) -> Dependencies {
        let (stage, signatures) = (shader.entry.stage, &shader.interface.signatures);
        let count = |kind, stream| signatures.component_count(kind, stream);
        let (inputs, patch_components) = (count(SignatureKind::Input, 0), count(SignatureKind::Patch, 0));
        let trace = |source, is_needed: bool| {
            let mut tracer =
                Tracer { module, signatures, source, reached: vec![0; SINKS * 128], memory: FxHashMap::default() };
            for function in shader.entry.functions().filter(|_| is_needed) {
                tracer.trace(&module.functions[function.function].body);
            }
            tracer.reached
        };
        let from_view = trace(None, uses_view_id);
        let from_inputs = trace(Some(SignatureKind::Input), inputs > 0);
        let table = |reached: &[Components], sink: usize, inputs: u32, outputs: u32, has_view_mask: bool| {
            let outputs_with = |reached: &[Components], bit: u32| {
                (0..outputs).fold(0, |mask, output| mask | (reached[sink * 128 + output as usize] >> bit & 1) << output)
            };
            let on_view_id = (has_view_mask && uses_view_id).then(|| outputs_with(&from_view, 0));
            Table { outputs, on_view_id, on_input: (0..inputs).map(|input| outputs_with(reached, input)).collect() }
        };
        let stream = |stream| table(&from_inputs, stream as usize, inputs, count(SignatureKind::Output, stream), true);
        let patch = match stage {
            Stage::Hull | Stage::Mesh => Some(table(&from_inputs, PATCH_SINK, inputs, patch_components, true)),
            Stage::Domain => Some(table(
                &trace(Some(SignatureKind::Patch), true),
                0,
                patch_components,
                count(SignatureKind::Output, 0),
                false,
            )),
            _ => None,
        };
        let streams = (0..if stage == Stage::Geometry { 4 } else { 1 }).map(stream).collect();
        Dependencies { inputs, streams, patch, patch_components }
    }

    /// The array of `dx.viewIdState`.
    pub fn words(&self) -> Vec<u32> {
        let mut words = vec![self.inputs];
        self.streams.iter().for_each(|table| table.write(table.outputs, &mut words));
        self.patch.iter().for_each(|table| table.write(self.patch_components, &mut words));
        words
    }
}

/// The four output streams, and then the patch signature.
const SINKS: usize = 5;
const PATCH_SINK: usize = 4;

/// Follows one signature's components, or the view id as bit 0, through data and control flow.
struct Tracer<'a> {
    module: &'a Module,
    signatures: &'a Signatures,
    source: Option<SignatureKind>,
    /// The sources that reach each component of each sink.
    reached: Vec<Components>,
    /// The sources that reach each variable or global, anywhere in it.
    memory: FxHashMap<(Op, Value), Components>,
}

/// A region that the trace is in.
struct Enclosing {
    open: Value,
    /// What decided whether the region runs.
    control: Components,
    /// The outermost region that a jump from this one goes to.
    outermost_target: Value,
}

impl Tracer<'_> {
    fn trace(&mut self, body: &Body) {
        let mut sources: Vec<Components> = vec![0; body.len()];
        // Only loops carry values backwards.
        let has_loops = body.regions.values().any(|region| matches!(body.op(region.open), Op::Loop(_)));
        while self.pass(body, &mut sources) && has_loops {}
    }

    /// Gives whether anything new reached a phi or memory.
    fn pass(&mut self, body: &Body, sources: &mut [Components]) -> bool {
        let (mut control, mut at_merge, mut changed): (Components, Components, _) = (0, 0, false);
        let mut enclosing: Vec<Enclosing> = Vec::new();
        for (value, inst) in body.iter() {
            let operands = body.operands_of(inst);
            let mut own = operands
                .iter()
                .filter(|operand| operand.is_instruction())
                .fold(0, |all, operand| all | sources[operand.index()]);
            match inst.op {
                op if op.opens_region() => {
                    enclosing.push(Enclosing { open: value, control, outermost_target: value });
                    control |= own | sources[value.index()];
                    at_merge = control;
                }
                Op::Exit(region) | Op::Continue(region) | Op::Repeat(region) => {
                    let open = body.regions[region].open;
                    if let Some(innermost) = enclosing.last_mut() {
                        innermost.outermost_target = innermost.outermost_target.min(open);
                    }
                    if matches!(inst.op, Op::Repeat(_)) {
                        changed |= control & !sources[open.index()] != 0;
                        sources[open.index()] |= control;
                    }
                }
                Op::Continuing(_) => at_merge = control,
                Op::End(_) => {
                    at_merge = control;
                    let Some(left) = enclosing.pop() else { continue };
                    match enclosing.last_mut().filter(|_| left.outermost_target < left.open) {
                        Some(outer) => outer.outermost_target = outer.outermost_target.min(left.outermost_target),
                        None => control = left.control,
                    }
                }
                Op::Phi => {
                    own |= at_merge;
                    changed |= own & !sources[value.index()] != 0;
                }
                Op::Load | Op::Store | Op::Do(Operation::Atomic(_)) => {
                    let root = body.root(operands[0]);
                    let key = (body.op(root), if body.op(root) == Op::Variable { root } else { Value::NONE });
                    let held = self.memory.entry(key).or_default();
                    if inst.op != Op::Load {
                        changed |= (own | control) & !*held != 0;
                        *held |= own | control;
                    }
                    own |= *held;
                }
                op => own |= opcode_of(op).map_or(0, |opcode| self.access(opcode, operands, own | control)),
            }
            sources[value.index()] |= own;
        }
        changed
    }

    /// Notes what reaches a store to a signature, or gives the sources of a load from one.
    fn access(&mut self, opcode: Opcode, operands: &[Value], reaching: Components) -> Components {
        let Some(access) = ElementAccess::of(self.module, opcode, operands) else {
            return (opcode == Opcode::ViewID && self.source.is_none()).into();
        };
        let element = &self.signatures[access.kind][access.id];
        let Some((first_row, first_column)) = element.start else { return 0 };
        let rows = access.row.map_or(0..element.rows(), |row| row..row + 1);
        let components =
            rows.map(|row| ((u32::from(first_row) + row) * 4 + u32::from(first_column) + access.column) as usize);
        let sink = 128 * if access.kind == SignatureKind::Patch { PATCH_SINK } else { element.stream.into() };
        components.fold(0, |all, component| match access.kind {
            _ if access.is_store => {
                self.reached[sink + component] |= reaching;
                0
            }
            SignatureKind::Output => all | self.reached[component],
            kind => all | Components::from(Some(kind) == self.source) << component,
        })
    }
}
