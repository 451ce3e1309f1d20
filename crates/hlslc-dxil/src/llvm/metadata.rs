//! Metadata: strings, constants and tuples of them.

use super::{Module, TypeId, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

/// A piece of metadata's position plus one, as bitcode refers to it; or `null`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct MetadataId(pub(crate) u32);

impl MetadataId {
    pub const NULL: Self = Self(0);

    pub fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Metadata {
    String(Box<str>),
    Value(Value),
    Node(SmallVec<[MetadataId; 6]>),
    /// A node that equals no other. Its first operand is itself.
    Distinct(SmallVec<[MetadataId; 6]>),
    /// A record of debug information as bitcode has it. [`super::DebugKind`] knows the fields of some.
    Debug {
        code: u32,
        fields: SmallVec<[u32; 6]>,
    },
}

/// A module's metadata. The validator refuses a node that nothing uses, so add only what will be named or attached.
#[derive(Default)]
pub struct MetadataTable {
    pub items: Vec<Metadata>,
    pub named: Vec<(Cow<'static, str>, SmallVec<[MetadataId; 2]>)>,
    ids: FxHashMap<Metadata, MetadataId>,
}

impl MetadataTable {
    pub fn get(&self, id: MetadataId) -> Option<&Metadata> {
        self.items.get(id.index()?)
    }

    fn intern(&mut self, item: Metadata) -> MetadataId {
        if self.items.is_empty() {
            self.items.reserve(112);
            self.ids.reserve(112);
        }
        *self.ids.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            MetadataId(self.items.len() as u32)
        })
    }
}

impl Module {
    pub fn md_string(&mut self, text: &str) -> MetadataId {
        self.metadata.intern(Metadata::String(text.into()))
    }

    pub fn md_value(&mut self, value: Value) -> MetadataId {
        self.metadata.intern(Metadata::Value(value))
    }

    pub fn md_scalar(&mut self, ty: TypeId, bits: u64) -> MetadataId {
        let value = self.scalar(ty, bits);
        self.md_value(value)
    }

    pub fn md_i32(&mut self, value: u32) -> MetadataId {
        self.md_scalar(TypeId::I32, value.into())
    }

    pub fn md_i8(&mut self, value: u8) -> MetadataId {
        self.md_scalar(TypeId::I8, value.into())
    }

    pub fn md_bool(&mut self, value: bool) -> MetadataId {
        self.md_scalar(TypeId::I1, value.into())
    }

    /// `undef` of a type, which is how metadata names the type.
    pub fn md_type(&mut self, ty: TypeId) -> MetadataId {
        let value = self.undefined(ty);
        self.md_value(value)
    }

    pub fn md_node(&mut self, operands: &[MetadataId]) -> MetadataId {
        self.metadata.intern(Metadata::Node(operands.into()))
    }

    /// A node, or `null` if it would be empty.
    pub fn md_list(&mut self, operands: &[MetadataId]) -> MetadataId {
        if operands.is_empty() { MetadataId::NULL } else { self.md_node(operands) }
    }

    pub fn md_i32_node(&mut self, values: &[u32]) -> MetadataId {
        let operands = values.iter().map(|value| self.md_i32(*value)).collect();
        self.metadata.intern(Metadata::Node(operands))
    }

    /// A distinct node of itself followed by `operands`.
    pub fn md_distinct(&mut self, operands: &[MetadataId]) -> MetadataId {
        let id = MetadataId(self.metadata.items.len() as u32 + 1);
        self.metadata.items.push(Metadata::Distinct([id].iter().chain(operands).copied().collect()));
        id
    }

    pub fn name_metadata(&mut self, name: impl Into<Cow<'static, str>>, nodes: &[MetadataId]) {
        self.metadata.named.push((name.into(), nodes.into()));
    }
}
