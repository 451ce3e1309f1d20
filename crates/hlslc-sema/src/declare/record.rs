//! Structs, classes and interfaces, with their bases, fields and bit fields.

use super::annotation::{INTERPOLATION, Subject};
use super::{Head, index_type};
use crate::checker::{Checker, Context, Owner, Site};
use crate::limits::MAX_FIELDS;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, ScopeKind, Want};
use crate::template::Instance;
use crate::types::{Qualified, TYPE_MODIFIERS};
use hlslc_lang::{BitField, Declaration, Field, LanguageVersion, Struct, StructId, Type, TypeKind};
use hlslc_preprocess::TokenKind as T;
use hlslc_source::{Location, Name};
use hlslc_syntax::{self as syntax, AnnotationKind, Declarator, Modifiers, RecordTag, Reported, Result, TypeSyntax};

index_type!(RecordId);

pub(crate) struct Record {
    pub name: Name,
    pub location: Location,
    tag: RecordTag,
    /// The scope that declares it.
    home: ScopeId,
    definition: Option<Definition>,
    /// Made when the record is first named.
    pub ty: Option<Type>,
    /// Its members' scope, from when reading them starts.
    scope: Option<ScopeId>,
    is_complete: bool,
    /// Its fields so far, with those of the structs among them. Walks over a type take this long.
    field_count: u32,
    pub instance: Option<Box<Instance>>,
}

#[derive(Clone, Copy)]
struct Definition {
    /// At the bases, or else the `{`.
    site: Site,
    is_final: bool,
    is_ray_payload: bool,
    tracks_input_sharing: bool,
}

/// Where a field's name leads, within one struct.
#[derive(Clone, Copy)]
pub(crate) struct FieldPlace {
    pub index: u32,
    pub bits: Option<BitField>,
    /// Whether the name is that of a field inside this one.
    pub is_inside: bool,
}

