//! The types that the common instructions and built-ins take. Those without a rule here pass with any.

use hlslc_lang::{Scalar, Type};
use spirv::{BuiltIn, GlslStd450Op, Op};

use super::{Kind, Operand};
use crate::messages::InlineFault as Fault;

#[derive(Clone, Copy)]
enum Class {
    Float,
    Integer,
    Bool,
    Any,
}

/// What a result or an operand must be.
#[derive(Clone, Copy)]
enum Rule {
    Free,
    Exactly(Type, &'static str),
    /// A scalar or a vector.
    Of(Class),
    One(Class),
    AsResult,
    /// As many lanes as the result.
    Lanes(Class),
    /// As many lanes as the result, as wide as its.
    SizedIntegers,
    /// The lanes and the width of the first operand.
    AsFirst(Class),
    /// The bits of the result.
    Bits,
    Words,
    Singles,
    Clock,
    Unsigned,
    PointerToResult,
    Pointer,
    /// What the first operand points to.
    Pointee,
}

use {Class::*, Rule::*};

const UINT: Rule = Exactly(Type::U32, "a uint");
const FLOAT2: Rule = Exactly(Type::vector(Scalar::F32, 2), "a float2");
const FLOAT4: Rule = Exactly(Type::vector(Scalar::F32, 4), "a float4");
const BALLOT: Rule = Exactly(Type::vector(Scalar::U32, 4), "a uint4");

/// The rules for the result and the first operands. Instructions are grouped by their numbers.
fn core_rules(opcode: u32) -> Option<(Rule, &'static [Rule])> {
    let is = |first: Op, last: Op| (first as u32..=last as u32).contains(&opcode);
    Some(match Op::from_u32(opcode)? {
        Op::Load => (Free, &[PointerToResult]),
        Op::Store => (Free, &[Pointer, Pointee]),
        Op::ReadClockKHR => (Clock, &[]),
        Op::CopyObject => (Free, &[AsResult]),
        Op::ConvertFToU => (Unsigned, &[Lanes(Float)]),
        Op::ConvertFToS => (Of(Integer), &[Lanes(Float)]),
        Op::ConvertSToF | Op::ConvertUToF => (Of(Float), &[Lanes(Integer)]),
        Op::UConvert => (Unsigned, &[Lanes(Integer)]),
        Op::SConvert => (Of(Integer), &[Lanes(Integer)]),
        Op::FConvert => (Of(Float), &[Lanes(Float)]),
        Op::Bitcast => (Free, &[Bits]),
        Op::UDiv | Op::UMod => (Unsigned, &[AsResult, AsResult]),
        Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SRem | Op::SMod => {
            (Of(Integer), &[SizedIntegers; 2])
        }
        Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::QuantizeToF16 => {
            (Of(Float), &[AsResult; 2])
        }
        Op::Dot => (One(Float), &[Of(Float), AsFirst(Float)]),
        Op::Any | Op::All => (One(Bool), &[Of(Bool)]),
        Op::IsNan | Op::IsInf => (Of(Bool), &[Lanes(Float)]),
        _ if is(Op::LogicalEqual, Op::LogicalNot) => (Of(Bool), &[AsResult; 2]),
        Op::Select => (Free, &[Of(Bool), AsResult, AsResult]),
        _ if is(Op::IEqual, Op::SLessThanEqual) => (Of(Bool), &[Lanes(Integer), AsFirst(Integer)]),
        _ if is(Op::FOrdEqual, Op::FUnordGreaterThanEqual) => (Of(Bool), &[Lanes(Float), AsFirst(Float)]),
        _ if is(Op::ShiftRightLogical, Op::ShiftLeftLogical) => (Of(Integer), &[SizedIntegers, Lanes(Integer)]),
        _ if is(Op::BitwiseOr, Op::Not) => (Of(Integer), &[SizedIntegers; 2]),
        Op::BitFieldInsert => (Words, &[AsResult, AsResult, One(Integer), One(Integer)]),
        Op::BitFieldSExtract | Op::BitFieldUExtract | Op::BitReverse => {
            (Words, &[AsResult, One(Integer), One(Integer)])
        }
        Op::BitCount => (Of(Integer), &[Lanes(Integer)]),
        _ if is(Op::DPdx, Op::FwidthCoarse) => (Singles, &[AsResult]),
        Op::GroupNonUniformElect => (One(Bool), &[]),
        Op::GroupNonUniformAll | Op::GroupNonUniformAny => (One(Bool), &[Free, One(Bool)]),
        Op::GroupNonUniformAllEqual => (One(Bool), &[Free, Of(Any)]),
        Op::GroupNonUniformBallot => (BALLOT, &[Free, One(Bool)]),
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
            (One(Bool), &[Free, BALLOT, One(Integer)])
        }
        Op::GroupNonUniformBallotBitCount => (UINT, &[Free, Free, BALLOT]),
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => (UINT, &[Free, BALLOT]),
        Op::GroupNonUniformFAdd | Op::GroupNonUniformFMul | Op::GroupNonUniformFMin | Op::GroupNonUniformFMax => {
            (Of(Float), &[Free, Free, AsResult])
        }
        _ if is(Op::GroupNonUniformIAdd, Op::GroupNonUniformBitwiseXor) => (Of(Integer), &[Free, Free, AsResult]),
        _ if is(Op::GroupNonUniformLogicalAnd, Op::GroupNonUniformLogicalXor) => (Of(Bool), &[Free, Free, AsResult]),
        // What is left of the family moves a value between lanes.
        _ if is(Op::GroupNonUniformBroadcast, Op::GroupNonUniformQuadSwap) => {
            (Of(Any), &[Free, AsResult, One(Integer)])
        }
        _ => return None,
    })
}

