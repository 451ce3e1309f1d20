//! Reading attributes' arguments, and the attributes of variables, fields, parameters and typedefs.

use super::annotation::Subject;
use crate::checker::Checker;
use crate::messages::Message;
use hlslc_lang::{Constant, Declaration, InlineDecoration, InlineOperand, InlineRequirements, Object, Qualifiers};
use hlslc_lang::{Scalar, Type};
use hlslc_source::Name;
use hlslc_syntax::{Attribute, Expression, ExpressionKind, Id, List, Result};

impl Checker<'_> {
    /// An attribute's name as it is matched: in lower case, unless it has a namespace. Nothing for `vk::` attributes
    /// when the target is DXIL, which are ignored.
    pub fn attribute_name(&mut self, attribute: &Attribute) -> Option<String> {
        let name = &self.names[attribute.name];
        match attribute.namespace {
            None => Some(name.to_ascii_lowercase()),
            Some(Name::VK) if !self.options.spirv => None,
            Some(namespace) => Some([&self.names[namespace], "::", name].concat()),
        }
    }

    pub fn unknown_attribute(&mut self, attribute: &Attribute) {
        if !matches!(&self.names[attribute.name], "maybe_unused" | "nodiscard" | "noreturn") {
            self.report(attribute.location, Message::UnknownAttribute(attribute.name));
        }
    }

    pub fn attribute_argument(&mut self, attribute: &Attribute, index: usize) -> Result<Id<Expression>> {
        let missing = Message::AttributeArgumentMissing(attribute.name, index + 1);
        attribute.arguments.get(index).ok_or_else(|| self.report(attribute.location, missing))
    }

    pub fn attribute_number(&mut self, attribute: &Attribute, index: usize) -> Result<u32> {
        let argument = self.attribute_argument(attribute, index)?;
        let value = self.constant_scalar(argument)?;
        if value.to_float().fract() != 0.0 {
            return self.fail(attribute.location, Message::NotConstant("an integer"));
        }
        let value = value.convert(Scalar::I64).to_int();
        u32::try_from(value).or_else(|_| self.fail(attribute.location, Message::OutOfRange(value, 0, u32::MAX)))
    }

    pub fn optional_number(&mut self, attribute: &Attribute, index: usize) -> Result<Option<u32>> {
        attribute.arguments.get(index).map(|_| self.attribute_number(attribute, index)).transpose()
    }

    pub fn attribute_string(&mut self, attribute: &Attribute, index: usize) -> Result<String> {
        let argument = self.attribute_argument(attribute, index)?;
        self.constant_string(argument)
    }

    fn attribute_word(&mut self, attribute: &Attribute) -> Result<Name> {
        let text = self.attribute_string(attribute, 0)?;
        Ok(self.names.intern(&text))
    }

    /// `("name", index)`, as nodes are named.
    pub fn node_name(&mut self, attribute: &Attribute) -> Result<(Name, u32)> {
        Ok((self.attribute_word(attribute)?, self.optional_number(attribute, 1)?.unwrap_or(0)))
    }

    #[inline]
    pub(super) fn apply_attributes(
        &mut self,
        declaration: &mut Declaration,
        subject: Subject,
        attributes: List<Attribute>,
    ) -> Result<()> {
        for attribute in attributes.iter() {
            let attribute = self.tree[attribute];
            if let Some(name) = self.attribute_name(&attribute)
                && !self.data_attribute(declaration, subject, &name, &attribute)?
            {
                self.unknown_attribute(&attribute);
            }
        }
        Ok(())
    }

    /// Applies an attribute that data can have, and tells whether it was one.
    pub(super) fn data_attribute(
        &mut self,
        declaration: &mut Declaration,
        subject: Subject,
        name: &str,
        attribute: &Attribute,
    ) -> Result<bool> {
        let is_bound = matches!(subject, Subject::Uniform | Subject::BufferMember | Subject::Buffer { .. });
        let needs_binding = matches!(name, "vk::binding" | "vk::counter_binding" | "vk::push_constant");
        if (needs_binding || matches!(name, "vk::constant_id" | "vk::input_attachment_index")) && !is_bound {
            // On a global, it is the `static` that is amiss.
            let location = if subject == Subject::Static { declaration.location } else { attribute.location };
            return self.fail(location, Message::AttributeNeedsGlobal(attribute.name));
        }
        let first = &mut declaration.annotations_mut().first_attribute;
        *first = first.or(attribute.location);
        declaration.qualifiers |= match name {
            "vk::push_constant" => Qualifiers::PUSH_CONSTANT,
            "vk::shader_record_nv" => Qualifiers::SHADER_RECORD_NV,
            "vk::shader_record_ext" => Qualifiers::SHADER_RECORD_EXT,
            "vk::combinedImageSampler" => Qualifiers::COMBINED_IMAGE_SAMPLER,
            "vk::aliased_pointer" => Qualifiers::ALIASED_POINTER,
            "vk::ext_reference" => Qualifiers::REFERENCE,
            "vk::ext_literal" => Qualifiers::empty(),
            _ => return self.attribute_with_values(declaration, name, attribute),
        };
        Ok(true)
    }

    fn attribute_with_values(
        &mut self,
        declaration: &mut Declaration,
        name: &str,
        attribute: &Attribute,
    ) -> Result<bool> {
        let all = declaration.annotations_mut();
        match name {
            "vk::binding" => {
                all.binding = Some((self.attribute_number(attribute, 0)?, self.optional_number(attribute, 1)?))
            }
            "vk::builtin" => all.built_in = Some(self.attribute_word(attribute)?),
            "vk::image_format" => all.image_format = Some(self.attribute_word(attribute)?),
            "vk::ext_decorate" | "vk::ext_decorate_id" | "vk::ext_decorate_string" => {
                all.decorations.push(self.decoration(name, attribute)?);
            }
            "vk::ext_capability" | "vk::ext_extension" => self.requirement(&mut all.requirements, name, attribute)?,
            "nodeid" => all.node.id = Some(self.node_name(attribute)?),
            "allowsparsenodes" => all.node.sparse = true,
            "unboundedsparsenodes" => (all.node.sparse, all.node.array_size) = (true, Some(u32::MAX)),
            "maxrecordssharedwith" => {
                let argument = self.attribute_argument(attribute, 0)?;
                let ExpressionKind::Name(other) = self.tree[argument].kind else {
                    return self.fail(attribute.location, Message::AttributeNeedsParameter(attribute.name));
                };
                all.node.max_records_shared_with = Some(other);
            }
            _ => {
                let number = match name {
                    "vk::counter_binding" => &mut all.counter_binding,
                    "vk::location" => &mut all.location,
                    "vk::index" => &mut all.index,
                    "vk::offset" => &mut all.offset,
                    "vk::input_attachment_index" => &mut all.input_attachment_index,
                    "vk::constant_id" => &mut all.constant_id,
                    "vk::ext_storage_class" => &mut all.storage_class,
                    "vk::ext_builtin_input" => &mut all.built_in_input,
                    "vk::ext_builtin_output" => &mut all.built_in_output,
                    "maxrecords" => &mut all.node.max_records,
                    "nodearraysize" => &mut all.node.array_size,
                    _ => return Ok(false),
                };
                *number = Some(self.attribute_number(attribute, 0)?);
            }
        }
        Ok(true)
    }

    fn decoration(&mut self, name: &str, attribute: &Attribute) -> Result<InlineDecoration> {
        let mut operands = Vec::new();
        for argument in attribute.arguments.iter().skip(1) {
            operands.push(match name {
                "vk::ext_decorate_string" => InlineOperand::String(self.constant_string(argument)?),
                "vk::ext_decorate_id" => InlineOperand::Constant(self.word_constant(argument)?),
                _ => InlineOperand::Literal(self.word_constant(argument)?),
            });
        }
        Ok(InlineDecoration { decoration: self.attribute_number(attribute, 0)?, operands })
    }

    /// A constant, of 32 bits if it is a bare literal.
    fn word_constant(&mut self, written: Id<Expression>) -> Result<Constant> {
        let value = self.constant_scalar(written)?;
        Ok(match value.scalar {
            Scalar::LiteralInt => value.convert(Scalar::I32),
            Scalar::LiteralFloat => value.convert(Scalar::F32),
            _ => value,
        })
    }

    fn requirement(&mut self, requirements: &mut InlineRequirements, name: &str, attribute: &Attribute) -> Result<()> {
        match name {
            "vk::ext_capability" => requirements.capabilities.push(self.attribute_number(attribute, 0)?),
            _ => requirements.extensions.push(self.attribute_string(attribute, 0)?),
        }
        Ok(())
    }

    /// What the typedef of a `vk::SpirvType` requires becomes the type's own requirement.
    pub(super) fn alias_attributes(&mut self, ty: Type, attributes: List<Attribute>) -> Result<()> {
        let mut declaration = Declaration::new(Name::EMPTY, self.here());
        self.apply_attributes(&mut declaration, Subject::Local, attributes)?;
        if let (Some(Object::Inline(index)), Some(annotations)) = (self.as_object(ty), declaration.annotations) {
            let requirements = &mut self.program.inline_types[index as usize].requirements;
            requirements.capabilities.extend(annotations.requirements.capabilities);
            requirements.extensions.extend(annotations.requirements.extensions);
        }
        Ok(())
    }
}
