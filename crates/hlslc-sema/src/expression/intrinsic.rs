//! Matching a call against the rows of an intrinsic or a built-in method.

use super::Operands;
use super::overload::{Call, Mismatch};
use super::rank::common_scalar;
use crate::checker::Checker;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId, Want};
use crate::template::Argument;
use crate::tree::{ExprId, ExprKind};
use hlslc_lang::intrinsic::{Class, Element, Extent, Intrinsic, Parameter, Passing, Receivers};
use hlslc_lang::{Access, Dimension, Effect, NodeKind, Object, Operation, ResourceKind, ResourceType, Scalar, Shape};
use hlslc_lang::{TextureOperand, TextureShape, Type, TypeKind};
use hlslc_syntax::{Reported, Result};
use smallvec::SmallVec;

type Fit<T> = std::result::Result<T, Mismatch>;

/// What a row's patterns stand for in one call.
struct Bindings {
    parameters: SmallVec<[Parameter; 10]>,
    texture: Option<TextureShape>,
    /// The object's template argument.
    contents: Type,
    generic: Scalar,
    shape: Shape,
    /// The shapes of `mul`'s operands and result.
    product: [Shape; 3],
}

/// A row that fits a call.
struct Match {
    parameters: SmallVec<[(Parameter, Type); 10]>,
    result: Type,
}

/// Inner sizes that differ are cut to the lesser.
fn product_shapes(left: Shape, right: Shape) -> [Shape; 3] {
    use Shape::{Matrix, Scalar, Vector};
    match (left, right) {
        (Scalar, other) | (other, Scalar) => [left, right, other],
        (Vector(first), Vector(second)) => [Vector(first.min(second)), Vector(first.min(second)), Scalar],
        (Vector(length), Matrix { rows, columns }) => {
            [Vector(length.min(rows)), Matrix { rows: length.min(rows), columns }, Vector(columns)]
        }
        (Matrix { rows, columns }, Vector(length)) => {
            [Matrix { rows, columns: length.min(columns) }, Vector(length.min(columns)), Vector(rows)]
        }
        (Matrix { rows, columns: first }, Matrix { rows: second, columns }) => {
            let inner = first.min(second);
            [Matrix { rows, columns: inner }, Matrix { rows: inner, columns }, Matrix { rows, columns }]
        }
    }
}

/// The shape that two arguments share: scalars fill it, and the longer is cut.
fn shared_shape(first: Shape, second: Shape) -> Option<Shape> {
    match (first, second) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
        (Shape::Vector(first), Shape::Vector(second)) => Some(Shape::Vector(first.min(second))),
        (Shape::Matrix { rows, columns }, Shape::Matrix { rows: other_rows, columns: other_columns }) => {
            Some(Shape::Matrix { rows: rows.min(other_rows), columns: columns.min(other_columns) })
        }
        _ => None,
    }
}

impl Bindings {
    fn shape_of(&self, extent: Extent, position: usize) -> Shape {
        let lanes = |count: u32| if count == 1 { Shape::Scalar } else { Shape::Vector(count) };
        let (rows, columns) = if let Shape::Matrix { rows, columns } = self.shape { (rows, columns) } else { (1, 1) };
        match extent {
            Extent::Scalar | Extent::EachExtent => Shape::Scalar,
            Extent::Vector(length) => Shape::Vector(length.into()),
            Extent::Matrix(rows, columns) => Shape::Matrix { rows: rows.into(), columns: columns.into() },
            Extent::Any => self.shape,
            Extent::AnyVector => Shape::Vector(self.shape.lanes()),
            Extent::AnyMatrix => Shape::Matrix { rows, columns },
            Extent::SquareMatrix => Shape::Matrix { rows: rows.min(columns), columns: rows.min(columns) },
            Extent::Transposed => Shape::Matrix { rows: columns, columns: rows },
            Extent::Product => self.product[position.min(2)],
            Extent::Axes => lanes(self.texture.map_or(1, TextureShape::axes)),
            Extent::Coordinate => lanes(self.texture.map_or(1, TextureShape::coordinates)),
            Extent::CoordinateAndLevel => lanes(self.texture.map_or(1, TextureShape::coordinates) + 1),
        }
    }
}

