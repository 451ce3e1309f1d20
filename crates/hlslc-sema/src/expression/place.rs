//! Which expressions can be written to.

use crate::checker::Checker;
use crate::messages::Message;
use crate::tree::{Expr, ExprId, ExprKind, Global, GlobalKind, Local};
use hlslc_lang::{NodeKind, Object, Qualifiers, ResourceKind, Type, TypeKind};
use hlslc_source::Location;
use hlslc_syntax::Result;

impl Checker<'_> {
    pub(super) fn require_writable(&mut self, target: ExprId, location: Location) -> Result<()> {
        if !self.options.spirv && self.is_part_of_indices(target) {
            return self.fail(location, Message::NotAssignable("a primitive's indices are written all at once"));
        }
        self.why_read_only(target).map_or(Ok(()), |reason| self.fail(location, Message::NotAssignable(reason)))
    }

    /// Why `argument` can't go to an `out` parameter. A cast converts back, and a resource is only passed along.
    pub(super) fn why_not_output(&self, argument: ExprId) -> Option<&'static str> {
        let Expr { kind, ty, .. } = self.program.expressions[argument];
        match kind {
            ExprKind::Convert(inner) => self.why_not_output(inner),
            _ if self.program.types.contains_resource(ty) => None,
            _ => self.why_read_only(argument),
        }
    }

    pub(super) fn why_read_only(&self, target: ExprId) -> Option<&'static str> {
        const CONSTANT: &str = "it is 'const'";
        match self.program.expressions[target].kind {
            ExprKind::Local(local) => self.program.locals[local].declaration.is(Qualifiers::CONST).then_some(CONSTANT),
            ExprKind::Global(global) => match &self.program.globals[global] {
                Global { kind: GlobalKind::Uniform { .. } | GlobalKind::SpecializationConstant, .. } => {
                    Some("a global that is not 'static' or 'groupshared' is supplied by the application")
                }
                Global { declaration, .. } => declaration.is(Qualifiers::CONST).then_some(CONSTANT),
            },
            ExprKind::This => {
                self.context.function.filter(|&it| self.routines[it].is_const).map(|_| "the method is 'const'")
            }
            ExprKind::Field { base, index } => {
                let field = &self.program.types.as_struct(self.type_of(base))?.fields[index as usize];
                if field.declaration.is(Qualifiers::CONST) { Some(CONSTANT) } else { self.why_read_only(base) }
            }
            ExprKind::Swizzle { base, lanes, count } => {
                let lanes = &lanes[..count.into()];
                let repeats = (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]));
                if repeats { Some("the swizzle names a component twice") } else { self.why_read_only(base) }
            }
            ExprKind::Index { base, .. } | ExprKind::LevelIndex { texture: base, .. } | ExprKind::Contents(base) => {
                self.why_contents_read_only(base)
            }
            ExprKind::BitField { unit: inner, .. }
            | ExprKind::Assign { target: inner, .. }
            | ExprKind::Update { target: inner, is_postfix: false, .. }
            | ExprKind::Comma { second: inner, .. } => self.why_read_only(inner),
            ExprKind::Convert(inner) if self.is_prefix(self.type_of(target), self.type_of(inner)) => {
                self.why_read_only(inner)
            }
            ExprKind::Constant(_) => Some("it is a constant"),
            _ => Some("it is not a variable"),
        }
    }

    /// Whether a cast from `whole` to `part` only leaves scalars out.
    fn is_prefix(&self, part: Type, whole: Type) -> bool {
        self.program.types.flat_count(part) <= self.program.types.flat_count(whole)
            && self.leaves_agree(whole, part, |from, to| from == to)
    }

    fn why_contents_read_only(&self, container: ExprId) -> Option<&'static str> {
        use NodeKind::{DispatchNodeInputRecord, GroupNodeInputRecords, ThreadNodeInputRecord};
        match self.kind(self.type_of(container)) {
            TypeKind::Resource(resource) => (!resource.is_writable()).then_some("the resource is read-only"),
            TypeKind::Object(Object::Node {
                kind: DispatchNodeInputRecord | GroupNodeInputRecords | ThreadNodeInputRecord,
                ..
            })
            | TypeKind::Object(Object::Patch { .. }) => Some("the input is read-only"),
            TypeKind::Object(_) => None,
            _ => self.why_read_only(container),
        }
    }

    /// The variable or object that a place is part of.
    pub(super) fn root_of(&self, place: ExprId) -> ExprId {
        match self.program.expressions[place].kind {
            ExprKind::Field { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::BitField { unit: base, .. } => {
                self.root_of(base)
            }
            ExprKind::Index { base, .. } if self.is_data(self.type_of(base)) => self.root_of(base),
            _ => place,
        }
    }

    /// Whether a place is known to be one thread's own, where atomic operations don't work.
    pub(super) fn is_private(&self, place: ExprId) -> bool {
        match self.program.expressions[self.root_of(place)].kind {
            ExprKind::Local(local) => !self.program.locals[local].declaration.is(Qualifiers::IN | Qualifiers::OUT),
            ExprKind::Global(global) => {
                matches!(self.program.globals[global].kind, GlobalKind::Static | GlobalKind::StaticLocal)
            }
            _ => false,
        }
    }

    /// Whether a place is `groupshared`.
    pub(super) fn is_shared(&self, place: ExprId) -> bool {
        match self.program.expressions[self.root_of(place)].kind {
            ExprKind::Local(local) => self.program.locals[local].declaration.is(Qualifiers::REFERENCE),
            ExprKind::Global(global) => self.program.globals[global].kind == GlobalKind::GroupShared,
            _ => false,
        }
    }

    /// Whether a place is some lanes of an element of a texture or typed buffer.
    pub(super) fn is_part_of_texel(&self, place: ExprId) -> bool {
        let root = self.root_of(place);
        let ExprKind::Index { base, .. } = self.program.expressions[root].kind else { return false };
        let resource = self.program.types.as_resource(self.type_of(base));
        resource.is_some_and(|it| it.kind != ResourceKind::StructuredBuffer && it.element.lanes() > 1)
    }

    /// Notes that the current function reads a value at each vertex, which its callers must allow.
    pub(super) fn note_per_vertex(&mut self, value: ExprId) {
        if let (ExprKind::Local(local), Some(function)) = (self.program.expressions[value].kind, self.context.function)
        {
            self.routines[function].per_vertex.push(local);
        }
    }

    /// Whether a value is known to be part of a parameter, with no `nointerpolation` on the way to it.
    pub(super) fn is_interpolated(&self, value: ExprId) -> bool {
        match self.program.expressions[value].kind {
            ExprKind::Local(local) => {
                let declaration = &self.program.locals[local].declaration;
                declaration.is(Qualifiers::IN) && !declaration.is(Qualifiers::NO_INTERPOLATION)
            }
            ExprKind::Field { base, index } => {
                let field = self.program.types.as_struct(self.type_of(base)).map(|it| &it.fields[index as usize]);
                field.is_some_and(|it| !it.declaration.is(Qualifiers::NO_INTERPOLATION)) && self.is_interpolated(base)
            }
            ExprKind::Swizzle { base, .. } | ExprKind::Index { base, .. } => self.is_interpolated(base),
            _ => false,
        }
    }

    /// Whether a place is part of one primitive's indices in a mesh shader's output.
    fn is_part_of_indices(&self, place: ExprId) -> bool {
        let ExprKind::Local(local) = self.program.expressions[self.root_of(place)].kind else { return false };
        let Local { declaration, ty } = &self.program.locals[local];
        declaration.is(Qualifiers::INDICES)
            && self.type_of(place).is_numeric()
            && self.type_of(place) != self.program.types.innermost(*ty)
    }
}
