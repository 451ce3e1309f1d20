//! Function signatures: reading one, and matching it with an earlier declaration.

use super::annotation::{INTERPOLATION, Subject};
use super::{Head, OverloadSetId, Routine};
use crate::checker::{Checker, Site};
use crate::messages::Message;
use crate::scope::ScopeKind;
use crate::tree::{Function, FunctionId, Local};
use crate::types::TYPE_MODIFIERS;
use hlslc_lang::{Object, Qualifiers, Type};
use hlslc_source::Name;
use hlslc_syntax::{Cursor, DeclarationHead, Declarator, Modifiers, Parameter, Path, Reported, Result};

/// A function that is not in the program yet.
pub(crate) struct Signature {
    pub function: Function,
    pub routine: Routine,
}

const PRIMITIVE: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEADJ)
    .union(Modifiers::TRIANGLEADJ);
const MESH: Modifiers =
    Modifiers::INDICES.union(Modifiers::VERTICES).union(Modifiers::PRIMITIVES).union(Modifiers::PAYLOAD);
const SHARED: Modifiers = TYPE_MODIFIERS.union(INTERPOLATION).union(Modifiers::UNSIGNED).union(Modifiers::PRECISE);

impl Checker<'_> {
    /// Parses the function whose declaration starts at the cursor.
    pub fn parse_function(&mut self, name_position: u32) -> Result<(Head, Declarator)> {
        let start = self.cursor.position;
        let (attributes, DeclarationHead::Typed(ty)) = self.parse(|parser| parser.declaration_head())? else {
            return Err(Reported);
        };
        self.cursor = Cursor::at(name_position);
        Ok((Head { start, attributes, ty }, self.parse(|parser| parser.function_declarator())?))
    }

    /// Reads the function whose declaration starts at the cursor.
    pub fn signature(&mut self, name_position: u32, body: Option<u32>) -> Result<Signature> {
        let (head, declarator) = self.parse_function(name_position)?;
        let (written, location) = (head.ty.modifiers, declarator.path.last.location);
        let linkage = Modifiers::STATIC | Modifiers::EXPORT;
        let allowed = SHARED | linkage | Modifiers::INLINE | Modifiers::EXTERN | Modifiers::UNIFORM;
        self.allow_modifiers(written, allowed, "a function", location)?;
        self.refuse_together(written, linkage, location)?;
        let result = self.resolve_type(&head.ty)?;
        let result = self.array_of(result, declarator.dimensions)?;
        if self.program.types.as_array(result.ty).is_some() && self.program.types.member_count(result.ty) == 0 {
            return self.fail(head.ty.location, Message::Incomplete(result.ty));
        }
        self.check_passed_type(result.ty, body.is_some() && result.ty != Type::VOID, head.ty.location)?;
        let this = match self.symbols.scope(self.symbols.home(self.context.scope)).kind {
            ScopeKind::Record(record) if !written.contains(Modifiers::STATIC) => Some(self.record_type(record)),
            _ => None,
        };
        let mut function = Function {
            declaration: self.declaration_of(&head, &declarator, result, Subject::Function)?,
            scopes: self.symbols.qualifiers(self.context.scope),
            result: result.ty,
            this,
            parameters: Vec::new(),
            body: None,
            no_inline: false,
        };
        let body = body.map(|position| self.site(position));
        let mut routine = Routine {
            body,
            is_const: declarator.is_const,
            linkage: written & (linkage | Modifiers::INLINE),
            ..Routine::default()
        };
        let parameters = declarator.parameters.ok_or(Reported)?;
        function.parameters.reserve_exact(parameters.len());
        for (index, parameter) in parameters.iter().enumerate() {
            let parameter = self.tree[parameter];
            let local = self.parameter(&parameter, body.is_some())?;
            function.parameters.push(self.program.locals.push(local));
            routine.may_skip_outputs |= !parameter.attributes.is_empty();
            match parameter.default {
                Some(range) => routine.defaults.push((index, self.site(range.start))),
                None if routine.defaults.is_empty() => {}
                None => return self.fail(parameter.location, Message::DefaultMissing),
            }
        }
        let mut signature = Signature { function, routine };
        self.function_attributes(&mut signature, head.attributes, parameters)?;
        Ok(signature)
    }

    fn parameter(&mut self, parameter: &Parameter, needs_complete_type: bool) -> Result<Local> {
        let (written, location) = (parameter.ty.modifiers, parameter.location);
        let direction = Modifiers::IN | Modifiers::OUT;
        let allowed = SHARED | PRIMITIVE | MESH | direction | Modifiers::UNIFORM | Modifiers::GROUPSHARED;
        self.allow_modifiers(written, allowed | Modifiers::VOLATILE, "a parameter", location)?;
        self.refuse_together(written, PRIMITIVE, location)?;
        self.refuse_together(written, MESH, location)?;
        self.refuse_together(written, Modifiers::GROUPSHARED | Modifiers::OUT, location)?;
        self.refuse_together(written, Modifiers::GROUPSHARED | Modifiers::IN, location)?;
        let declared = self.resolve_type(&parameter.ty)?;
        let declared = self.array_of(declared, parameter.dimensions)?;
        self.check_passed_type(declared.ty, needs_complete_type || declared.ty == Type::VOID, location)?;
        if matches!(self.as_object(declared.ty), Some(Object::Stream { .. })) && !written.contains(direction) {
            return self.fail(location, Message::StreamNotInout);
        }
        let head = Head { start: 0, attributes: parameter.attributes, ty: parameter.ty };
        let declarator = Declarator {
            path: Path::simple(parameter.name.unwrap_or(Name::EMPTY), location),
            dimensions: parameter.dimensions,
            parameters: None,
            is_const: false,
            annotations: parameter.annotations,
        };
        let mut declaration = self.declaration_of(&head, &declarator, declared, Subject::Parameter)?;
        if !declaration.is(Qualifiers::OUT) {
            declaration.qualifiers |= Qualifiers::IN;
        }
        Ok(Local { declaration, ty: declared.ty })
    }

    /// A method's signature may name its own struct, which is still being read.
    fn check_passed_type(&mut self, ty: Type, must_be_defined: bool, location: hlslc_source::Location) -> Result<()> {
        if let Some(Object::String | Object::Heap { indexed: true, .. }) = self.as_object(ty) {
            return self.fail(location, Message::NotPassable(ty));
        }
        if self.context.in_template && ty != Type::VOID {
            // Completing an instance here could go on forever; the body and the calls do it.
            return Ok(());
        }
        let is_open = !self.complete(ty) && self.record_scope(ty).is_some();
        let is_value = !self.program.types.contains_resource(ty);
        if must_be_defined && !is_open && is_value { self.require_copyable(ty, location) } else { Ok(()) }
    }

    /// Whether two functions cannot be told apart by a call.
    pub fn has_same_parameters(&self, function: FunctionId, signature: &Signature) -> bool {
        let key = |local: &crate::tree::LocalId| {
            let Local { declaration, ty } = &self.program.locals[*local];
            (*ty, declaration.qualifiers & (Qualifiers::IN | Qualifiers::OUT | Qualifiers::REFERENCE))
        };
        self.routines[function].is_const == signature.routine.is_const
            && self.program.functions[function].parameters.iter().map(key).eq(signature
                .function
                .parameters
                .iter()
                .map(key))
    }

    /// The earlier member of `set` that `signature` declares again.
    pub fn matching_function(&self, set: OverloadSetId, signature: &Signature) -> Option<FunctionId> {
        let members = self.overload_sets[set.index()].members.iter();
        members.filter_map(|member| self.overloads[member.index()].function).find(|&function| {
            self.has_same_parameters(function, signature)
                && self.program.functions[function].scopes == signature.function.scopes
        })
    }

    pub fn add_function(&mut self, signature: Signature) -> FunctionId {
        let function = self.program.functions.push(signature.function);
        self.routines[function] = signature.routine;
        self.schedule_body(function);
        function
    }

    fn schedule_body(&mut self, function: FunctionId) {
        if let Some(Site { in_template: false, .. }) = self.routines[function].body
            && self.is_always_checked(self.program.functions[function].declaration.location)
        {
            self.waiting_bodies.push(function);
        }
    }

    /// Merges a later declaration into `function`. The definition's parameter names and semantics are the ones kept.
    pub fn redeclare(&mut self, function: FunctionId, later: Signature) -> Result<()> {
        let Signature { function: mut new, routine: later } = later;
        let (old, routine) = (&mut self.program.functions[function], &mut self.routines[function]);
        let (name, location, earlier) = (new.declaration.name, new.declaration.location, old.declaration.location);
        let problem = match (routine.body, later.body) {
            _ if old.result != new.result => Some(Message::ResultDiffers(name)),
            (Some(_), Some(_)) => Some(Message::Redefinition(name)),
            _ => None,
        };
        if let Some(problem) = problem {
            self.report(location, problem);
            return Err(self.note(earlier, Message::EarlierDeclaration));
        }
        routine.defaults.extend(later.defaults);
        routine.linkage |= later.linkage;
        routine.attributes = later.attributes.or(routine.attributes.take());
        old.no_inline |= new.no_inline;
        if later.body.is_some() {
            (routine.body, routine.may_skip_outputs) = (later.body, later.may_skip_outputs);
            (new.this, new.no_inline) = (old.this, old.no_inline);
            new.declaration.semantic = new.declaration.semantic.or(old.declaration.semantic);
            *old = new;
            self.schedule_body(function);
        }
        Ok(())
    }
}
