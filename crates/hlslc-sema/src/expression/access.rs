//! Fields, swizzles and subscripts.

use super::literal::is_literal;
use crate::checker::{Checker, Context};
use crate::messages::Message;
use crate::scope::{Entity, Want};
use crate::tree::{ExprId, ExprKind};
use hlslc_lang::{Access, Constant, Dimension, LanguageVersion, NodeKind, Object, Operation, ResourceKind};
use hlslc_lang::{ResourceType, Scalar, Shape, Type, TypeKind};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Expression, ExpressionKind, Id, Path, Reported, Result, Segment};
use smallvec::SmallVec;

type Lanes = SmallVec<[u8; 4]>;

/// `xyz` or `rgb`.
fn vector_lanes(text: &str, length: u32) -> Option<Lanes> {
    let lanes_in =
        |set: &str| text.chars().map(|letter| set[..length as usize].find(letter).map(|lane| lane as u8)).collect();
    Option::or_else(lanes_in("xyzw"), || lanes_in("rgba"))
}

/// `_m00_m11` or `_11_22`.
fn matrix_lanes(text: &str, rows: u32, columns: u32) -> Option<Lanes> {
    let (separator, first) = if text.starts_with("_m") { ("_m", b'0') } else { ("_", b'1') };
    let lane = |part: &str| {
        let &[row, column] = part.as_bytes() else { return None };
        let (row, column) = (row.checked_sub(first)?, column.checked_sub(first)?);
        (u32::from(row) < rows && u32::from(column) < columns).then(|| row * columns as u8 + column)
    };
    text.strip_prefix(separator)?.split(separator).map(lane).collect()
}

