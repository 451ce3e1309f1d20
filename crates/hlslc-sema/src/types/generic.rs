//! The built-in types that take template arguments: making them, and taking them apart again.

use super::Qualified;
use crate::built_in::Generic;
use crate::checker::Checker;
use crate::messages::Message;
use crate::scope::{Entity, ScopeId};
use crate::template::{Argument, Arguments};
use hlslc_lang::{Constant, FeedbackKind, InlineOperand, InlineType, Normalization, Object, ResourceKind};
use hlslc_lang::{ResourceType, Scalar, Shape, Type, TypeKind};
use hlslc_source::{Location, Name};
use hlslc_syntax::{Modifiers, Result, Segment};
use smallvec::smallvec;
use std::ops::RangeInclusive;

const FORCE_MICROMAP_STATE: u32 = 0x400;

/// One use of a built-in template.
#[derive(Clone, Copy)]
struct Use<'a> {
    name: Name,
    location: Location,
    arguments: &'a [Argument],
}

impl Checker<'_> {
    pub fn generic_type(&mut self, generic: Generic, segment: Segment) -> Result<Qualified> {
        let arguments = self.template_arguments(segment.arguments)?;
        let used = Use { name: segment.name, location: segment.location, arguments: &arguments };
        let most = match generic {
            Generic::SpirvType { .. } => usize::MAX,
            Generic::Matrix => 3,
            Generic::Resource(ResourceKind::Texture(shape) | ResourceKind::SampledTexture(shape), _) => {
                1 + usize::from(shape.multisampled)
            }
            Generic::Resource(..)
            | Generic::Stream(_)
            | Generic::Node(_)
            | Generic::Literal
            | Generic::NumberedType => 1,
            _ => 2,
        };
        if arguments.len() > most {
            return self.fail(used.location, Message::TooManyTemplateArguments(used.name));
        }
        let object = match generic {
            Generic::Vector | Generic::Matrix => return self.vector_or_matrix(generic, used),
            Generic::Resource(kind, access) => {
                let resource = self.resource_type(ResourceType::new(kind, access, Type::VOID), used)?;
                return Ok(self.program.types.intern(TypeKind::Resource(resource)).into());
            }
            Generic::IntegralConstant | Generic::Literal => return self.operand_marker(generic, used).map(Into::into),
            Generic::IsSame => {
                let same = self.type_argument(used, 0, None)? == self.type_argument(used, 1, None)?;
                return Ok(self.truth_type(same).into());
            }
            Generic::Patch { is_output } => {
                let (element, length) = (self.data_argument(used)?, self.size_argument(used, 1, None, 1..=32)?);
                Object::Patch { is_output, element, length }
            }
            Generic::Stream(topology) => Object::Stream { topology, element: self.data_argument(used)? },
            Generic::Node(kind) => Object::Node { kind, record: self.struct_argument(used, true)? },
            Generic::RayQuery => self.ray_query_type(used)?,
            Generic::BufferPointer => {
                let pointee = self.type_argument(used, 0, None)?.ty;
                self.complete(pointee);
                Object::BufferPointer { pointee, alignment: self.size_argument(used, 1, Some(0), 0..=u32::MAX)? }
            }
            Generic::SpirvType { is_opaque } => Object::Inline(self.spirv_type(used, is_opaque)?),
            Generic::NumberedType => {
                let number = self.size_argument(used, 0, None, 0..=u32::MAX)?;
                Object::Inline(self.numbered_type(number))
            }
        };
        Ok(self.object_type(object).into())
    }

    fn type_argument(&mut self, used: Use, index: usize, default: Option<Type>) -> Result<Qualified> {
        match (used.arguments.get(index), default) {
            (Some(Argument::Type(given)), _) => Ok(*given),
            (None, Some(default)) => Ok(default.into()),
            (None, None) => self.fail(used.location, Message::TemplateArgumentsNeeded(used.name)),
            _ => self.fail(used.location, Message::TemplateArgumentKind(index + 1, used.name, "a type")),
        }
    }

    fn size_argument(
        &mut self,
        used: Use,
        index: usize,
        default: Option<u32>,
        range: RangeInclusive<u32>,
    ) -> Result<u32> {
        match (used.arguments.get(index), default) {
            (Some(Argument::Value(value, _)), _) => {
                let size = u32::try_from(value.to_int()).ok().filter(|size| range.contains(size));
                let message = Message::OutOfRange(value.to_int(), *range.start(), *range.end());
                size.ok_or_else(|| self.report(used.location, message))
            }
            (None, Some(default)) => Ok(default),
            (None, None) => self.fail(used.location, Message::TemplateArgumentsNeeded(used.name)),
            _ => self.fail(used.location, Message::TemplateArgumentKind(index + 1, used.name, "a number")),
        }
    }

    fn data_argument(&mut self, used: Use) -> Result<Type> {
        let ty = self.type_argument(used, 0, None)?.ty;
        self.require_complete(ty, used.location)?;
        if matches!(self.program.types.as_array(ty), Some((_, None))) {
            return self.fail(used.location, Message::Incomplete(ty));
        }
        if !self.is_data(ty) {
            return self.fail(used.location, Message::ElementType(used.name, "numbers, or structs of them", ty));
        }
        Ok(ty)
    }

    fn struct_argument(&mut self, used: Use, only_data: bool) -> Result<Type> {
        let ty = if only_data { self.data_argument(used)? } else { self.type_argument(used, 0, None)?.ty };
        self.require_complete(ty, used.location)?;
        if self.program.types.as_struct(ty).is_none() {
            return self.fail(used.location, Message::ElementType(used.name, "a struct", ty));
        }
        Ok(ty)
    }

    fn vector_or_matrix(&mut self, generic: Generic, used: Use) -> Result<Qualified> {
        let element = self.type_argument(used, 0, Some(Type::F32))?;
        let scalar = self.arithmetic_type(element.ty);
        if !scalar.is_scalar() {
            return self.fail(used.location, Message::ElementType(used.name, "scalars", element.ty));
        }
        let first = self.size_argument(used, 1, Some(4), 1..=4)?;
        let ty = match generic {
            Generic::Vector => Type::vector(scalar.element(), first),
            _ => Type::matrix(scalar.element(), first, self.size_argument(used, 2, Some(4), 1..=4)?),
        };
        Ok(Qualified { ty, modifiers: element.modifiers - Modifiers::CONST })
    }

    fn resource_type(&mut self, mut resource: ResourceType, used: Use) -> Result<ResourceType> {
        match &mut resource.kind {
            ResourceKind::Feedback { kind, .. } => {
                let kinds = [FeedbackKind::MinMip, FeedbackKind::MipRegionUsed];
                *kind = kinds[self.size_argument(used, 0, None, 0..=1)? as usize];
            }
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
                resource.element = self.struct_argument(used, false)?
            }
            ResourceKind::StructuredBuffer => {
                resource.element = self.data_argument(used)?;
                // DXC heeds an orientation in the template argument only for SPIR-V.
                let element = self.type_argument(used, 0, None)?;
                resource.row_major = if self.options.spirv {
                    self.is_row_major(element)
                } else {
                    self.options.row_major && self.program.types.innermost(resource.element).is_matrix()
                };
            }
            _ => {
                let element = self.type_argument(used, 0, Some(Type::vector(Scalar::F32, 4)))?;
                resource.element = self.arithmetic_type(element.ty);
                if !resource.element.is_numeric() || resource.element.is_matrix() {
                    return self.fail(used.location, Message::ElementType(used.name, "scalars or vectors", element.ty));
                }
                resource.samples = self.size_argument(used, 1, Some(0), 0..=128)? as u16;
                if element.modifiers.contains(Modifiers::UNORM) {
                    resource.normalization = Normalization::Unorm;
                } else if element.modifiers.contains(Modifiers::SNORM) {
                    resource.normalization = Normalization::Snorm;
                }
            }
        }
        Ok(resource)
    }

    fn ray_query_type(&mut self, used: Use) -> Result<Object> {
        let ray_flags = self.size_argument(used, 0, None, 0..=u32::MAX)?;
        let query_flags = self.size_argument(used, 1, Some(0), 0..=u32::MAX)?;
        if query_flags != 0 || ray_flags & FORCE_MICROMAP_STATE != 0 {
            return self.fail(used.location, Message::NeedsModel69("opacity micromaps"));
        }
        Ok(Object::RayQuery { ray_flags, query_flags })
    }

    /// `std::true_type` or `std::false_type`.
    pub fn truth_type(&mut self, value: bool) -> Type {
        let name = self.names.intern(if value { "std::true_type" } else { "std::false_type" });
        self.value_holder(name, Constant::bool(value), Type::BOOL)
    }

    /// The empty struct called `name`, with a constant member `value`.
    fn value_holder(&mut self, name: Name, value: Constant, value_type: Type) -> Type {
        if let Some(Entity::Type(known)) = self.symbols.find(ScopeId::BUILT_IN, name, crate::scope::Want::Anything, 0) {
            return known.ty;
        }
        let ty = self.built_in_struct(name, &[]);
        self.symbols.bind(ScopeId::BUILT_IN, name, Entity::Type(ty.into()), 0);
        if let Some(scope) = self.record_scope(ty) {
            self.symbols.bind(scope, self.names.intern("value"), Entity::Constant(value, value_type), 0);
        }
        ty
    }

    /// `vk::integral_constant<T, value>`, or `vk::Literal` of one.
    fn operand_marker(&mut self, generic: Generic, used: Use) -> Result<Type> {
        let first = self.type_argument(used, 0, None)?.ty;
        let scalar = self.arithmetic_type(first);
        let (value, operand) = match (generic, used.arguments.get(1), self.inline_operands.get(&first)) {
            (Generic::IntegralConstant, Some(Argument::Value(value, _)), _) if scalar.is_scalar() => {
                let value = value.convert(scalar.element());
                (value, InlineOperand::Constant(value))
            }
            (Generic::Literal, _, Some(&InlineOperand::Constant(value))) => (value, InlineOperand::Literal(value)),
            _ => return self.fail(used.location, Message::ElementType(used.name, "an integral constant", first)),
        };
        let name = self.instance_name(used.name, used.arguments);
        let ty = self.value_holder(name, value, Type::scalar(value.scalar));
        self.inline_operands.insert(ty, operand);
        Ok(ty)
    }

    fn spirv_type(&mut self, used: Use, is_opaque: bool) -> Result<u32> {
        let mut numbers = [0; 3];
        let count = if is_opaque { 1 } else { 3 };
        for (index, number) in numbers[..count].iter_mut().enumerate() {
            *number = self.size_argument(used, index, None, 0..=u32::MAX)?;
        }
        let mut operands = Vec::new();
        for &argument in &used.arguments[count..] {
            operands.push(match argument {
                Argument::Type(given) => {
                    self.complete(given.ty);
                    self.inline_operands.get(&given.ty).cloned().unwrap_or(InlineOperand::Type(given.ty))
                }
                Argument::Value(value, _) if value.scalar.is_literal() => {
                    InlineOperand::Constant(value.convert(Scalar::I32))
                }
                Argument::Value(value, _) => InlineOperand::Constant(value),
            });
        }
        let [opcode, size, alignment] = numbers;
        let ty = InlineType { opcode, size, alignment, operands, requirements: Default::default() };
        let known = &mut self.program.inline_types;
        let is_same = |other: &InlineType| InlineType { requirements: Default::default(), ..other.clone() } == ty;
        Ok(known.iter().position(is_same).unwrap_or_else(|| {
            known.push(ty);
            known.len() - 1
        }) as u32)
    }

    /// The index of `vk::ext_type<number>`. A call of its `vk::ext_type_def` function fills it in.
    pub fn numbered_type(&mut self, number: u32) -> u32 {
        *self.numbered_types.entry(number).or_insert_with(|| {
            let empty =
                InlineType { opcode: 0, size: 0, alignment: 0, operands: Vec::new(), requirements: Default::default() };
            self.program.inline_types.push(empty);
            self.program.inline_types.len() as u32 - 1
        })
    }

    /// The arguments with which `generic` gives `ty`, if there are any.
    pub fn generic_arguments(&self, generic: Generic, ty: Type) -> Option<Arguments> {
        let of = |ty: Type| Argument::Type(ty.into());
        let size = |value: u32| Argument::Value(Constant::from_int(Scalar::I32, value.into()), Type::I32);
        Some(match (generic, self.kind(ty)) {
            (Generic::Vector, TypeKind::Numeric(scalar, Shape::Vector(length))) => {
                smallvec![of(Type::scalar(scalar)), size(length)]
            }
            (Generic::Matrix, TypeKind::Numeric(scalar, Shape::Matrix { rows, columns })) => {
                smallvec![of(Type::scalar(scalar)), size(rows), size(columns)]
            }
            (Generic::Resource(kind, access), TypeKind::Resource(found))
                if (found.kind, found.access) == (kind, access) =>
            {
                let modifiers = match found.normalization {
                    Normalization::None => Modifiers::empty(),
                    Normalization::Unorm => Modifiers::UNORM,
                    Normalization::Snorm => Modifiers::SNORM,
                };
                smallvec![Argument::Type(Qualified { ty: found.element, modifiers }), size(found.samples.into())]
            }
            (_, TypeKind::Object(object)) => match object {
                Object::Patch { is_output, element, length } if generic == (Generic::Patch { is_output }) => {
                    smallvec![of(element), size(length)]
                }
                Object::Stream { topology, element } if generic == Generic::Stream(topology) => smallvec![of(element)],
                Object::Node { kind, record } if generic == Generic::Node(kind) => smallvec![of(record)],
                Object::RayQuery { ray_flags, query_flags } if generic == Generic::RayQuery => {
                    smallvec![size(ray_flags), size(query_flags)]
                }
                Object::BufferPointer { pointee, alignment } if generic == Generic::BufferPointer => {
                    smallvec![of(pointee), size(alignment)]
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
