//! A view of metadata in which whatever is missing or of another kind reads as `null`.

use crate::llvm::{Metadata, MetadataId, Module, TypeId, Value};
use crate::metadata::Tag;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    module: &'a Module,
    item: Option<&'a Metadata>,
}

impl<'a> Node<'a> {
    pub fn null(module: &'a Module) -> Node<'a> {
        Node { module, item: None }
    }

    fn new(module: &'a Module, id: MetadataId) -> Node<'a> {
        Node { module, item: module.metadata.get(id) }
    }

    /// The nodes of named metadata.
    pub fn named(module: &'a Module, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        let lists = module.metadata.named.iter().filter(move |(other, _)| other == name);
        lists.flat_map(|(_, nodes)| nodes).map(|id| Node::new(module, *id))
    }

    fn ids(self) -> &'a [MetadataId] {
        match self.item {
            Some(Metadata::Node(operands) | Metadata::Distinct(operands)) => operands,
            _ => &[],
        }
    }

    pub fn is_null(self) -> bool {
        self.item.is_none()
    }

    pub fn operands(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.ids().iter().map(|id| Node::new(self.module, *id))
    }

    pub fn at(self, index: usize) -> Node<'a> {
        Node::new(self.module, self.ids().get(index).copied().unwrap_or(MetadataId::NULL))
    }

    /// The value of a tag in a list of the form tag, value, tag, value.
    pub(crate) fn tagged(self, tag: impl Tag) -> Node<'a> {
        let number = Some(tag.number());
        self.operands()
            .step_by(2)
            .position(|other| other.number() == number)
            .map_or(Node::null(self.module), |pair| self.at(2 * pair + 1))
    }

    pub fn text(self) -> Option<&'a str> {
        if let Metadata::String(text) = self.item? { Some(text) } else { None }
    }

    pub fn value(self) -> Option<Value> {
        if let Metadata::Value(value) = self.item? { Some(*value) } else { None }
    }

    pub fn ty(self) -> Option<TypeId> {
        self.value().map(|value| self.module.type_of(value))
    }

    pub fn wide_number(self) -> Option<u64> {
        self.module.as_scalar(self.value()?)
    }

    pub fn number(self) -> Option<u32> {
        self.wide_number().map(|number| number as u32)
    }

    /// The first operands as numbers, with 0 for any that is none.
    pub fn numbers<const N: usize>(self) -> [u32; N] {
        std::array::from_fn(|index| self.at(index).number().unwrap_or(0))
    }
}
