//! A declaration's modifiers, semantic, registers, pack offset and payload access.

use super::Head;
use crate::checker::Checker;
use crate::messages::Message;
use crate::types::Qualified;
use hlslc_lang::{Declaration, PayloadStages, Qualifiers, Register, ResourceClass, Semantic, Type};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Annotation, AnnotationKind, Declarator, Expression, Id, List, Modifiers, Result};

/// What is being declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// A global that the application supplies, outside any buffer.
    Uniform,
    BufferMember,
    Buffer {
        is_texture_buffer: bool,
    },
    /// A `static` or `groupshared` global.
    Static,
    Local,
    Field,
    Parameter,
    Function,
}

pub(super) const INTERPOLATION: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOINTERPOLATION)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

const REGISTER_BYTES: u32 = 16;

fn qualifier(modifier: Modifiers) -> Qualifiers {
    match modifier {
        Modifiers::CONST => Qualifiers::CONST,
        Modifiers::UNIFORM => Qualifiers::UNIFORM,
        Modifiers::PRECISE => Qualifiers::PRECISE,
        Modifiers::IN => Qualifiers::IN,
        Modifiers::OUT => Qualifiers::OUT,
        Modifiers::SNORM => Qualifiers::SNORM,
        Modifiers::UNORM => Qualifiers::UNORM,
        Modifiers::GLOBALLYCOHERENT => Qualifiers::GLOBALLY_COHERENT,
        Modifiers::REORDERCOHERENT => Qualifiers::REORDER_COHERENT,
        Modifiers::LINEAR => Qualifiers::LINEAR,
        Modifiers::CENTROID => Qualifiers::CENTROID,
        Modifiers::NOINTERPOLATION => Qualifiers::NO_INTERPOLATION,
        Modifiers::NOPERSPECTIVE => Qualifiers::NO_PERSPECTIVE,
        Modifiers::SAMPLE => Qualifiers::SAMPLE,
        Modifiers::CENTER => Qualifiers::CENTER,
        Modifiers::POINT => Qualifiers::POINT,
        Modifiers::LINE => Qualifiers::LINE,
        Modifiers::TRIANGLE => Qualifiers::TRIANGLE,
        Modifiers::LINEADJ => Qualifiers::LINE_ADJACENT,
        Modifiers::TRIANGLEADJ => Qualifiers::TRIANGLE_ADJACENT,
        Modifiers::INDICES => Qualifiers::INDICES,
        Modifiers::VERTICES => Qualifiers::VERTICES,
        Modifiers::PRIMITIVES => Qualifiers::PRIMITIVES,
        Modifiers::PAYLOAD => Qualifiers::PAYLOAD,
        _ => Qualifiers::empty(),
    }
}

/// `t3` as its letter in lower case and its number.
fn register_slot(text: &str) -> Option<(char, u32)> {
    let letter = text.chars().next().filter(char::is_ascii)?.to_ascii_lowercase();
    let number = if text.len() == 1 { 0 } else { text[1..].parse().ok()? };
    Some((letter, number)).filter(|_| "bcistu".contains(letter))
}