fn glsl_rules(number: u32) -> Option<(Rule, &'static [Rule])> {
    use GlslStd450Op::*;
    Some(match GlslStd450Op::from_u32(number)? {
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp => (Of(Integer), &[SizedIntegers; 3]),
        FindILsb | FindSMsb | FindUMsb => (Words, &[SizedIntegers]),
        FMin | FMax | FClamp | FMix | Step | SmoothStep | Fma | NMin | NMax | NClamp => (Of(Float), &[AsResult; 3]),
        Cross | Normalize | FaceForward | Reflect => (Of(Float), &[AsResult; 3]),
        Refract => (Of(Float), &[AsResult, AsResult, One(Float)]),
        Length | Distance => (One(Float), &[Of(Float), AsFirst(Float)]),
        PackSnorm4x8 | PackUnorm4x8 => (One(Integer), &[FLOAT4]),
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => (One(Integer), &[FLOAT2]),
        UnpackSnorm4x8 | UnpackUnorm4x8 => (FLOAT4, &[One(Integer)]),
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => (FLOAT2, &[One(Integer)]),
        Ldexp => (Of(Float), &[AsResult, Lanes(Integer)]),
        _ if number <= InverseSqrt as u32 => (Of(Float), &[AsResult; 2]),
        _ => return None,
    })
}

impl Class {
    /// Whether `ty` is a scalar or a vector of the class.
    fn has(self, ty: Type) -> bool {
        (ty.is_scalar() || ty.is_vector())
            && match self {
                Float => ty.element().is_float(),
                Integer => ty.element().is_integer(),
                Bool => ty.element() == Scalar::Bool,
                Any => true,
            }
    }