impl Checker<'_> {
    pub fn add_record(&mut self, name: Name, location: Location, tag: RecordTag, home: ScopeId) -> RecordId {
        let record = Record {
            name,
            location,
            tag,
            home,
            definition: None,
            ty: None,
            scope: None,
            is_complete: false,
            field_count: 0,
            instance: None,
        };
        RecordId::push(&mut self.records, record)
    }

    /// `struct S;` or `struct S { ... };`
    pub(super) fn lone_record(&mut self, written: syntax::Record, location: Location) -> Result<()> {
        let record = self.declare_record(written, location)?;
        let (Owner::Record(owner), None) = (self.context.owner, written.name) else { return Ok(()) };
        // A member struct with neither name lends its fields to the struct around it.
        let ty = self.record_type(record);
        self.require_complete(ty, location)?;
        self.add_field(owner, Field::new(Declaration::new(Name::EMPTY, location), ty))
    }

    /// `struct S` or `struct S { ... }` as the type of something.
    pub fn record_specifier(&mut self, written: syntax::Record, location: Location) -> Result<Type> {
        if let (Some(path), None) = (written.name, written.definition)
            && let Some(entity) = self.find_path(&path, Want::TypeOrNamespace)
        {
            let ty = self.named_type(entity, path.last)?.ty;
            if let TypeKind::Enum { .. } = self.kind(ty) {
                return self.fail(location, Message::WrongTag(ty));
            }
            return Ok(ty);
        }
        let record = self.declare_record(written, location)?;
        Ok(self.record_type(record))
    }

    fn declare_record(&mut self, written: syntax::Record, location: Location) -> Result<RecordId> {
        let (name, location) =
            written.name.map_or((Name::EMPTY, location), |path| (path.last.name, path.last.location));
        self.check_record_attributes(written);
        let known = match written.name {
            Some(path) if path.last.arguments.is_some() => return self.fail(location, Message::NotATemplate(name)),
            Some(path) if path.is_qualified() => Some(self.lookup_path(&path, Want::TypeOrNamespace)?),
            Some(_) => self.declared_here(name, Want::TypeOrNamespace),
            None => None,
        };
        let record = match known {
            Some(Entity::Record(record)) if written.definition.is_none() => return Ok(record),
            Some(Entity::Record(record)) if self.records[record.index()].definition.is_none() => record,
            Some(other) => return Err(self.redefinition(name, location, other)),
            None => {
                let home = self.record_home();
                let record = self.add_record(name, location, written.tag, home);
                if !name.is_empty() {
                    self.bind(name, Entity::Record(record));
                }
                record
            }
        };
        let home = self.records[record.index()].home;
        // A library describes all of its payloads, used or not.
        let is_described = self.options.payload_qualifiers && !written.attributes.is_empty();
        if self.set_definition(record, written, home)
            && !self.context.in_template
            && (is_described || self.is_always_checked(location))
        {
            let ty = self.record_type(record);
            self.complete(ty);
        }
        Ok(record)
    }

    /// A local struct may be read after its function, so it gets a copy of the local names that it can use.
    fn record_home(&mut self) -> ScopeId {
        if self.context.owner != Owner::Body {
            return self.context.scope;
        }
        let locals = self.symbols.locals_from(self.context.body_floor);
        let usable = locals.filter(|(_, entity)| !matches!(entity, Entity::Local(_))).collect();
        self.symbols.add_bindings(self.context.scope, usable)
    }

    pub fn check_record_attributes(&mut self, written: syntax::Record) {
        for attribute in written.attributes.iter() {
            let attribute = self.tree[attribute];
            let name = self.attribute_name(&attribute);
            if name.is_some_and(|name| {
                attribute.namespace.is_none()
                    && !matches!(name.as_str(), "raypayload" | "nodetrackrwinputsharing" | "maybe_unused" | "nodiscard")
            }) {
                self.report(attribute.location, Message::StructAttribute(attribute.name));
            }
        }
    }

    /// Notes where the members of `written` are, if it has any. They see `scope`.
    pub fn set_definition(&mut self, record: RecordId, written: syntax::Record, scope: ScopeId) -> bool {
        let Some(range) = written.definition else { return false };
        let has =
            |name: &str| self.tree[written.attributes].iter().any(|it| self.names[it.name].eq_ignore_ascii_case(name));
        let definition = Definition {
            site: Site { scope, ..self.site(range.start) },
            is_final: written.is_final,
            is_ray_payload: has("raypayload"),
            tracks_input_sharing: has("NodeTrackRWInputSharing"),
        };
        let record = &mut self.records[record.index()];
        (record.definition, record.tag) = (Some(definition), written.tag);
        true
    }

    pub fn record_type(&mut self, id: RecordId) -> Type {
        let Record { name, location, home, ty, .. } = self.records[id.index()];
        if let Some(ty) = ty {
            return ty;
        }
        let name = self.qualified_name(home, name);
        let ty = self.program.types.add_struct(Struct::new(name, location, Vec::new()));
        self.struct_records.push(id);
        self.records[id.index()].ty = Some(ty);
        ty
    }

    fn struct_id(&self, ty: Type) -> Option<StructId> {
        if let TypeKind::Struct(id) = self.kind(ty) { Some(id) } else { None }
    }

    pub fn record_of(&self, ty: Type) -> Option<RecordId> {
        Some(self.struct_records[self.struct_id(ty)?.as_u32() as usize])
    }

    pub fn record_scope(&self, ty: Type) -> Option<ScopeId> {
        self.records[self.record_of(ty)?.index()].scope
    }

    /// The namespace or record that declares a struct or enum.
    pub fn home_of(&self, ty: Type) -> Option<ScopeId> {
        let declared_in = match self.kind(ty) {
            TypeKind::Enum { id, .. } => self.symbols.scope(self.enumerations[id as usize].scope).parent?,
            _ => self.records[self.record_of(ty)?.index()].home,
        };
        Some(self.symbols.home(declared_in))
    }

    /// `typedef struct { ... } Name;` gives the struct that name.
    pub(super) fn name_unnamed_struct(&mut self, ty: Type, name: Name) {
        if let Some(id) = self.struct_id(ty)
            && self.program.types.structs[id].name.is_empty()
        {
            self.program.types.structs[id].name = self.qualified_name(self.context.scope, name);
        }
    }

    pub fn built_in_struct(&mut self, name: Name, fields: &[(&str, Type)]) -> Type {
        let record = self.add_record(name, Location::NONE, RecordTag::Struct, ScopeId::BUILT_IN);
        let ty = self.record_type(record);
        for &(name, field) in fields {
            let declaration = Declaration::new(self.names.intern(name), Location::NONE);
            self.fields_mut(record).push(Field::new(declaration, field));
        }
        let scope = self.symbols.add_scope(Some(ScopeId::BUILT_IN), ScopeKind::Record(record), name);
        let record = &mut self.records[record.index()];
        (record.scope, record.is_complete) = (Some(scope), true);
        ty
    }

    fn struct_mut(&mut self, record: RecordId) -> &mut Struct {
        let ty = self.record_type(record);
        let TypeKind::Struct(id) = self.kind(ty) else { unreachable!("a record's type is a struct") };
        &mut self.program.types.structs[id]
    }

    fn fields_mut(&mut self, record: RecordId) -> &mut Vec<Field> {
        &mut self.struct_mut(record).fields
    }

    /// Reads a struct's members if that has not been done. Tells whether `ty` is complete.
    pub fn complete(&mut self, ty: Type) -> bool {
        let Some(id) = self.record_of(ty) else { return true };
        let record = &self.records[id.index()];
        if record.scope.is_none() {
            match record.instance {
                Some(_) => self.define_instance(id),
                None => self.define(id),
            }
        }
        self.records[id.index()].is_complete
    }

    /// A record's name without template arguments.
    fn plain_name(&self, record: &Record) -> Name {
        record.instance.as_ref().map_or(record.name, |instance| self.templates[instance.template].name)
    }

    /// Reads the members of a record, if it has a definition.
    pub fn define(&mut self, id: RecordId) {
        let Record { name, tag, definition: Some(definition), .. } = self.records[id.index()] else { return };
        let own_name = self.plain_name(&self.records[id.index()]);
        let scope = self.symbols.add_scope(Some(definition.site.scope), ScopeKind::Record(id), name);
        self.symbols.bind(scope, own_name, Entity::Record(id), 0);
        self.records[id.index()].scope = Some(scope);
        let data = self.struct_mut(id);
        data.is_class = tag == RecordTag::Class;
        (data.is_ray_payload, data.tracks_input_sharing) = (definition.is_ray_payload, definition.tracks_input_sharing);
        let _ = self.visit(definition.site, |checker| {
            while let Some(base) = checker.parse(|parser| parser.base())? {
                let _ = checker.base(id, &base);
            }
            checker.context = Context { scope, owner: Owner::Record(id), ..checker.context };
            checker.braced_declarations()
        });
        self.records[id.index()].is_complete = true;
        if definition.is_ray_payload && self.options.payload_qualifiers {
            let ty = self.record_type(id);
            self.check_payload_fields(ty);
        }
    }

    fn base(&mut self, record: RecordId, written: &TypeSyntax) -> Result<()> {
        let (ty, location) = (self.resolve_type(written)?.ty, written.location);
        self.require_complete(ty, location)?;
        let Some(base) = self.record_of(ty) else { return self.fail(location, Message::BaseNotAStruct(ty)) };
        let base = &self.records[base.index()];
        if base.definition.is_some_and(|definition| definition.is_final) {
            return self.fail(location, Message::FinalBase(ty));
        }
        if base.tag == RecordTag::Interface {
            return Ok(());
        }
        let field = Field::new(Declaration::new(self.plain_name(base), location), ty);
        self.add_field(record, Field { is_base: true, ..field })
    }

    fn add_field(&mut self, record: RecordId, field: Field) -> Result<()> {
        let inner = self.record_of(self.program.types.innermost(field.ty));
        self.records[record.index()].field_count +=
            1 + inner.map_or(0, |inner| self.records[inner.index()].field_count);
        if self.records[record.index()].field_count > MAX_FIELDS {
            return Err(self.give_up(field.declaration.location, Message::TooManyFields(MAX_FIELDS)));
        }
        self.fields_mut(record).push(field);
        Ok(())
    }

    pub(super) fn field(
        &mut self,
        record: RecordId,
        head: &Head,
        declarator: &Declarator,
        declared: Qualified,
    ) -> Result<()> {
        let (name, location, ty) = (declarator.path.last.name, declarator.path.last.location, declared.ty);
        let allowed = TYPE_MODIFIERS | INTERPOLATION | Modifiers::UNSIGNED | Modifiers::PRECISE | Modifiers::VOLATILE;
        self.allow_modifiers(head.ty.modifiers, allowed | Modifiers::UNIFORM, "a field", location)?;
        self.require_complete(ty, location)?;
        if self.is_unsized(ty) {
            return self.fail(location, Message::SizeMissing(name));
        }
        let owner = self.record_type(record);
        if !name.is_empty() && self.own_field(owner, name).is_some() {
            return self.fail(location, Message::Redefinition(name));
        }
        let mut declaration = self.declaration_of(head, declarator, declared, Subject::Field)?;
        match self.bit_width(declarator, &mut declaration)? {
            Some(width) => self.bit_field(record, declaration, ty, width)?,
            None => self.add_field(record, Field::new(declaration, ty))?,
        }
        if self.at(T::Equal) {
            return self.fail(location, Message::FieldInitializer);
        }
        Ok(())
    }

    /// The width after a field's `:`. A lone name is a semantic, unless it names a constant.
    fn bit_width(&mut self, declarator: &Declarator, declaration: &mut Declaration) -> Result<Option<i64>> {
        let Some(annotation) = declarator.annotations.get(0).map(|first| self.tree[first]) else { return Ok(None) };
        match annotation.kind {
            AnnotationKind::BitWidth(width) => {
                self.require_version(LanguageVersion::V2021, "bit fields", annotation.location)?;
                self.constant_integer(width).map(Some)
            }
            AnnotationKind::Semantic(name) if self.context.in_template => match self.lookup(name, Want::Anything) {
                Some(Entity::Constant(width, _)) => {
                    declaration.semantic = None;
                    Ok(Some(width.to_int()))
                }
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// Bit fields share a unit while their types have one size and there is room.
    fn bit_field(&mut self, record: RecordId, declaration: Declaration, ty: Type, width: i64) -> Result<()> {
        let scalar = self.arithmetic_type(ty);
        if !scalar.is_scalar() || scalar.element().is_float() {
            return self.fail(declaration.location, Message::BitFieldType(ty));
        }
        let (size, name) = (scalar.element().bits(), Some(declaration.name).filter(|name| !name.is_empty()));
        let least = u32::from(name.is_some());
        if !(least.into()..=size.into()).contains(&width) {
            return self.fail(declaration.location, Message::OutOfRange(width, least, size));
        }
        let last = self.fields_mut(record).last().and_then(|unit| Some((unit.ty, *unit.bit_fields.last()?)));
        let used = last.filter(|&(unit, bits)| self.arithmetic_type(unit).element().bits() == size && bits.width > 0);
        let offset =
            used.map(|(_, bits)| bits.offset + bits.width).filter(|&used| i64::from(used) + width <= size.into());
        let fields = self.fields_mut(record);
        if offset.is_none() {
            if width == 0 {
                return Ok(());
            }
            fields.push(Field::new(declaration, ty));
        }
        let unit = fields.last_mut().ok_or(Reported)?;
        unit.bit_fields.push(BitField { name, ty, offset: offset.unwrap_or(0), width: width as u8 });
        Ok(())
    }

    /// The field `name` of `ty` itself, not of a base; or the unnamed member that has it.
    pub fn own_field(&self, ty: Type, name: Name) -> Option<FieldPlace> {
        self.program.types.as_struct(ty)?.fields.iter().zip(0..).find_map(|(field, index)| {
            if field.bit_fields.is_empty() {
                let is_inside = field.declaration.name.is_empty() && self.own_field(field.ty, name).is_some();
                let is_it = field.declaration.name == name && !field.is_base;
                return (is_it || is_inside).then_some(FieldPlace { index, bits: None, is_inside });
            }
            let bits = field.bit_fields.iter().find(|bits| bits.name == Some(name))?;
            Some(FieldPlace { index, bits: Some(*bits), is_inside: false })
        })
    }

    /// The direct bases, which are also the first fields.
    pub fn bases(&self, ty: Type) -> impl Iterator<Item = Type> {
        let fields = self.program.types.as_struct(ty).map_or(&[][..], |definition| &definition.fields);
        fields.iter().take_while(|field| field.is_base).map(|field| field.ty)
    }

    /// Whether `ty` is `base` or derives from it.
    pub fn is_kind_of(&self, ty: Type, base: Type) -> bool {
        ty == base || self.bases(ty).any(|direct| self.is_kind_of(direct, base))
    }
}
