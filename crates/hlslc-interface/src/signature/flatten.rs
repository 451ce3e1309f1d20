//! Takes parameters apart into signature elements.

use hlslc_lang::layout::matrix_vectors;
use hlslc_lang::{Declaration, Domain, Qualifiers, Scalar, Semantic, ShaderModel, Shape, Type, TypeKind, Types};
use hlslc_source::{Diagnostics, Location, Names};
use smallvec::SmallVec;

use super::{Interpolation, Leaf, MAX_ROWS, Packing, SignatureElement, SignatureKind, Signatures, checks, pack};
use crate::messages::{Places, SignatureError};
use crate::semantic::{Role, SignaturePoint, SystemValue, split_index};

#[derive(Clone, Copy, Debug)]
pub struct SignatureOptions {
    pub model: ShaderModel,
    pub packing: Packing,
    /// `-Gec`: Direct3D 9's semantics stand for system values.
    pub legacy_semantics: bool,
}

/// One direction of a parameter, or a return value.
#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub declaration: &'a Declaration,
    /// The type of one vertex, where the parameter is a patch, a stream or an array of vertices.
    pub ty: Type,
    pub point: SignaturePoint,
    pub stream: u8,
    /// A patch constant function's patches add no elements: they name those of the hull shader.
    pub names_existing: bool,
}

/// Collects an entry point's parameters. DXC puts the return value first.
pub struct SignatureBuilder<'a> {
    types: &'a Types,
    names: &'a Names,
    diagnostics: &'a mut Diagnostics,
    options: SignatureOptions,
    /// Where the entry point is declared.
    entry: Location,
    signatures: Signatures,
    /// The values with operations of their own that have been declared.
    intrinsics: Vec<SignatureElement>,
}

/// A leaf of a parameter's type.
struct Member<'a> {
    declaration: &'a Declaration,
    ty: Type,
    /// The outermost semantic on the way to the leaf.
    semantic: Option<Semantic>,
    /// The innermost interpolation on the way to the leaf.
    interpolation: Interpolation,
    indices: SmallVec<[u32; 4]>,
}

/// How many scalars, vectors and matrices a type has, counting each array as one element.
pub fn leaf_count(types: &Types, ty: Type) -> usize {
    match types.as_struct(types.innermost(ty)) {
        Some(definition) => definition.fields.iter().map(|field| leaf_count(types, field.ty)).sum(),
        None => 1,
    }
}

/// The rows and columns of a numeric type.
fn rows_and_columns(ty: Type, declaration: &Declaration) -> (u32, u32) {
    match ty.shape() {
        Shape::Matrix { rows, columns } => matrix_vectors(rows, columns, declaration.is(Qualifiers::ROW_MAJOR)),
        shape => (1, shape.lanes()),
    }
}

impl<'a> SignatureBuilder<'a> {
    pub fn new(
        types: &'a Types,
        names: &'a Names,
        options: SignatureOptions,
        entry: Location,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self { types, names, diagnostics, options, entry, signatures: Signatures::default(), intrinsics: Vec::new() }
    }