impl Checker<'_> {
    pub(super) fn member(&mut self, object: Id<Expression>, path: &Path) -> Result<ExprId> {
        self.expression(object).and_then(|object| self.member_of(object, path))
    }

    fn member_of(&mut self, object: ExprId, path: &Path) -> Result<ExprId> {
        let object = self.unwrapped(object);
        let (ty, Segment { name, location, .. }) = (self.type_of(object), path.last);
        if self.arithmetic_type(ty).is_numeric() {
            return self.swizzle(object, name, location);
        }
        if !path.is_qualified()
            && let Some(field) = self.field_of(object, name, location)
        {
            return Ok(field);
        }
        if let (Some((_, Some(length))), "Length") = (self.program.types.as_array(ty), &self.names[name]) {
            if !self.is_before(LanguageVersion::V2017) && self.as_object(ty).is_none() {
                return self.fail(location, Message::Unavailable(name, "exists only in HLSL 2016"));
            }
            return Ok(self.add_constant(Constant::from_int(Scalar::U32, length.into()), location));
        }
        match self.member_entity(ty, path)? {
            Entity::Field(owner) => self.base_field(object, owner, path.last),
            entity => self.entity_value(entity, path.last),
        }
    }

    /// What `path` means after the `.` of a `ty`.
    pub(super) fn member_entity(&mut self, ty: Type, path: &Path) -> Result<Entity> {
        let own = self.record_scope(ty);
        let scope = match own {
            Some(own) if path.is_qualified() => {
                let inside = Context { scope: own, ..self.context };
                match self.quietly(|checker| checker.within(inside, |checker| checker.path_scope(path))) {
                    Some(scope) => scope,
                    None => self.path_scope(path)?,
                }
            }
            _ => own,
        };
        let found = scope.and_then(|scope| self.lookup_in(scope, path.last.name, Want::Anything));
        found.ok_or_else(|| self.unknown_member(ty, path.last.name, path.last.location))
    }

    /// The field `name` that the type of `object` itself declares.
    fn field_of(&mut self, object: ExprId, name: Name, location: Location) -> Option<ExprId> {
        let ty = self.type_of(object);
        let place = self.own_field(ty, name)?;
        let kind = ExprKind::Field { base: object, index: place.index };
        let unit = self.add(kind, self.program.types.member(ty, place.index), location);
        Some(match place.bits {
            Some(bits) => {
                self.add(ExprKind::BitField { unit, offset: bits.offset, width: bits.width }, bits.ty, location)
            }
            None if place.is_inside => self.field_of(unit, name, location)?,
            None => unit,
        })
    }

    pub(super) fn base_field(&mut self, object: ExprId, owner: Type, name: Segment) -> Result<ExprId> {
        let Some(part) = self.upcast(object, owner) else {
            return self.fail(name.location, Message::NeedsObject(name.name));
        };
        self.field_of(part, name.name, name.location).ok_or(Reported)
    }

    /// A field that is named without an object: one of `this`.
    pub(super) fn implicit_field(&mut self, owner: Type, name: Segment) -> Result<ExprId> {
        let this = match self.context.function.and_then(|function| self.program.functions[function].this) {
            _ if self.context.is_unevaluated => owner,
            Some(this) => this,
            None => return self.fail(name.location, Message::NeedsObject(name.name)),
        };
        let this = self.add(ExprKind::This, this, name.location);
        self.base_field(this, owner, name)
    }

    fn swizzle(&mut self, object: ExprId, name: Name, location: Location) -> Result<ExprId> {
        let ty = self.arithmetic_type(self.type_of(object));
        let picked = match ty.shape() {
            Shape::Matrix { rows, columns } => matrix_lanes(&self.names[name], rows, columns),
            shape => vector_lanes(&self.names[name], shape.lanes()),
        };
        let Some(picked) = picked.filter(|picked| picked.len() <= 4) else {
            return self.fail(location, Message::BadSwizzle(name, ty));
        };
        let (base, count) = (self.converted(object, ty), picked.len());
        if ty.is_scalar() && count == 1 {
            return Ok(base);
        }
        let mut lanes = [0; 4];
        lanes[..count].copy_from_slice(&picked);
        let kind = ExprKind::Swizzle { base, lanes, count: count as u8 };
        Ok(self.add(kind, Type::with_lanes(ty.element(), count as u32), location))
    }

    pub(super) fn index(&mut self, base: Id<Expression>, index: Id<Expression>, location: Location) -> Result<ExprId> {
        if let ExpressionKind::Index(inner, level) = self.tree[base].kind
            && let ExpressionKind::Member(texture, name) = self.tree[inner].kind
            && matches!(&self.names[name], "mips" | "sample")
        {
            let (object, member) = (self.expression(texture)?, Path::simple(name, self.tree[inner].location));
            let (level, index) = (self.expression(level)?, self.expression(index)?);
            return self.level_index(object, &member, level, index, location);
        }
        let (base, index) = (self.expression(base)?, self.expression(index)?);
        self.index_of(base, index, location)
    }

    fn index_of(&mut self, base: ExprId, index: ExprId, location: Location) -> Result<ExprId> {
        let base = self.unwrapped(base);
        if let Some(call) = self.operator_call("[]", &[base, index], location) {
            return call;
        }
        let ty = self.type_of(base);
        let element = match self.kind(ty) {
            TypeKind::Resource(resource) => return self.resource_index(base, resource, index, location),
            TypeKind::Object(Object::Heap { sampler, indexed: false }) => {
                let (index, ty) =
                    (self.convert(index, Type::U32)?, self.object_type(Object::Heap { sampler, indexed: true }));
                return Ok(self.add(ExprKind::HeapIndex { index, is_sampler: sampler }, ty, location));
            }
            TypeKind::Object(Object::Node { kind, record }) => {
                return self.node_index(base, kind, record, index, location);
            }
            TypeKind::Array { .. } | TypeKind::Object(Object::Patch { .. }) => self.program.types.member(ty, 0),
            TypeKind::Numeric(..) if !ty.is_scalar() => self.program.types.member(ty, 0),
            _ => return self.fail(location, Message::NoSubscript(ty)),
        };
        let index = self.subscript(index)?;
        let count = self.program.types.member_count(ty);
        if let Some(at) = self.as_folded(index).map(Constant::to_int)
            && (at < 0 || count > 0 && at >= count.into())
            && !self.context.is_unreachable
            && !self.context.in_template
            && (ty.is_numeric() || at < 0 || !self.options.spirv)
        {
            return self.fail(location, Message::OutOfBounds(at, ty));
        }
        Ok(self.add(ExprKind::Index { base, index }, element, location))
    }

    /// An index as an integer scalar.
    fn subscript(&mut self, index: ExprId) -> Result<ExprId> {
        let ty = self.arithmetic_type(self.type_of(index));
        if ty.is_numeric() && ty.lanes() > 1 {
            return self.fail(self.location_of(index), Message::OperandType("[]", ty));
        }
        match ty.is_numeric() && ty.element().is_integer() {
            true if is_literal(ty) => self.convert(index, Type::I32),
            true if ty.is_scalar() => Ok(self.converted(index, ty)),
            true => self.convert(index, Type::scalar(ty.element())),
            false => self.convert(index, Type::U32),
        }
    }

    fn resource_index(
        &mut self,
        base: ExprId,
        resource: ResourceType,
        index: ExprId,
        location: Location,
    ) -> Result<ExprId> {
        let lanes = match resource.kind {
            ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape)
                if shape.dimension != Dimension::Cube =>
            {
                shape.coordinates()
            }
            ResourceKind::TypedBuffer => 1,
            ResourceKind::StructuredBuffer if !matches!(resource.access, Access::Append | Access::Consume) => 1,
            _ => return self.fail(location, Message::NoSubscript(self.type_of(base))),
        };
        let index = self.convert(index, Type::with_lanes(Scalar::U32, lanes))?;
        Ok(self.add(ExprKind::Index { base, index }, resource.element, location))
    }

    /// `texture.mips[level][coordinate]` or `texture.sample[index][coordinate]`, or the same on a struct's field.
    fn level_index(
        &mut self,
        texture: ExprId,
        member: &Path,
        level: ExprId,
        coordinate: ExprId,
        location: Location,
    ) -> Result<ExprId> {
        if let Some(resource) = self.program.types.as_resource(self.type_of(texture))
            && let Some(shape) = resource.texture_shape().filter(|shape| shape.dimension != Dimension::Cube)
            && if member.last.name == Name::SAMPLE { shape.multisampled } else { resource.has_levels() }
        {
            let level = self.convert(level, Type::U32)?;
            let coordinate = self.convert(coordinate, Type::with_lanes(Scalar::U32, shape.coordinates()))?;
            return Ok(self.add(ExprKind::LevelIndex { texture, level, coordinate }, resource.element, location));
        }
        let field = self.member_of(texture, member)?;
        let row = self.index_of(field, level, location)?;
        self.index_of(row, coordinate, location)
    }

    fn node_index(
        &mut self,
        base: ExprId,
        kind: NodeKind,
        record: Type,
        index: ExprId,
        location: Location,
    ) -> Result<ExprId> {
        let index = self.convert(index, Type::U32)?;
        let kind = match kind {
            NodeKind::NodeOutputArray => NodeKind::NodeOutput,
            NodeKind::EmptyNodeOutputArray => NodeKind::EmptyNodeOutput,
            NodeKind::NodeOutput | NodeKind::EmptyNodeOutput | NodeKind::EmptyNodeInput => {
                return self.fail(location, Message::NoSubscript(self.type_of(base)));
            }
            _ => return Ok(self.add(ExprKind::Index { base, index }, record, location)),
        };
        let output = self.object_type(Object::Node { kind, record });
        Ok(self.add_operation(Operation::NodeOutputAt, &[base, index], output, location))
    }

    /// `Get` of a node's records or of a `vk::BufferPointer`; nothing for other objects.
    pub(super) fn get(&mut self, object: ExprId, arguments: &[ExprId], location: Location) -> Option<Result<ExprId>> {
        match (self.as_object(self.type_of(object))?, arguments) {
            (Object::BufferPointer { pointee, .. }, []) => Some(
                self.require_complete(pointee, location)
                    .map(|()| self.add(ExprKind::Contents(object), pointee, location)),
            ),
            (Object::Node { kind, record }, [] | [_]) if kind != NodeKind::NodeOutputArray => {
                let index = arguments.first().copied();
                let index = index.unwrap_or_else(|| self.add_constant(Constant::from_int(Scalar::U32, 0), location));
                Some(self.node_index(object, kind, record, index, location))
            }
            _ => None,
        }
    }
}
