//! Generates random compute shaders whose results are fully defined.
//!
//! There is one thread. Every variable has an initialiser, indices are in range, divisors are positive, loops are
//! bounded, and only statements have side effects. Signed integers wrap by way of unsigned ones. Floats hold small whole
//! numbers, so that no rearrangement changes them.

mod expression;
mod statement;
mod types;

use fastrand::Rng;
use types::{Structure, Ty};

pub const FLAGS: &str = "-enable-16bit-types";
pub const OUTPUT_WORDS: usize = 16;
/// The input starts with the constant buffer's floats.
const FLOAT_WORDS: usize = 32;
const INPUT_WORDS: usize = 64;

const PRELUDE: &str = "\
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t1);
cbuffer Constants : register(b2) { row_major float4x4 ByRows; column_major float4x4 ByColumns; };
static uint digest = 1;
void observe(uint word) { digest = digest * 31 + word; }
template <typename T> T pick(bool first, T a, T b) { if (first) return a; return b; }
template <typename T> void exchange(inout T a, inout T b) { T old = a; a = b; b = old; }
struct Source { StructuredBuffer<uint> words; uint base; uint at(uint i) { return words[32 + (base + i) % 32]; } };
Source source(uint base) { Source made; made.words = In; made.base = base; return made; }
";

pub struct Program {
    pub source: String,
    pub input: Vec<u32>,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Ty,
    is_writable: bool,
    /// The targets differ in how they pass `groupshared` to `inout`.
    is_shared: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
struct Function {
    name: String,
    /// The struct of a method.
    owner: Option<usize>,
    result: Ty,
    parameters: Vec<(Direction, Ty)>,
}

struct Generator {
    rng: Rng,
    text: String,
    indent: usize,
    names: usize,
    structures: Vec<Structure>,
    functions: Vec<Function>,
    variables: Vec<Variable>,
    /// Those of the current function.
    echoes: Vec<expression::Echo>,
    /// How many more statements the current function may have.
    budget: u32,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let word = |index: usize| match rng.u32(..3) {
        _ if index < FLOAT_WORDS => (rng.i32(-7..8) as f32).to_bits(),
        0 => rng.u32(..8),
        _ => rng.u32(..),
    };
    let input = (0..INPUT_WORDS).map(word).collect();
    let (structures, functions, variables) = Default::default();
    let mut generator = Generator {
        rng,
        text: PRELUDE.into(),
        indent: 0,
        names: 0,
        structures,
        functions,
        variables,
        echoes: Vec::new(),
        budget: 0,
    };
    generator.program();
    Program { source: generator.text, input }
}

impl Generator {
    fn program(&mut self) {
        (0..self.rng.u32(..3)).for_each(|_| self.structure());
        for _ in 0..self.rng.u32(..3) {
            let (ty, qualifier) = (self.any_type(2), self.choose(&["static", "static", "static const"]));
            self.declare(qualifier, ty);
        }
        let shared = self.chance(4).then(|| {
            let (name, ty) = (self.name("shared"), self.any_type(2));
            self.line(format!("groupshared {};", self.declarator(&ty, &name)));
            Variable { name, ty, is_writable: true, is_shared: true }
        });
        (0..self.rng.u32(..3)).for_each(|_| self.function(None));
        self.open("[numthreads(1, 1, 1)] void main() {".into());
        if let Some(shared) = shared {
            let first = self.declare("", shared.ty.clone());
            self.line(format!("{} = {first};", shared.name));
            self.variables.push(shared);
        }
        self.echoes.clear();
        self.budget = 16;
        self.statements(statement::Context::default(), 10);
        for variable in self.variables.clone() {
            self.observe(&variable.name, &variable.ty);
        }
        self.line("Out[0] = digest;".into());
        self.close("}");
    }

    fn function(&mut self, owner: Option<usize>) {
        let (name, result, outer) = (self.name("function"), self.nameable_type(), self.variables.len());
        let directions = [Direction::In, Direction::In, Direction::InOut, Direction::InOut, Direction::Out];
        let parameters: Vec<_> = (0..self.rng.u32(..4)).map(|_| (self.choose(&directions), self.any_type(2))).collect();
        let named: Vec<_> =
            parameters.iter().map(|(direction, ty)| (*direction, ty.clone(), self.name("parameter"))).collect();
        let spell = |(direction, ty, name): &(Direction, Ty, String)| {
            format!("{}{}", ["", "out ", "inout "][*direction as usize], self.declarator(ty, name))
        };
        let list = named.iter().map(spell).collect::<Vec<_>>().join(", ");
        let mut header = format!("{}({list}) {{", self.declarator(&result, &name));
        // On the header's line, so that shrinking can't leave an `out` parameter unwritten.
        for (_, ty, name) in named.iter().filter(|(direction, ..)| *direction == Direction::Out) {
            let (first, value) = (self.name("first"), self.initializer(ty));
            header += &format!(" {} = {value}; {name} = {first};", self.declarator(ty, &first));
        }
        self.open(header);
        self.variables.extend(named.into_iter().map(|(_, ty, name)| Variable {
            name,
            ty,
            is_writable: true,
            is_shared: false,
        }));
        self.echoes.clear();
        self.budget = 6;
        self.statements(statement::Context { result: Some(&result), ..Default::default() }, 4);
        let value = self.value(&result, 2);
        self.line(format!("return {value};"));
        self.close("}");
        self.variables.truncate(outer);
        self.functions.push(Function { name, owner, result, parameters });
    }

    fn declare(&mut self, qualifier: &str, ty: Ty) -> String {
        let value = self.initializer(&ty);
        self.declare_as(qualifier, ty, value)
    }

    fn declare_as(&mut self, qualifier: &str, ty: Ty, value: String) -> String {
        let name = self.name("v");
        self.line(format!("{qualifier} {} = {value};", self.declarator(&ty, &name)).trim_start().into());
        self.variables.push(Variable {
            name: name.clone(),
            ty,
            is_writable: !qualifier.contains("const"),
            is_shared: false,
        });
        name
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }

    fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn line(&mut self, line: String) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
    }

    fn open(&mut self, line: String) {
        self.line(line);
        self.indent += 1;
    }

    fn close(&mut self, line: &str) {
        self.indent -= 1;
        self.line(line.into());
    }
}