impl Checker<'_> {
    pub(super) fn declaration_of(
        &mut self,
        head: &Head,
        declarator: &Declarator,
        declared: Qualified,
        subject: Subject,
    ) -> Result<Declaration> {
        let mut declaration = Declaration::new(declarator.path.last.name, declarator.path.last.location);
        self.lint_precision(declared.ty, &head.ty);
        let modifiers = head.ty.modifiers | declared.modifiers;
        let mut bits = modifiers.bits();
        while bits != 0 {
            declaration.qualifiers |= qualifier(Modifiers::from_bits_retain(1 << bits.trailing_zeros()));
            bits &= bits - 1;
        }
        declaration.qualifiers.set(Qualifiers::ROW_MAJOR, self.is_row_major(declared));
        declaration
            .qualifiers
            .set(Qualifiers::UNSIGNED_ENUM, !declared.ty.is_numeric() && self.is_unsigned_enum(declared.ty));
        if subject == Subject::Parameter && modifiers.contains(Modifiers::GROUPSHARED) {
            declaration.qualifiers |= Qualifiers::REFERENCE;
        }
        if modifiers.contains(Modifiers::NOINTERPOLATION) {
            for other in (modifiers & INTERPOLATION).iter() {
                self.refuse_together(modifiers, Modifiers::NOINTERPOLATION | other, declaration.location)?;
            }
        }
        self.annotate(&mut declaration, subject, declared.ty, declarator.annotations)?;
        if subject != Subject::Function {
            self.apply_attributes(&mut declaration, subject, head.attributes)?;
        }
        Ok(declaration)
    }

    pub(super) fn annotate(
        &mut self,
        declaration: &mut Declaration,
        subject: Subject,
        ty: Type,
        annotations: List<Annotation>,
    ) -> Result<()> {
        for annotation in annotations.iter() {
            let Annotation { kind, location } = self.tree[annotation];
            match (kind, subject) {
                (AnnotationKind::Semantic(_), Subject::Local | Subject::Buffer { .. }) => {
                    return self.fail(location, Message::MisplacedAnnotation("a semantic"));
                }
                (AnnotationKind::Semantic(name), _) => declaration.semantic = Some(Semantic { name, location }),
                (AnnotationKind::Register { .. }, Subject::Local | Subject::Field | Subject::Function) => {
                    return self.fail(location, Message::MisplacedAnnotation("'register'"));
                }
                (AnnotationKind::Register { profile, slot, offset, space }, _) => {
                    let register = self.register(slot, offset, space, location)?;
                    if profile.is_none_or(|profile| self.is_current_profile(profile)) {
                        self.add_register(declaration, subject, ty, register, profile.is_some())?;
                    }
                }
                (AnnotationKind::PackOffset { register, component }, Subject::BufferMember) => {
                    declaration.annotations_mut().pack_offset = Some(self.pack_offset(register, component, location)?);
                }
                (AnnotationKind::PackOffset { .. }, _) => return self.fail(location, Message::PackOffsetOutsideBuffer),
                (AnnotationKind::PayloadAccess { write, stage }, Subject::Field) => {
                    let stage =
                        stage.map_or(Ok(PayloadStages::empty()), |stage| self.payload_stage(stage, location))?;
                    let access = declaration.annotations_mut().payload_access.get_or_insert_default();
                    *if write { &mut access.write } else { &mut access.read } |= stage;
                }
                (AnnotationKind::PayloadAccess { .. }, _) => {
                    return self.fail(location, Message::MisplacedAnnotation("payload access"));
                }
                (AnnotationKind::BitWidth(_), Subject::Field) => {}
                (AnnotationKind::BitWidth(_), _) => {
                    return self.fail(location, Message::MisplacedAnnotation("a bit width"));
                }
            }
        }
        Ok(())
    }

    fn is_current_profile(&self, profile: Name) -> bool {
        let text = &self.names[profile];
        text == self.options.profile.stage.prefix() || text == self.options.profile.to_string()
    }

    fn register(
        &mut self,
        slot: Option<Name>,
        offset: Option<Id<Expression>>,
        space: Option<Name>,
        location: Location,
    ) -> Result<Register> {
        let mut register = Register { slot: None, space: None, location };
        if let Some(slot) = slot {
            let (letter, number) =
                register_slot(&self.names[slot]).ok_or_else(|| self.report(location, Message::BadRegister(slot)))?;
            let offset = offset.map_or(Ok(0), |offset| self.constant_scalar(offset).map(|it| it.to_float() as i64))?;
            register.slot = Some((letter, number.wrapping_add(offset as u32)));
        }
        if let Some(space) = space {
            let number = self.names[space].strip_prefix("space").and_then(|number| number.parse().ok());
            register.space = Some(number.ok_or_else(|| self.report(location, Message::BadSpace(space)))?);
        }
        Ok(register)
    }

    fn add_register(
        &mut self,
        declaration: &mut Declaration,
        subject: Subject,
        ty: Type,
        mut register: Register,
        overrides: bool,
    ) -> Result<()> {
        let types = &self.program.types;
        let class = match subject {
            Subject::Buffer { is_texture_buffer: true } => Some(ResourceClass::Srv),
            Subject::Buffer { is_texture_buffer: false } => Some(ResourceClass::Cbv),
            _ => types.as_resource(types.innermost(ty)).map(|resource| resource.class()),
        };
        match (class, register.slot) {
            (Some(class), Some((letter, number))) if letter != class.letter() => {
                // Direct3D 9 bound a texture and its sampler together, so either letter serves for both.
                if !matches!((class, letter), (ResourceClass::Srv, 's') | (ResourceClass::Sampler, 't')) {
                    return self.fail(register.location, Message::WrongRegister(class.letter(), letter));
                }
                register.slot = Some((class.letter(), number));
            }
            (None, Some(('c', number))) if subject == Subject::Uniform => {
                declaration.annotations_mut().pack_offset = Some(number.saturating_mul(REGISTER_BYTES));
            }
            _ => {}
        }
        let letter = register.slot.map(|(letter, _)| letter);
        let registers = &mut declaration.annotations_mut().registers;
        match registers.iter_mut().find(|earlier| earlier.slot.map(|(letter, _)| letter) == letter) {
            Some(earlier) if overrides => *earlier = register,
            Some(_) => {}
            None => registers.push(register),
        }
        Ok(())
    }

    fn pack_offset(&mut self, register: Name, component: Option<Name>, location: Location) -> Result<u32> {
        let lane = match component.map(|component| &self.names[component]) {
            None | Some("x" | "r") => Some(0),
            Some("y" | "g") => Some(1),
            Some("z" | "b") => Some(2),
            Some("w" | "a") => Some(3),
            Some(_) => None,
        };
        match (register_slot(&self.names[register]), lane) {
            (Some(('c', number @ ..4096)), Some(lane)) => Ok(number * REGISTER_BYTES + lane * 4),
            _ => self.fail(location, Message::BadPackOffset),
        }
    }

    fn payload_stage(&mut self, stage: Name, location: Location) -> Result<PayloadStages> {
        match &self.names[stage] {
            "caller" => Ok(PayloadStages::CALLER),
            "closesthit" => Ok(PayloadStages::CLOSEST_HIT),
            "miss" => Ok(PayloadStages::MISS),
            "anyhit" => Ok(PayloadStages::ANY_HIT),
            _ => self.fail(location, Message::BadPayloadStage(stage)),
        }
    }
}