impl Checker<'_> {
    pub(super) fn intrinsic_call(&mut self, rows: &[Intrinsic], call: &Call) -> Result<ExprId> {
        let receivers = call.object.map(|object| Receivers::of(self.kind(self.type_of(object))));
        let rows = rows.iter().filter(|row| receivers.is_none_or(|receivers| row.receivers.intersects(receivers)));
        for row in rows.clone() {
            if let Ok(found) = self.match_row(row, call) {
                return self.apply_row(row, &found, call);
            }
        }
        if let (Some(object), None) = (call.object, rows.clone().next()) {
            return Err(self.unknown_member(self.type_of(object), call.name.name, call.name.location));
        }
        self.no_match(call);
        for row in rows {
            if let Err(mismatch) = self.match_row(row, call) {
                let signature = self.row_spelling(row, call);
                self.note(call.name.location, Message::Candidate(signature, self.mismatch_text(mismatch, call)));
            }
        }
        Err(Reported)
    }

    pub(super) fn fits_intrinsic(&mut self, rows: &[Intrinsic], call: &Call) -> bool {
        rows.iter().any(|row| self.match_row(row, call).is_ok())
    }

    /// What the object alone settles.
    fn object_bindings(&self, row: &Intrinsic, call: &Call) -> Bindings {
        let kind = self.kind(call.object.map_or(Type::VOID, |object| self.type_of(object)));
        let (resource, contents) = match kind {
            TypeKind::Resource(resource) => (Some(resource), resource.element),
            TypeKind::Object(Object::Stream { element, .. } | Object::Node { record: element, .. }) => (None, element),
            _ => (None, Type::VOID),
        };
        let texture = resource.and_then(ResourceType::texture_shape);
        let mut parameters = SmallVec::new();
        for &parameter in row.parameters() {
            let copies = match (parameter.slot, resource.map(|resource| resource.kind)) {
                (Some(TextureOperand::Sampler), Some(ResourceKind::SampledTexture(_))) => 0,
                (Some(TextureOperand::Offset), _)
                    if texture.is_some_and(|shape| shape.dimension == Dimension::Cube) =>
                {
                    0
                }
                _ if parameter.extent == Extent::EachExtent => texture.map_or(1, TextureShape::extents),
                _ => 1,
            };
            parameters.extend(std::iter::repeat_n(parameter, copies as usize));
        }
        Bindings {
            parameters,
            texture,
            contents,
            generic: Scalar::F32,
            shape: Shape::Scalar,
            product: [Shape::Scalar; 3],
        }
    }

    fn match_row(&mut self, row: &Intrinsic, call: &Call) -> Fit<Match> {
        let mut bindings = self.object_bindings(row, call);
        let most = if row.is_variadic { call.arguments.len().max(1) } else { bindings.parameters.len() };
        let least = bindings.parameters.iter().take_while(|parameter| !parameter.is_optional).count();
        if !(least..=most).contains(&call.arguments.len()) {
            return Err(Mismatch::Count { least, most });
        }
        self.bind_generic(row, call, &mut bindings)?;
        self.bind_shape(call, &mut bindings)?;
        let mut found = Match { parameters: SmallVec::new(), result: Type::VOID };
        for (index, (&parameter, &argument)) in bindings.parameters.iter().zip(call.arguments).enumerate() {
            let (wanted, given) = (self.parameter_type(parameter, index, &bindings, call)?, self.type_of(argument));
            let (from, to) = if parameter.passing == Passing::Out { (wanted, given) } else { (given, wanted) };
            self.conversion_cost(from, to).ok_or(Mismatch::Type { index, wanted })?;
            if parameter.passing != Passing::In
                && let Some(reason) = self.why_not_output(argument)
            {
                return Err(Mismatch::Output { index, reason });
            }
            found.parameters.push((parameter, wanted));
        }
        found.result = self.result_type(row, &bindings, &found, call)?;
        Ok(found)
    }

    fn bind_generic(&self, row: &Intrinsic, call: &Call, bindings: &mut Bindings) -> Fit<()> {
        let mut common: Option<Scalar> = None;
        let mut deciders = Operands::new();
        for (index, (parameter, &argument)) in bindings.parameters.iter().zip(call.arguments).enumerate() {
            if parameter.element != Element::Generic || parameter.passing == Passing::Out {
                continue;
            }
            let ty = self.arithmetic_type(self.type_of(argument));
            let is_reference = parameter.passing == Passing::Reference;
            let fits = ty.is_numeric()
                && (row.class.fallback().is_some() || row.class.contains(ty.element()) || ty.element().is_literal())
                && (!is_reference || ty.lanes() == 1);
            if !fits {
                return Err(Mismatch::Kind { index, wanted: row.class.description() });
            }
            common = Some(common.map_or(ty.element(), |other| common_scalar(other, ty.element())));
            deciders.push(argument);
            if is_reference {
                break;
            }
        }
        if let Some(common) = common {
            bindings.generic = self.class_member(row, common, &deciders);
        }
        Ok(())
    }

    /// The member of the row's class that stands for `scalar`. Plain arithmetic on literals stays literal.
    fn class_member(&self, row: &Intrinsic, scalar: Scalar, arguments: &[ExprId]) -> Scalar {
        let keeps_literal = row.result.element == Element::Generic
            && row.operation.effect() == Effect::Pure
            && row.operation.is_elementwise()
            && !matches!(row.operation, Operation::ReverseBits | Operation::NonUniform | Operation::Fma);
        let integers = if row.result.element == Element::Generic {
            [Scalar::I32, Scalar::U32]
        } else {
            [Scalar::U32, Scalar::I32]
        };
        let scalar = match (scalar, row.class) {
            (Scalar::PackedI8 | Scalar::PackedU8, _) => Scalar::U32,
            _ if !scalar.is_literal() || keeps_literal => scalar,
            (_, Class::OnlyDouble) => Scalar::F64,
            (_, Class::OnlyUnsigned) => self.natural_scalar(arguments, &integers).unsigned(),
            (_, Class::OnlySigned16Or32) => Scalar::I32,
            (Scalar::LiteralFloat, Class::Only16Bits) => Scalar::F16,
            (_, Class::Only16Bits) => Scalar::U16,
            (Scalar::LiteralInt, Class::Only32Bits) => Scalar::U32,
            _ => self.natural_scalar(arguments, &integers),
        };
        if row.class.contains(scalar) { scalar } else { row.class.fallback().unwrap_or(scalar) }
    }

    fn bind_shape(&self, call: &Call, bindings: &mut Bindings) -> Fit<()> {
        for (index, (parameter, &argument)) in bindings.parameters.iter().zip(call.arguments).enumerate() {
            let ty = self.arithmetic_type(self.type_of(argument));
            let takes_number = matches!(parameter.element, Element::Fixed(_) | Element::Generic);
            let wanted = match parameter.extent {
                _ if parameter.passing == Passing::Out => continue,
                // Truncating here would take calls from the shader's own overloads.
                Extent::Scalar if takes_number && ty.is_numeric() && ty.lanes() > 1 => Some("a scalar"),
                Extent::Any | Extent::Product if ty.is_numeric() => None,
                Extent::Any | Extent::Product => Some("a number"),
                Extent::AnyVector => (!ty.is_numeric() || ty.is_matrix()).then_some("a vector"),
                Extent::AnyMatrix | Extent::SquareMatrix => (!ty.is_numeric() || ty.is_vector()).then_some("a matrix"),
                _ => continue,
            };
            if let Some(wanted) = wanted {
                return Err(Mismatch::Kind { index, wanted });
            }
            if parameter.extent == Extent::Product {
                bindings.product = product_shapes(bindings.shape, ty.shape());
                bindings.shape = ty.shape();
            } else {
                let unlike = Mismatch::Kind { index, wanted: "of the same shape as the others" };
                bindings.shape = shared_shape(bindings.shape, ty.shape()).ok_or(unlike)?;
            }
        }
        Ok(())
    }

    /// The type of a pattern that needs no argument to decide it.
    fn pattern_type(&mut self, parameter: Parameter, position: usize, bindings: &Bindings) -> Option<Type> {
        let resource = |kind| TypeKind::Resource(ResourceType::new(kind, Access::Read, Type::VOID));
        let records = |kind| TypeKind::Object(Object::Node { kind, record: bindings.contents });
        let numeric = |scalar| TypeKind::Numeric(scalar, bindings.shape_of(parameter.extent, position));
        let kind = match parameter.element {
            Element::Void => TypeKind::Void,
            Element::Fixed(scalar) => numeric(scalar),
            Element::Generic => numeric(bindings.generic),
            Element::Half => numeric(self.half()),
            Element::Contents => return Some(bindings.contents),
            Element::ContentsScalar => numeric(bindings.contents.element()),
            Element::Sampler => resource(ResourceKind::Sampler { comparison: false }),
            Element::ComparisonSampler => resource(ResourceKind::Sampler { comparison: true }),
            Element::AccelerationStructure => resource(ResourceKind::AccelerationStructure),
            Element::String => TypeKind::Object(Object::String),
            Element::GroupRecords => records(NodeKind::GroupNodeOutputRecords),
            Element::ThreadRecords => records(NodeKind::ThreadNodeOutputRecords),
            Element::RayDesc => {
                let name = self.names.intern("RayDesc");
                let Entity::Type(named) = self.lookup_in(ScopeId::BUILT_IN, name, Want::Anything)? else { return None };
                return Some(named.ty);
            }
            _ => return None,
        };
        Some(self.program.types.intern(kind))
    }

    fn parameter_type(&mut self, parameter: Parameter, index: usize, bindings: &Bindings, call: &Call) -> Fit<Type> {
        if let Some(ty) = self.pattern_type(parameter, index, bindings) {
            return Ok(ty);
        }
        let given = self.natural_type(call.arguments[index]);
        let resource = self.program.types.as_resource(given);
        let (fits, wanted) = match parameter.element {
            Element::Explicit => return self.explicit_type(call, self.buffer_contents(given).unwrap_or(given)),
            Element::AnySampler if self.as_object(given) == Some(Object::Heap { sampler: true, indexed: true }) => {
                return self.parameter_type(
                    Parameter { element: Element::Sampler, ..parameter },
                    index,
                    bindings,
                    call,
                );
            }
            Element::AnySampler => {
                (resource.is_some_and(|it| matches!(it.kind, ResourceKind::Sampler { .. })), "a sampler")
            }
            Element::PairedTexture => {
                let is_paired = |it: ResourceType| it.has_levels() && it.texture_shape() == bindings.texture;
                (resource.is_some_and(is_paired), "a texture of the same shape")
            }
            Element::Memory => {
                let is_node = matches!(self.as_object(given), Some(Object::Node { .. }));
                (is_node || resource.is_some_and(ResourceType::is_writable), "a writable resource or a node's records")
            }
            Element::BufferPointer => {
                (matches!(self.as_object(given), Some(Object::BufferPointer { .. })), "a buffer pointer")
            }
            _ => (self.program.types.as_struct(given).is_some() && self.is_data(given), "a struct of numbers"),
        };
        if fits { Ok(given) } else { Err(Mismatch::Kind { index, wanted }) }
    }

    /// The call's template argument, or else `implied`.
    fn explicit_type(&mut self, call: &Call, implied: Type) -> Fit<Type> {
        let ty = match call.explicit {
            [] => implied,
            [Argument::Type(given)] => given.ty,
            _ => return Err(Mismatch::TemplateArguments),
        };
        if self.complete(ty) && self.is_data(ty) && !self.is_unsized(ty) {
            Ok(ty)
        } else {
            Err(Mismatch::TemplateArguments)
        }
    }

    fn result_type(&mut self, row: &Intrinsic, bindings: &Bindings, found: &Match, call: &Call) -> Fit<Type> {
        let takes_explicit = row.parameters().iter().any(|parameter| parameter.element == Element::Explicit);
        match (row.result.element, call.explicit) {
            (Element::Explicit, _) => self.explicit_type(call, Type::U32),
            (Element::BufferPointer, [Argument::Type(pointee), rest @ ..]) => {
                let alignment = if let [Argument::Value(value, _)] = rest { value.to_int() as u32 } else { 0 };
                self.complete(pointee.ty);
                Ok(self.object_type(Object::BufferPointer { pointee: pointee.ty, alignment }))
            }
            (_, [_, ..]) if !takes_explicit => Err(Mismatch::TemplateArguments),
            (Element::AnySampler, _) => Ok(found.parameters[1].1),
            _ => self.pattern_type(row.result, 2, bindings).ok_or(Mismatch::TemplateArguments),
        }
    }

    fn apply_row(&mut self, row: &Intrinsic, found: &Match, call: &Call) -> Result<ExprId> {
        let location = call.name.location;
        let mut operands: Operands = call.object.into_iter().collect();
        let has_slots = row.parameters().first().is_some_and(|first| first.slot.is_some());
        // A feedback texture comes before the slots; any other is in the first.
        let first_slot = usize::from(has_slots && !row.operation.reads_texture());
        if has_slots {
            let absent = self.add(ExprKind::Absent, Type::VOID, location);
            operands.resize(first_slot + TextureOperand::IN_SOURCE, absent);
        }
        for (index, &argument) in call.arguments.iter().enumerate() {
            let (operand, slot) = match found.parameters.get(index) {
                Some(&(Parameter { passing: Passing::In, slot, .. }, ty)) => (self.convert(argument, ty)?, slot),
                Some(&(Parameter { slot, .. }, _)) => (argument, slot),
                None => (self.settled(argument), None),
            };
            match slot {
                Some(slot) => operands[first_slot + slot as usize] = operand,
                None => operands.push(operand),
            }
        }
        self.check_operands(row, &operands, call)?;
        for ty in found.parameters.iter().map(|&(_, ty)| ty).chain([found.result]).filter(|&ty| ty != Type::VOID) {
            self.require_copyable(ty, location)?;
        }
        Ok(self.add_operation(row.operation, &operands, found.result, location))
    }

    /// The rules that a signature cannot express.
    fn check_operands(&mut self, row: &Intrinsic, operands: &[ExprId], call: &Call) -> Result<()> {
        let first = operands.first().map_or(Type::VOID, |&first| self.type_of(first));
        let is_truth = |ty: Type| ty.is_numeric() && ty.element() == Scalar::Bool;
        let problem = match row.operation {
            Operation::Atomic(_) if call.object.is_none() && self.is_private(operands[0]) => {
                "works only on 'groupshared' variables and writable resources"
            }
            Operation::Atomic(_) if matches!(self.program.expressions[operands[0]].kind, ExprKind::BitField { .. }) => {
                "does not work on bit fields"
            }
            Operation::Atomic(_) if call.object.is_none() && self.is_part_of_texel(operands[0]) => {
                "works only on textures and typed buffers of scalars"
            }
            Operation::AttributeAtVertex if self.options.spirv && self.is_interpolated(operands[0]) => {
                "needs an input that is 'nointerpolation'"
            }
            Operation::AttributeAtVertex if is_truth(self.type_of(call.arguments[0])) => {
                "cannot read a 'bool'; declare the input as 'uint'"
            }
            Operation::AttributeAtVertex => {
                self.note_per_vertex(operands[0]);
                return self.note_restrictions(row, operands, call.name);
            }
            Operation::AddUint64 if !matches!(first.lanes(), 2 | 4) => "takes 'uint2' or 'uint4'",
            Operation::GatherRaw
                if self
                    .program
                    .types
                    .as_resource(first)
                    .is_some_and(|it| !it.element.is_scalar() || !it.element.element().is_unsigned()) =>
            {
                "needs a texture of unsigned scalars"
            }
            _ => return self.note_restrictions(row, operands, call.name),
        };
        self.fail(call.name.location, Message::Unavailable(call.name.name, problem))
    }

    /// `Sample(SamplerState, float2[, int2[, ...]])`, with `T` for what the arguments decide.
    fn row_spelling(&mut self, row: &Intrinsic, call: &Call) -> String {
        let bindings = self.object_bindings(row, call);
        let mut text = format!("{}(", row.name());
        for (index, &parameter) in bindings.parameters.iter().enumerate() {
            let ty = self.pattern_type(parameter, index, &bindings).filter(|_| parameter.element != Element::Generic);
            text += if parameter.is_optional { "[" } else { "" };
            text += if index > 0 { ", " } else { "" };
            text += if parameter.passing == Passing::Out { "out " } else { "" };
            text += &ty.map_or("T".to_owned(), |ty| self.type_spelling(ty));
        }
        text + &"]".repeat(bindings.parameters.iter().filter(|parameter| parameter.is_optional).count()) + ")"
    }
}
