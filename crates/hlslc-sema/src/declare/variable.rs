//! Global, static and local variables.

use super::annotation::{INTERPOLATION, Subject};
use super::{Head, index_type};
use crate::checker::{Checker, Context, Owner, Site};
use crate::messages::Message;
use crate::scope::{Entity, Want};
use crate::tree::{ExprId, ExprKind, Global, GlobalId, GlobalKind, Local, StmtKind};
use crate::types::{Qualified, TYPE_MODIFIERS};
use hlslc_lang::{Declaration, LanguageVersion, Object, Qualifiers, Type};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::Name;
use hlslc_syntax::{Declarator, Modifiers, Path, Reported, Result};

index_type!(ConstantId);

/// A `static const` of an included file, whose initialiser is read when the constant is first used.
pub(crate) enum DeferredConstant {
    Waiting { declaration: Declaration, ty: Type, initializer: Site },
    Read(Entity),
}

const STORAGE: Modifiers = Modifiers::STATIC.union(Modifiers::GROUPSHARED);
const ANYWHERE: Modifiers = TYPE_MODIFIERS
    .union(Modifiers::UNSIGNED)
    .union(Modifiers::PRECISE)
    .union(Modifiers::STATIC)
    .union(Modifiers::VOLATILE);

impl Checker<'_> {
    pub(super) fn variable(&mut self, head: &Head, declarator: &Declarator, declared: Qualified) -> Result<()> {
        let (written, location) = (head.ty.modifiers, declarator.path.last.location);
        let subject = match self.context.owner {
            Owner::Body => Subject::Local,
            _ if written.intersects(STORAGE) || declarator.path.is_qualified() => Subject::Static,
            Owner::Buffer(_) => Subject::BufferMember,
            _ => Subject::Uniform,
        };
        if subject == Subject::Local {
            self.allow_modifiers(written, ANYWHERE | Modifiers::UNIFORM, "a local variable", location)?;
        } else {
            let global = Modifiers::GROUPSHARED | Modifiers::EXTERN | Modifiers::UNIFORM | Modifiers::SHARED;
            self.allow_modifiers(written, ANYWHERE | global | INTERPOLATION, "a global variable", location)?;
            self.refuse_together(written, Modifiers::STATIC | Modifiers::EXTERN, location)?;
        }
        match subject {
            Subject::Local | Subject::Static => self.require_copyable(declared.ty, location)?,
            _ => self.require_complete(declared.ty, location)?,
        }
        let declaration = self.declaration_of(head, declarator, declared, subject)?;
        self.check_built_in(&declaration, written)?;
        if !self.program.types.contains_resource(declared.ty) && self.at(T::LeftBrace) {
            return self.fail(self.here(), Message::BracesWithoutEquals);
        }
        self.parse(|parser| parser.skip_effect_state())?;
        let has_initializer = self.eat(T::Equal);
        match subject {
            _ if self.as_object(declared.ty) == Some(Object::String) => self.string(declaration, has_initializer),
            _ if declarator.path.is_qualified() => self.outside_static(declarator, declared.ty, has_initializer),
            Subject::Local if written.contains(Modifiers::STATIC) => {
                self.static_variable(declaration, declared.ty, GlobalKind::StaticLocal, has_initializer)
            }
            Subject::Local => self.local_variable(declaration, declared.ty, has_initializer),
            _ if written.contains(Modifiers::GROUPSHARED) => {
                self.static_variable(declaration, declared.ty, GlobalKind::GroupShared, has_initializer)
            }
            Subject::Static => self.static_variable(declaration, declared.ty, GlobalKind::Static, has_initializer),
            _ => self.uniform_variable(declaration, declared.ty, has_initializer),
        }
    }

    /// `auto name = value`. The initialiser is read once for its type, and again as that of an ordinary variable.
    pub(super) fn auto_variable(&mut self, head: &Head, path: Path) -> Result<()> {
        let declarator = self.parse(|parser| parser.declarator_rest(path))?;
        let start = self.cursor;
        self.expect(T::Equal)?;
        let written = self.parse(|parser| parser.initializer())?;
        let ty = self.unevaluated(written).map(|value| self.natural_type(value))?;
        self.cursor = start;
        self.variable(head, &declarator, Qualified { ty, modifiers: head.ty.modifiers & TYPE_MODIFIERS })
    }

    /// Reads an initialiser, if there is one. An array without a size gets it from there.
    fn initial_value(&mut self, declaration: &Declaration, ty: Type, is_there: bool) -> Result<(Type, Option<ExprId>)> {
        if is_there {
            let written = self.parse(|parser| parser.initializer())?;
            let value = self.initializer(written, ty)?;
            return Ok((self.type_of(value), Some(value)));
        }
        if self.is_unsized(ty) {
            return self.fail(declaration.location, Message::SizeMissing(declaration.name));
        }
        Ok((ty, None))
    }

    /// A `const` scalar with a constant value needs no variable.
    fn as_constant(&self, declaration: &Declaration, value: Option<ExprId>) -> Option<Entity> {
        let value = self.program.expressions[value?];
        match value.kind {
            ExprKind::Constant(constant) if declaration.is(Qualifiers::CONST) => {
                Some(Entity::Constant(constant, value.ty))
            }
            _ => None,
        }
    }

    fn local_variable(&mut self, declaration: Declaration, ty: Type, has_initializer: bool) -> Result<()> {
        let (name, location, is_const) = (declaration.name, declaration.location, declaration.is(Qualifiers::CONST));
        let local = self.program.locals.push(Local { declaration: declaration.clone(), ty });
        self.declare(name, location, Entity::Local(local));
        let (ty, initializer) = self.initial_value(&declaration, ty, has_initializer)?;
        if let Some(constant) = self.as_constant(&declaration, initializer) {
            self.bind(name, constant);
            return Ok(());
        }
        self.program.locals[local].ty = ty;
        if let (true, Some(value)) = (is_const, initializer) {
            self.local_values.insert(local, value);
        }
        self.emit(StmtKind::Declare { local, initializer }, location);
        Ok(())
    }

    fn static_variable(
        &mut self,
        declaration: Declaration,
        ty: Type,
        kind: GlobalKind,
        has_initializer: bool,
    ) -> Result<()> {
        let (name, location) = (declaration.name, declaration.location);
        let may_wait = has_initializer && kind == GlobalKind::Static && declaration.is(Qualifiers::CONST);
        let entity = if may_wait
            && (self.context.in_template || !self.is_always_checked(location))
            && let Some(range) = self.parse(|parser| parser.skip_last_initializer())
        {
            let waiting = DeferredConstant::Waiting { declaration, ty, initializer: self.site(range.start) };
            Entity::Deferred(ConstantId::push(&mut self.constants, waiting))
        } else {
            self.static_entity(declaration, ty, kind, has_initializer)?
        };
        self.declare(name, location, entity);
        Ok(())
    }

    fn static_entity(
        &mut self,
        declaration: Declaration,
        ty: Type,
        kind: GlobalKind,
        has_initializer: bool,
    ) -> Result<Entity> {
        let location = declaration.location;
        let (ty, mut initializer) = self.initial_value(&declaration, ty, has_initializer)?;
        if kind == GlobalKind::GroupShared && initializer.take().is_some() {
            self.report(location, Message::GroupSharedInitializer(declaration.name));
        }
        if let Some(constant) = self.as_constant(&declaration, initializer) {
            return Ok(constant);
        }
        let global = self.program.globals.push(Global { declaration, ty, kind, initializer });
        if kind == GlobalKind::StaticLocal {
            self.emit(StmtKind::DeclareStatic(global), location);
        }
        Ok(Entity::Global(global))
    }

    /// Reads a deferred constant's initialiser, if this is its first use.
    pub fn deferred_constant(&mut self, id: ConstantId) -> Entity {
        let entity = match std::mem::replace(&mut self.constants[id.index()], DeferredConstant::Read(Entity::Invalid)) {
            DeferredConstant::Read(entity) => entity,
            DeferredConstant::Waiting { declaration, ty, initializer } => {
                // While it is being read it stands for itself, which is an error to use.
                self.constants[id.index()] = DeferredConstant::Read(Entity::Deferred(id));
                let read = self.visit(initializer, |checker| {
                    let entity = checker.static_entity(declaration, ty, GlobalKind::Static, true)?;
                    checker.expect(T::Semicolon).map(|()| entity)
                });
                read.unwrap_or(Entity::Invalid)
            }
        };
        self.constants[id.index()] = DeferredConstant::Read(entity);
        entity
    }

    /// `int S::count = 0;`
    fn outside_static(&mut self, declarator: &Declarator, ty: Type, has_initializer: bool) -> Result<()> {
        let name = declarator.path.last;
        let home = self.path_scope(&declarator.path)?.ok_or(Reported)?;
        let member = self.lookup_segment(Some(home), name, Want::Anything)?;
        let Entity::Global(global) = member else {
            return if has_initializer { Err(self.redefinition(name.name, name.location, member)) } else { Ok(()) };
        };
        let inside = Context { scope: self.symbols.transplant(self.context.scope, home), ..self.context };
        let declaration = self.program.globals[global].declaration.clone();
        let (ty, initializer) =
            self.within(inside, |checker| checker.initial_value(&declaration, ty, has_initializer))?;
        let global = &mut self.program.globals[global];
        if global.ty != ty || global.initializer.is_some() && has_initializer {
            return Err(self.redefinition(name.name, name.location, member));
        }
        global.initializer = global.initializer.or(initializer);
        Ok(())
    }

    fn uniform_variable(&mut self, mut declaration: Declaration, mut ty: Type, has_initializer: bool) -> Result<()> {
        let (name, location) = (declaration.name, declaration.location);
        let mut initializer = None;
        if has_initializer || !self.program.types.contains_resource(ty) {
            (ty, initializer) = self.initial_value(&declaration, ty, has_initializer)?;
        }
        if let Some(Object::RayQuery { .. } | Object::Node { .. }) = self.as_object(self.program.types.innermost(ty)) {
            return self.fail(location, Message::NotUniform(ty));
        }
        self.check_binding(&declaration, ty)?;
        let block = if let Owner::Buffer(block) = self.context.owner { Some(block) } else { None };
        let mut kind = GlobalKind::Uniform { block };
        if declaration.annotations().constant_id.is_some() {
            self.check_specialization_constant(&declaration, ty, initializer)?;
            kind = GlobalKind::SpecializationConstant;
        } else if !(declaration.is(Qualifiers::CONST) && self.is_before(LanguageVersion::V2017)) {
            // The application supplies the value. Only HLSL 2016 lets constant expressions use the one written here.
            if initializer.take().is_some() && !self.options.spirv && !self.is_before(LanguageVersion::V2017) {
                self.report(location, Message::UniformInitializer(name));
            }
        }
        let is_copied = self.options.backward_compatible && !declaration.is(Qualifiers::CONST) && self.is_data(ty);
        if !self.options.spirv && self.is_data(ty) {
            // Direct3D's reflection names a buffer's members with their namespaces, and resources without.
            declaration.name = self.qualified_name(self.context.scope, name);
        }
        let mut global = self.program.globals.push(Global { declaration, ty, kind, initializer });
        if is_copied {
            global = self.writable_copy(global);
        }
        self.declare(name, location, Entity::Global(global));
        Ok(())
    }

    fn check_binding(&mut self, declaration: &Declaration, ty: Type) -> Result<()> {
        let (types, has_binding) = (&self.program.types, declaration.annotations().binding.is_some());
        let contents = self.buffer_contents(types.innermost(ty)).filter(|_| types.as_array(ty).is_some());
        let problem = if has_binding && declaration.is(Qualifiers::PUSH_CONSTANT) {
            "is a push constant, so it cannot have a 'vk::binding'"
        } else if has_binding && types.innermost(ty).is_numeric() {
            "is part of a constant buffer, so it cannot have a 'vk::binding' of its own"
        } else if contents.is_some_and(|contents| types.contains_resource(contents)) {
            "is an array of buffers, so its struct cannot hold resources"
        } else {
            return Ok(());
        };
        self.fail(declaration.attribute_location(), Message::Unavailable(declaration.name, problem))
    }

    fn check_built_in(&mut self, declaration: &Declaration, written: Modifiers) -> Result<()> {
        let annotations = declaration.annotations();
        let problem = match (annotations.built_in_input, annotations.built_in_output) {
            (Some(_), Some(_)) => "cannot be both an input and an output",
            (Some(_), _) if !written.contains(Modifiers::STATIC | Modifiers::CONST) => "must be 'static const'",
            (_, Some(_)) if !written.contains(Modifiers::STATIC) => "must be 'static'",
            _ => return Ok(()),
        };
        self.fail(declaration.location, Message::BuiltInVariable(declaration.name, problem))
    }

    fn check_specialization_constant(
        &mut self,
        declaration: &Declaration,
        ty: Type,
        value: Option<ExprId>,
    ) -> Result<()> {
        let problem = match value {
            _ if !self.arithmetic_type(ty).is_scalar() => "must be a scalar",
            None => "needs a default value",
            Some(value) if self.constant(value).is_none() => "needs a constant as its default value",
            _ => return Ok(()),
        };
        self.fail(declaration.location, Message::SpecializationConstant(declaration.name, problem))
    }

    /// Under `-Gec`, a uniform's name means a static variable that starts with its value.
    fn writable_copy(&mut self, uniform: GlobalId) -> GlobalId {
        let Global { ref declaration, ty, .. } = self.program.globals[uniform];
        let declaration = Declaration::new(declaration.name, declaration.location);
        let initializer = Some(self.add(ExprKind::Global(uniform), ty, declaration.location));
        self.program.globals.push(Global { declaration, ty, kind: GlobalKind::Static, initializer })
    }

    /// A `string` is only a name for its text.
    fn string(&mut self, declaration: Declaration, has_initializer: bool) -> Result<()> {
        let mut text = Name::EMPTY;
        if has_initializer {
            let written = self.parse(|parser| parser.initializer())?;
            let value = self.constant_string(written)?;
            text = self.names.intern(&value);
        }
        self.declare(declaration.name, declaration.location, Entity::String(text));
        Ok(())
    }
}
