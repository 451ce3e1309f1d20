//! Runs one thread of a generated program on the IR. Every value is a constant of the module.

use anyhow::{Context, Result, bail, ensure};
use hlslc_ir::{Body, Builder, Module, Op, ResourceId, Value, Workspace};
use hlslc_lang::{Constant, Profile, Qualifiers, ShaderModel, Shape, Stage, Type};
use hlslc_source::{Diagnostics, Names, Sources};

use crate::generator::OUTPUT_WORDS;

const PROFILE: Profile = Profile { stage: Stage::Compute, model: ShaderModel(6) };
const MAX_STEPS: usize = 10_000_000;

/// The output of a program before optimisation, and after.
pub fn run_both(source: &str, input: &[u32]) -> Result<[Vec<u32>; 2]> {
    let before = run(lower(source, true)?, input).context("before optimisation")?;
    let (mut module, mut diagnostics) = (lower(source, false)?, Diagnostics::new());
    let options = hlslc_opt::Options { model: PROFILE.model, optimize: true, is_vulkan: false };
    hlslc_opt::optimize(&mut module, &options, &mut diagnostics);
    refuse_errors(&diagnostics)?;
    Ok([before, run(module, input).context("after optimisation")?])
}

fn lower(source: &str, is_verbatim: bool) -> Result<Module> {
    let (mut names, mut sources, mut diagnostics) = (Names::new(), Sources::new(), Diagnostics::new());
    let tokens = hlslc_preprocess::tokenize(source, &mut names, &mut sources, &mut diagnostics);
    let options = hlslc_sema::Options { enable_16bit_types: true, ..hlslc_sema::Options::new(PROFILE) };
    let program = hlslc_sema::check(&tokens, &options, &mut names, &sources, &mut diagnostics);
    refuse_errors(&diagnostics)?;
    let options = hlslc_lower::Options { is_verbatim, ..Default::default() };
    let module = hlslc_lower::lower(program, &options, &mut names, &mut diagnostics);
    refuse_errors(&diagnostics).map(|()| module)
}

/// The error of a program that does not compile.
#[derive(Debug)]
pub struct Refused(pub String);

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the program is refused: {}", self.0)
    }
}

fn refuse_errors(diagnostics: &Diagnostics) -> Result<()> {
    match diagnostics.list().iter().find(|each| each.severity == hlslc_source::Severity::Error) {
        Some(error) => bail!(Refused(error.message.clone())),
        None => Ok(()),
    }
}

fn run(mut module: Module, input: &[u32]) -> Result<Vec<u32>> {
    let bodies: Vec<Body> = module.functions.values_mut().map(|function| std::mem::take(&mut function.body)).collect();
    let root = module.entries[0].main.function;
    let (mut diagnostics, mut workspace) = (Diagnostics::new(), Workspace::default());
    let mut b = Builder::new(&mut module, &mut diagnostics, &mut workspace, Body::default());
    let globals: Vec<_> = b.module.globals.values().map(|global| (global.ty, global.initializer)).collect();
    let cells =
        globals.into_iter().map(|(ty, initial)| if initial.is_none() { b.undefined(ty) } else { initial }).collect();
    let mut machine = Machine { b, bodies: &bodies, cells, input, output: vec![0; OUTPUT_WORDS], steps: 0 };
    machine.call(&bodies[root.as_u32() as usize], &[])?;
    Ok(machine.output)
}

#[derive(Clone)]
enum Datum {
    Value(Value),
    /// A cell, and the indices into it.
    Place(usize, Vec<u32>),
    Word {
        is_output: bool,
        index: usize,
    },
}

struct Machine<'a> {
    b: Builder<'a>,
    bodies: &'a [Body],
    /// The globals, then all variables that were ever declared.
    cells: Vec<Value>,
    input: &'a [u32],
    output: Vec<u32>,
    steps: usize,
}

fn datum(frame: &[Datum], value: Value) -> Datum {
    if value.is_instruction() { frame[value.index()].clone() } else { Datum::Value(value) }
}

impl Datum {
    fn value(&self) -> Value {
        if let Datum::Value(value) = self { *value } else { Value::NONE }
    }
}