    /// The one of four phrases that is about this class.
    fn phrase(self, phrases: [&'static str; 4]) -> &'static str {
        phrases[self as usize]
    }
}

impl Rule {
    fn check_result(self, ty: Type) -> Result<(), Fault> {
        let (holds, wanted) = self.test(Kind::Value(ty), ty, Kind::Other);
        if holds { Ok(()) } else { Err(Fault::ResultType(wanted)) }
    }

    /// Whether the rule holds, and what it asks for.
    fn test(self, kind: Kind, result: Type, first: Kind) -> (bool, &'static str) {
        let ty = kind.value_type();
        let has_lanes = |other: Type| other.is_numeric() && ty.lanes() == other.lanes();
        let has_size = |other: Type| has_lanes(other) && ty.element().bits() == other.element().bits();
        let bits = |ty: Type| (Float.has(ty) || Integer.has(ty)).then(|| ty.lanes() * ty.element().bits());
        match self {
            Free => (true, ""),
            Exactly(wanted, name) => (ty == wanted, name),
            Of(class) => (class.has(ty), class.phrase(["floats", "integers", "bools", "a scalar or a vector"])),
            One(class) => {
                (class.has(ty) && ty.lanes() == 1, class.phrase(["a float", "an integer", "a bool", "a scalar"]))
            }
            AsResult => (ty == result, "of the result's type"),
            Lanes(class) => (
                class.has(ty) && has_lanes(result),
                class.phrase([
                    "as many floats as the result has lanes",
                    "as many integers as the result has lanes",
                    "",
                    "",
                ]),
            ),
            SizedIntegers => (Integer.has(ty) && has_size(result), "integers of the result's count and width"),
            AsFirst(class) => (class.has(ty) && has_size(first.value_type()), "like the first operand"),
            Bits => {
                // What is not a number is a pointer, and only integers convert to and from those.
                let has_pointer = !ty.is_numeric() || !result.is_numeric();
                let is_plain = |ty: Type| !ty.is_numeric() || Integer.has(ty) || Float.has(ty) && !has_pointer;
                let has_same_bits = bits(ty).zip(bits(result)).is_none_or(|(from, to)| from == to);
                (is_plain(ty) && is_plain(result) && has_same_bits, "numbers with as many bits as the result")
            }
            Words => (Integer.has(ty) && ty.element().bits() == 32, "32-bit integers"),
            Singles => (Float.has(ty) && ty.element().bits() == 32, "32-bit floats"),
            Clock => (ty == Type::U64 || ty == Type::vector(Scalar::U32, 2), "a uint64_t or a uint2"),
            Unsigned => (Integer.has(ty) && ty.element().is_unsigned(), "unsigned integers"),
            PointerToResult => (kind == Kind::Pointer(result), "a vk::ext_reference to the result's type"),
            Pointee => (first == Kind::Pointer(ty), "of the type that the first operand refers to"),
            Pointer => (matches!(kind, Kind::Pointer(_)), "a vk::ext_reference"),
        }
    }
}

pub fn check(set: Option<&str>, opcode: u32, result: Type, operands: &[Operand]) -> Result<(), Fault> {
    let rules = match set {
        None => core_rules(opcode),
        Some("GLSL.std.450") => glsl_rules(opcode),
        Some(_) => None,
    };
    let Some((result_rule, operand_rules)) = rules else { return Ok(()) };
    result_rule.check_result(result)?;
    for (position, (rule, operand)) in operand_rules.iter().zip(operands).enumerate() {
        if let (false, wanted) = rule.test(operand.kind, result, operands[0].kind) {
            return Err(Fault::Operand(position, wanted));
        }
    }
    Ok(())
}

pub fn check_built_in(built_in: BuiltIn, ty: Type) -> Result<(), Fault> {
    use BuiltIn::*;
    let integers = if ty.is_numeric() && ty.element().is_signed() { Scalar::I32 } else { Scalar::U32 };
    let rule = match built_in {
        Position | FragCoord => FLOAT4,
        PointCoord | SamplePosition => FLOAT2,
        PointSize | FragDepth => Exactly(Type::F32, "a float"),
        FrontFacing | HelperInvocation | FullyCoveredEXT => One(Bool),
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => {
            Exactly(Type::vector(integers, 3), "a uint3")
        }
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
            Exactly(Type::vector(integers, 4), "a uint4")
        }
        VertexIndex
        | InstanceIndex
        | BaseVertex
        | BaseInstance
        | DrawIndex
        | InvocationId
        | SampleId
        | FragStencilRefEXT
        | LocalInvocationIndex
        | SubgroupSize
        | NumSubgroups
        | SubgroupId
        | SubgroupLocalInvocationId
        | ViewIndex
        | DeviceIndex
        | Layer
        | ViewportIndex => Exactly(Type::scalar(integers), "a 32-bit integer"),
        _ => Free,
    };
    rule.check_result(ty)
}

/// Checks the literals of a `vk::SpirvType`.
pub fn check_type(opcode: u32, operands: &[Operand]) -> Result<(), Fault> {
    let ranges: &[(usize, &[u32], _)] = match Op::from_u32(opcode) {
        Some(Op::TypeInt) => &[(0, &[8, 16, 32, 64], "8, 16, 32 or 64"), (1, &[0, 1], "0 or 1")],
        Some(Op::TypeFloat) => &[(0, &[8, 16, 32, 64], "8, 16, 32 or 64")],
        Some(Op::TypeVector | Op::TypeMatrix) => &[(1, &[2, 3, 4], "2, 3 or 4")],
        _ => &[],
    };
    let is_wrong =
        |position: usize, allowed: &[u32]| operands.get(position).is_some_and(|it| !allowed.contains(&it.words[0]));
    let wrong = ranges.iter().find(|&&(position, allowed, _)| is_wrong(position, allowed));
    wrong.map_or(Ok(()), |&(position, _, wanted)| Err(Fault::Operand(position, wanted)))
}
