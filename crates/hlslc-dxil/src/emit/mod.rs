//! One walk over each optimised body that writes its LLVM instructions.

mod aggregate;
mod arithmetic;
mod control;
mod handle;
mod helper_lane;
mod memory;
mod operation;
mod requirements;

use cranelift_entity::SecondaryMap;
use hlslc_ir::{Body, ConstantKind, GlobalId, Inst, Module, Op, Origin, Value};
use hlslc_lang::layout::Layouts;
use hlslc_lang::{Constant, Operation, Scalar, Stage};
use hlslc_source::{Diagnostics, Location};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::llvm::{self, InstructionKind, TypeId};
use crate::lower::opcode_of;
use crate::messages::Error;
use crate::program::{Program, Routine, RoutineRole};
use crate::symbols::{Symbols, scalar_type};
pub use requirements::Requirements;

/// A short list of LLVM values.
type Operands = SmallVec<[llvm::Value; 8]>;

/// What the bodies of one module share.
struct Shared {
    constants: Vec<Option<llvm::Value>>,
    globals: SecondaryMap<GlobalId, Option<llvm::Value>>,
    operations: operation::Declarations,
    layouts: Layouts,
    /// The array that keeps wave operations inside their loops.
    break_condition: Option<llvm::Value>,
}

struct Emitter<'a, 'p> {
    program: &'p Program<'p>,
    module: &'p Module,
    symbols: &'a mut Symbols<'p>,
    shared: &'a mut Shared,
    diagnostics: &'a mut Diagnostics,
    routine: &'p Routine,
    stage: Option<Stage>,
    body: &'p Body,
    code: llvm::Body,
    flow: control::Flow,
    requirements: Requirements,
    /// The LLVM value of each instruction that has one; a place has its pointer.
    values: Vec<Option<llvm::Value>>,
    /// The scalars of vectors and matrices that come from calls and parameters.
    lanes: FxHashMap<Value, Operands>,
    /// The memory through which matrices of each type pass to and from functions.
    matrix_buffers: Vec<(hlslc_lang::Type, llvm::Value)>,
    /// A bit for each member that is extracted from an instruction; all bits for any other use but an access, or
    /// a branch on the phi just before it.
    uses: Vec<u8>,
    /// The variable that says whether the pixel is a helper.
    helper_state: Option<llvm::Value>,
    origin: Origin,
    is_precise: bool,
}

/// Writes the bodies of the program's routines, and gives what each needs, with what it calls.
///
/// With debug information, also gives the origin of each instruction of each routine.
pub fn emit_routines(
    symbols: &mut Symbols,
    layouts: Layouts,
    diagnostics: &mut Diagnostics,
) -> (Vec<Requirements>, Vec<Vec<Origin>>) {
    let program = symbols.program;
    let mut shared = Shared {
        constants: vec![None; program.module.constants.count()],
        globals: SecondaryMap::new(),
        operations: operation::Declarations::default(),
        layouts,
        break_condition: None,
    };
    let mut requirements = Vec::with_capacity(program.routines.len());
    let mut origins = vec![Vec::new(); program.routines.len()];
    for (index, routine) in program.routines.iter().enumerate() {
        if routine.role == RoutineRole::Import {
            requirements.push(Requirements::default());
            continue;
        }
        let (body, function) = (&program.function(routine).body, symbols.routines[index].index());
        let parameters = symbols.llvm.types.parameters(symbols.llvm.functions[function].ty).to_vec();
        let emitter = Emitter {
            program,
            module: program.module,
            symbols,
            shared: &mut shared,
            diagnostics,
            routine,
            stage: program.stage_of(routine),
            body,
            code: llvm::Body::new(parameters, body.len()),
            flow: control::Flow::new(body),
            requirements: Requirements::default(),
            values: vec![None; body.len()],
            lanes: FxHashMap::default(),
            matrix_buffers: Vec::new(),
            helper_state: None,
            uses: find_uses(program.module, body),
            origin: Origin::at(Location::NONE),
            is_precise: false,
        };
        let (code, needs) = emitter.run(program.options.debug.as_ref().map(|_| &mut origins[index]));
        symbols.llvm.functions[function].body = Some(code);
        requirements.push(needs);
    }
    requirements::spread(program, &mut requirements, diagnostics);
    (requirements, origins)
}

fn find_uses(module: &Module, body: &Body) -> Vec<u8> {
    let mut uses = vec![0; body.len()];
    for (value, inst) in body.iter() {
        let operands = body.operands_of(inst);
        let (first_use, skipped) = match inst.op {
            Op::Extract => (module.constants.as_u32(operands[1]).map_or(u8::MAX, |lane| 1 << lane.min(7)), 1),
            Op::Access | Op::Do(Operation::Status) => (0, 1),
            Op::If(_) if body.op(operands[0]) == Op::Phi && body.next(operands[0]) == value => (0, 1),
            _ => (0, 0),
        };
        for (position, operand) in operands.iter().enumerate().filter(|(_, operand)| operand.is_instruction()) {
            uses[operand.index()] |= if position < skipped { first_use } else { u8::MAX };
        }
    }
    uses
}