impl Machine<'_> {
    fn call(&mut self, body: &Body, arguments: &[Datum]) -> Result<Value> {
        let mut frame = vec![Datum::Value(Value::NONE); body.len()];
        let mut at = 0;
        loop {
            self.steps += 1;
            ensure!(self.steps < MAX_STEPS, "the program does not end");
            let (value, inst) = (Value::at(at), &body[Value::at(at)]);
            let operands: Vec<Datum> = body.operands(value).iter().map(|&operand| datum(&frame, operand)).collect();
            let (marker, edge) = match inst.op {
                Op::Nop | Op::Phi | Op::Scope(_) => (value, None),
                Op::If(_) if self.number(&operands[0])? != 0 => (value, None),
                Op::If(region) => (body.regions[region].middle, None),
                Op::Switch(region) => {
                    self.number(&operands[0])?;
                    let chosen = body.cases(region).find(|&case| body.operands(case).contains(&operands[0].value()));
                    let default =
                        || body.cases(region).find(|&case| matches!(body[case].op, Op::Case { is_default: true, .. }));
                    (chosen.or_else(default).context("a switch has no default")?, None)
                }
                Op::Loop(_) => (value, Some(0)),
                Op::Repeat(region) => (body.regions[region].open, Some(1)),
                Op::Continue(region) => (body.regions[region].middle, Some(inst.edge())),
                Op::Exit(region) => (body.regions[region].end, Some(inst.edge())),
                Op::Return => return Ok(operands.first().map_or(Value::NONE, Datum::value)),
                Op::Parameter(index) | Op::Reference(index) => {
                    frame[at] = arguments[index as usize].clone();
                    (value, None)
                }
                op => {
                    frame[at] = self.execute(op, inst.ty, &operands)?;
                    (value, None)
                }
            };
            if let Some(edge) = edge {
                let merged: Vec<_> =
                    body.phis(marker).map(|phi| (phi, datum(&frame, body.operand(phi, edge)))).collect();
                merged.into_iter().for_each(|(phi, datum)| frame[phi.index()] = datum);
            }
            at = marker.index() + 1;
        }
    }

    fn number(&self, datum: &Datum) -> Result<u32> {
        self.b.as_u32(datum.value()).context("an undefined value decides something")
    }

    fn execute(&mut self, op: Op, ty: Type, operands: &[Datum]) -> Result<Datum> {
        let values: Vec<Value> = operands.iter().map(Datum::value).collect();
        let value = match (op, operands) {
            (Op::Variable, _) => {
                let contents = self.b.undefined(ty);
                return Ok(self.allocate(contents));
            }
            (Op::Global(global), _) => return Ok(Datum::Place(global.as_u32() as usize, Vec::new())),
            (Op::Access, [Datum::Place(cell, path), index]) => {
                return Ok(Datum::Place(*cell, [&path[..], &[self.number(index)?]].concat()));
            }
            (Op::Contents, _) => {
                let contents = self.unpack(ty, true, &mut self.input.iter().copied());
                return Ok(self.allocate(contents));
            }
            (Op::Element, [handle, index]) => {
                let is_output = self.b.module.resources[ResourceId::from_u32(self.number(handle)?)].kind.is_writable();
                return Ok(Datum::Word { is_output, index: self.number(index)? as usize });
            }
            (Op::Handle(resource), _) => self.b.u32(resource.as_u32()),
            (Op::Load, [Datum::Place(cell, path)]) => {
                path.iter().fold(self.cells[*cell], |whole, &index| self.b.extract(whole, index))
            }
            (Op::Load, [Datum::Word { is_output, index }]) => {
                self.b.u32(if *is_output { self.output[*index] } else { self.input[*index] })
            }
            (Op::Store, [Datum::Place(cell, path), _]) => {
                self.cells[*cell] = self.replace(self.cells[*cell], path, values[1]);
                Value::NONE
            }
            (Op::Store, [Datum::Word { index, .. }, word]) => {
                self.output[*index] = self.number(word)?;
                Value::NONE
            }
            (Op::Call(callee), _) => self.call(&self.bodies[callee.as_u32() as usize], operands)?,
            (Op::Compose | Op::Extract | Op::Precise | Op::Do(_), _) => hlslc_opt::fold(&mut self.b, op, ty, &values),
            _ => bail!("cannot interpret {op:?}"),
        };
        // An operation on an undefined value is harmless as long as nothing depends on it.
        Ok(Datum::Value(if value.is_instruction() { self.b.undefined(ty) } else { value }))
    }

    fn allocate(&mut self, contents: Value) -> Datum {
        self.cells.push(contents);
        Datum::Place(self.cells.len() - 1, Vec::new())
    }

    fn replace(&mut self, whole: Value, path: &[u32], part: Value) -> Value {
        let [index, rest @ ..] = path else { return part };
        let member = self.b.extract(whole, *index);
        let (member, index) = (self.replace(member, rest, part), self.b.u32(*index));
        self.b.insert_at(whole, index, member)
    }

    /// Reads a constant buffer whose members all fill whole rows.
    fn unpack(&mut self, ty: Type, row_major: bool, words: &mut dyn Iterator<Item = u32>) -> Value {
        if let Some(definition) = self.b.module.types.as_struct(ty).cloned() {
            let field =
                |field: &hlslc_lang::Field| self.unpack(field.ty, field.declaration.is(Qualifiers::ROW_MAJOR), words);
            let members: Vec<Value> = definition.fields.iter().map(field).collect();
            return self.b.compose(ty, &members);
        }
        let stored: Vec<u32> = words.take(ty.lanes() as usize).collect();
        self.b.map_lanes(ty, |b, lane| {
            let position = match ty.shape() {
                Shape::Matrix { rows, columns } if !row_major => lane % columns * rows + lane / columns,
                _ => lane,
            };
            b.constant(Constant::from_bits(ty.element(), stored[position as usize].into()))
        })
    }
}
