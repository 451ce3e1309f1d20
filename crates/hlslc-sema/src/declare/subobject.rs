//! Ray tracing subobjects, which look like global structs with initialiser lists.

use crate::built_in::SubobjectType as Written;
use crate::checker::Checker;
use crate::messages::Message;
use hlslc_lang::{RootSignatureText, Subobject, SubobjectKind as Kind};
use hlslc_preprocess::TokenKind;
use hlslc_syntax::{Expression, ExpressionKind, Id, Path, Result};

impl Checker<'_> {
    pub(super) fn subobject(&mut self, ty: Written, path: Path) -> Result<()> {
        let (name, location) = (path.last.name, path.last.location);
        self.expect(TokenKind::Equal)?;
        let initializer = self.parse(|parser| parser.initializer())?;
        let values: Vec<_> = match self.tree[initializer].kind {
            ExpressionKind::List(items) => items.iter().collect(),
            _ => vec![initializer],
        };
        let kind = match (ty, values.as_slice()) {
            (Written::StateObjectConfig, &[flags]) => Kind::StateObjectConfig { flags: self.word(flags)? },
            (Written::GlobalRootSignature, &[text]) => Kind::GlobalRootSignature(self.root_signature_text(text)?),
            (Written::LocalRootSignature, &[text]) => Kind::LocalRootSignature(self.root_signature_text(text)?),
            (Written::ExportsAssociation, &[subobject, exports]) => Kind::ExportsAssociation {
                subobject: self.constant_string(subobject)?,
                exports: self.constant_string(exports)?,
            },
            (Written::ShaderConfig, &[payload, attribute]) => {
                Kind::ShaderConfig { max_payload_size: self.word(payload)?, max_attribute_size: self.word(attribute)? }
            }
            (Written::PipelineConfig, &[depth]) => {
                Kind::PipelineConfig { max_recursion_depth: self.word(depth)?, flags: None }
            }
            (Written::PipelineConfig1, &[depth, flags]) => {
                Kind::PipelineConfig { max_recursion_depth: self.word(depth)?, flags: Some(self.word(flags)?) }
            }
            (Written::TriangleHitGroup, &[any_hit, closest_hit]) => self.hit_group(any_hit, closest_hit, None)?,
            (Written::ProceduralHitGroup, &[any_hit, closest_hit, intersection]) => {
                self.hit_group(any_hit, closest_hit, Some(intersection))?
            }
            _ => return self.fail(location, Message::SubobjectValues(name)),
        };
        if self.program.subobjects.iter().any(|other| other.name == name) {
            return self.fail(location, Message::Redefinition(name));
        }
        self.program.subobjects.push(Subobject { name, location, kind });
        Ok(())
    }

    fn word(&mut self, written: Id<Expression>) -> Result<u32> {
        self.constant_integer(written).map(|value| value as u32)
    }

    fn root_signature_text(&mut self, written: Id<Expression>) -> Result<RootSignatureText> {
        Ok(RootSignatureText { text: self.constant_string(written)?, location: self.tree[written].location })
    }

    fn hit_group(
        &mut self,
        any_hit: Id<Expression>,
        closest_hit: Id<Expression>,
        intersection: Option<Id<Expression>>,
    ) -> Result<Kind> {
        Ok(Kind::HitGroup {
            any_hit: self.constant_string(any_hit)?,
            closest_hit: self.constant_string(closest_hit)?,
            intersection: intersection.map(|written| self.constant_string(written)).transpose()?,
        })
    }
}