    pub fn names(&self) -> &'a Names {
        self.names
    }

    /// Gives the parameter's leaves, in the order of their declaration.
    pub fn add(&mut self, parameter: Parameter<'a>) -> Vec<Leaf> {
        if self.types.flat_count(parameter.ty) > (8 * MAX_ROWS).into() {
            self.report(SignatureError::TooLarge, parameter.declaration.location);
            return vec![Leaf::Invalid; leaf_count(self.types, parameter.ty)];
        }
        let mut members = Vec::new();
        self.collect(parameter.declaration, parameter.ty, None, Interpolation::Undefined, &mut members);
        self.number_rows(parameter.declaration, parameter.ty, &mut members);
        let place = |member: Member| {
            let is_field = parameter.declaration.semantic.is_none();
            let location = member.semantic.map_or(member.declaration.location, |semantic| semantic.location);
            self.element(&parameter, member).and_then(|element| self.place(&parameter, element)).unwrap_or_else(
                |error| {
                    let parameter = if is_field { parameter.declaration.location } else { location };
                    error.report(Places { semantic: location, parameter, entry: self.entry }, self.diagnostics);
                    Leaf::Invalid
                },
            )
        };
        members.into_iter().map(place).collect()
    }

    /// Checks the signatures as a whole and gives the elements their registers.
    pub fn finish(mut self, domain: Option<Domain>) -> Signatures {
        for kind in SignatureKind::ALL {
            pack::pack(&mut self.signatures[kind], self.options.packing);
            for index in 0..self.signatures[kind].len() {
                let elements = &self.signatures[kind];
                if let Err(error) = checks::check_placed(&elements[index], &elements[..index], domain) {
                    self.report(error, elements[index].location);
                }
            }
        }
        self.signatures
    }

    fn report(&mut self, error: SignatureError, location: Location) {
        error.report(Places { semantic: location, parameter: location, entry: self.entry }, self.diagnostics);
    }

    fn collect(
        &self,
        declaration: &'a Declaration,
        ty: Type,
        semantic: Option<Semantic>,
        interpolation: Interpolation,
        members: &mut Vec<Member<'a>>,
    ) {
        let semantic = semantic.or(declaration.semantic);
        let own = Interpolation::from_qualifiers(declaration.qualifiers);
        let interpolation = if own == Interpolation::Undefined { interpolation } else { own };
        let ty = self.types.innermost(ty);
        match self.types.as_struct(ty) {
            Some(definition) => definition
                .fields
                .iter()
                .for_each(|field| self.collect(&field.declaration, field.ty, semantic, interpolation, members)),
            None => members.push(Member { declaration, ty, semantic, interpolation, indices: SmallVec::new() }),
        }
    }

    /// Finds the outermost semantics, and counts each one's index up through all that lies under it.
    fn number_rows(&self, declaration: &Declaration, ty: Type, members: &mut [Member]) {
        let Some(semantic) = declaration.semantic else {
            let Some(definition) = self.types.as_struct(self.types.innermost(ty)) else { return };
            for _ in 0..self.types.flat_length(ty).unwrap_or(0).min(MAX_ROWS + 1) {
                self.for_fields(&definition.fields, members, |field, members| {
                    self.number_rows(&field.declaration, field.ty, members);
                });
            }
            return;
        };
        let earlier = members.iter().filter_map(|member| member.indices.last()).max();
        let mut next = earlier.map_or(split_index(&self.names[semantic.name]).1, |last| last.wrapping_add(1));
        self.count_rows(ty, members, &mut next);
    }

    fn count_rows(&self, ty: Type, members: &mut [Member], next: &mut u32) {
        for _ in 0..self.types.flat_length(ty).unwrap_or(0).min(MAX_ROWS + 1) {
            match self.types.kind(self.types.innermost(ty)) {
                TypeKind::Struct(id) => self.for_fields(&self.types.structs[id].fields, members, |field, members| {
                    self.count_rows(field.ty, members, next);
                }),
                TypeKind::Numeric(..) => {
                    for _ in 0..rows_and_columns(members[0].ty, members[0].declaration).0 {
                        members[0].indices.push(*next);
                        *next = next.wrapping_add(1);
                    }
                }
                _ => {}
            }
        }
    }

    /// Visits each field with the members that lie in it.
    fn for_fields(
        &self,
        fields: &[hlslc_lang::Field],
        mut members: &mut [Member],
        mut visit: impl FnMut(&hlslc_lang::Field, &mut [Member]),
    ) {
        for field in fields {
            let (own, rest) = members.split_at_mut(leaf_count(self.types, field.ty));
            visit(field, own);
            members = rest;
        }
    }

    fn element(&self, parameter: &Parameter, member: Member) -> Result<SignatureElement, SignatureError> {
        let point = parameter.point;
        let member_name = || self.names[member.declaration.name].to_owned();
        if !member.ty.is_numeric() {
            return Err(SignatureError::NotData(member_name()));
        }
        let semantic = member.semantic.ok_or_else(|| SignatureError::NoSemantic(member_name(), point))?;
        let written = split_index(&self.names[semantic.name]).0;
        let legacy = SystemValue::from_legacy_name(written, point).filter(|_| self.options.legacy_semantics);
        let value =
            legacy.or(SystemValue::from_name(written)).ok_or_else(|| SignatureError::Unknown(written.into()))?;
        let role = value.role(point).ok_or_else(|| SignatureError::Misplaced(written.into(), point))?;
        if self.options.model < value.least_model() {
            return Err(SignatureError::TooNew(value));
        }
        if member.indices.is_empty() {
            return Err(SignatureError::TooLarge);
        }
        let system_value = if role == Role::Arbitrary { SystemValue::None } else { value };
        let scalar = match member.ty.element() {
            Scalar::Bool if system_value == SystemValue::IsFrontFace => Scalar::U32,
            _ if member.declaration.is(Qualifiers::UNSIGNED_ENUM) => Scalar::U32,
            scalar => scalar,
        };
        let interpolation = match member.interpolation {
            Interpolation::Undefined if point == SignaturePoint::MeshPrimitiveOut => Interpolation::Constant,
            _ if !point.interpolates() => Interpolation::Undefined,
            Interpolation::Undefined
                if scalar.is_float() && !member.declaration.is(Qualifiers::UNORM | Qualifiers::SNORM) =>
            {
                Interpolation::Linear
            }
            Interpolation::Undefined => Interpolation::Constant,
            declared => declared,
        };
        let is_position = system_value == SystemValue::Position;
        let element = SignatureElement {
            name: if system_value == SystemValue::None { written } else { value.name() }.to_owned(),
            indices: member.indices,
            system_value,
            role,
            point,
            scalar,
            normalization: member.declaration.normalization(),
            interpolation: if is_position { interpolation.without_perspective() } else { interpolation },
            columns: rows_and_columns(member.ty, member.declaration).1.min(u8::MAX.into()) as u8,
            stream: parameter.stream,
            start: None,
            used: 0,
            dynamically_indexed: 0,
            location: semantic.location,
        };
        checks::check_alone(&element)?;
        Ok(element)
    }

    fn place(&mut self, parameter: &Parameter, element: SignatureElement) -> Result<Leaf, SignatureError> {
        let kind = SignatureKind::of(element.point);
        let (elements, value) = (&mut self.signatures[kind], element.system_value);
        let id = elements.len() as u32;
        if parameter.names_existing {
            let is_same = |other: &SignatureElement| {
                other.name.eq_ignore_ascii_case(&element.name) && other.indices[0] == element.indices[0]
            };
            let id =
                elements.iter().position(is_same).ok_or_else(|| SignatureError::NotInHull(element.name.clone()))?;
            let found = &elements[id];
            let fits =
                found.scalar == element.scalar && found.rows() >= element.rows() && found.columns >= element.columns;
            return if fits {
                Ok(Leaf::Element(kind, id as u32))
            } else {
                Err(SignatureError::NotInHull(element.name))
            };
        }
        match element.role {
            Role::Intrinsic => {
                checks::check_distinct(&element, self.intrinsics.iter().filter(|other| other.point == element.point))?;
                self.intrinsics.push(element);
                Ok(Leaf::Intrinsic(value))
            }
            Role::Target => {
                let row = |index: &u32| SignatureElement { indices: [*index][..].into(), ..element.clone() };
                elements.extend(element.indices.iter().map(row));
                Ok(Leaf::Targets(id))
            }
            role => {
                elements.push(element);
                Ok(if role == Role::Shadow { Leaf::Intrinsic(value) } else { Leaf::Element(kind, id) })
            }
        }
    }
}