impl Emitter<'_, '_> {
    fn run(mut self, mut origins: Option<&mut Vec<Origin>>) -> (llvm::Body, Requirements) {
        self.declare_memory();
        self.create_constant_handles();
        self.origin = Origin::at(Location::NONE);
        for (value, inst) in self.body.iter() {
            if self.flow.is_dead() && inst.op.region().is_none() {
                continue;
            }
            origins.iter_mut().for_each(|origins| origins.resize(self.code.instructions.len(), self.origin));
            (self.origin, self.is_precise) = (inst.origin, inst.precise || self.program.options.ieee_strict);
            if let Some(result) = self.instruction(value, inst) {
                self.values[value.index()] = Some(result);
            }
        }
        origins.iter_mut().for_each(|origins| origins.resize(self.code.instructions.len(), self.origin));
        self.finish_requirements();
        (self.code, self.requirements)
    }

    fn instruction(&mut self, value: Value, inst: &Inst) -> Option<llvm::Value> {
        let operands = self.body.operands_of(inst);
        match inst.op {
            Op::Do(operation) => self.operation(value, operation, inst.ty, operands),
            Op::Target(_) => Some(self.dxil_operation(value, opcode_of(inst.op)?, inst.ty, operands)),
            Op::Extract => self.extract(value, inst.ty, operands),
            Op::Handle(_) | Op::HeapHandle { .. } if self.values[value.index()].is_none() => Some(self.handle(value)),
            Op::Access => (self.uses[value.index()] != 0).then(|| self.address(value)),
            Op::Element => self.node_record(inst.ty, operands),
            Op::Load => Some(self.load(operands[0])),
            Op::Store => {
                self.store(operands[0], operands[1]);
                None
            }
            Op::Parameter(index) => self.unpack(value, llvm::Value::new(llvm::ValueKind::Argument, index as usize)),
            Op::Call(function) => self.call_routine(value, function, operands),
            Op::Address { .. } => Some(self.refuse(Error::NotInDxil("a device address".into()), TypeId::I32)),
            op if op.region().is_some() || op.is_terminator() => {
                self.control(value, inst);
                None
            }
            _ => None,
        }
    }

    fn llvm(&mut self) -> &mut llvm::Module {
        &mut self.symbols.llvm
    }

    fn push(&mut self, kind: InstructionKind, ty: TypeId, operands: &[llvm::Value]) -> llvm::Value {
        self.open_block();
        self.code.push(kind, ty, operands)
    }

    fn type_of(&self, value: llvm::Value) -> TypeId {
        self.symbols.llvm.type_in(&self.code, value)
    }

    /// Reports an error at the current instruction, and gives a value that stands in for its result.
    #[cold]
    fn refuse(&mut self, error: Error, ty: TypeId) -> llvm::Value {
        self.module.report(self.diagnostics, self.origin, error.to_string());
        self.llvm().undefined(ty)
    }

    /// The LLVM form of a value. What is undefined is zero: the validator refuses `undef` in arithmetic.
    #[inline]
    fn value(&mut self, value: Value) -> llvm::Value {
        let known =
            if value.is_instruction() { self.values[value.index()] } else { self.shared.constants[value.index()] };
        known.unwrap_or_else(|| self.new_value(value))
    }

    fn new_value(&mut self, value: Value) -> llvm::Value {
        let ty = self.module.ty(self.body, value);
        if ty.is_numeric() && !ty.is_scalar() {
            return self.pack(value);
        }
        let ty = self.symbols.value_type(ty);
        if value.is_instruction() {
            return self.refuse(Error::NotInDxil(format!("this use of {:?}", self.body.op(value))), ty);
        }
        let constant = match self.module.constants.kind(value) {
            ConstantKind::Scalar(constant) => self.llvm().scalar(scalar_type(constant.scalar), register_bits(constant)),
            _ => self.llvm().zero(ty),
        };
        *self.shared.constants[value.index()].insert(constant)
    }
}

/// Minimum-precision constants are folded in 32 bits, and have 16 in LLVM.
fn register_bits(constant: Constant) -> u64 {
    match constant.scalar {
        Scalar::MinFloat => Constant::from_float(Scalar::F16, constant.to_float()).bits,
        Scalar::MinInt | Scalar::MinUint => constant.bits & 0xffff,
        _ => constant.bits,
    }
}
