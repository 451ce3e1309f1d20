//! Where syntax nodes live: typed indices into vectors that are cut back after each declaration.

use crate::tree::{Annotation, Attribute, Enumerator, Expression, Parameter, Path, Segment};
use crate::tree::{Enumeration, Record, TemplateArgument, TemplateParameter, TypeSyntax};
use std::marker::PhantomData;
use std::ops::Index;

/// One node of a [`Tree`].
#[derive(Debug)]
pub struct Id<T>(u32, PhantomData<T>);

/// Consecutive nodes of a [`Tree`]. Iterating gives their ids and does not borrow the tree.
#[derive(Debug)]
pub struct List<T> {
    start: u32,
    end: u32,
    node: PhantomData<T>,
}

impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}
impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> List<T> {
    pub const EMPTY: Self = List { start: 0, end: 0, node: PhantomData };

    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn get(self, index: usize) -> Option<Id<T>> {
        (index < self.len()).then(|| Id(self.start + index as u32, PhantomData))
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator {
        (self.start..self.end).map(|index| Id(index, PhantomData))
    }
}

/// A kind of node that has a vector in [`Tree`].
pub trait Node: Copy {
    fn nodes(tree: &Tree) -> &Vec<Self>;
    fn nodes_mut(tree: &mut Tree) -> &mut Vec<Self>;
}

macro_rules! tree {
    ($($field:ident: $node:ty,)*) => {
        /// All live syntax nodes. The checker releases a declaration's nodes once it has read them, so the same few
        /// pages serve a whole compile; what must last, such as a template's signature, is pinned.
        #[derive(Default)]
        pub struct Tree {
            $($field: Vec<$node>,)*
            pinned: Mark,
        }

        /// The size of a [`Tree`] at some moment.
        #[derive(Clone, Copy, Default)]
        pub struct Mark {
            $($field: u32,)*
        }

        impl Tree {
            pub fn mark(&self) -> Mark {
                Mark { $($field: self.$field.len() as u32,)* }
            }

            /// Drops the nodes added since `mark`, unless they are pinned.
            pub fn release(&mut self, mark: Mark) {
                $(self.$field.truncate(mark.$field.max(self.pinned.$field) as usize);)*
            }
        }

        $(impl Node for $node {
            fn nodes(tree: &Tree) -> &Vec<Self> {
                &tree.$field
            }

            fn nodes_mut(tree: &mut Tree) -> &mut Vec<Self> {
                &mut tree.$field
            }
        })*
    };
}

tree! {
    expressions: Expression,
    types: TypeSyntax,
    paths: Path,
    segments: Segment,
    template_arguments: TemplateArgument,
    template_parameters: TemplateParameter,
    attributes: Attribute,
    annotations: Annotation,
    parameters: Parameter,
    records: Record,
    enumerations: Enumeration,
    enumerators: Enumerator,
}

impl Tree {
    pub fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let nodes = T::nodes_mut(self);
        nodes.push(node);
        Id(nodes.len() as u32 - 1, PhantomData)
    }

    pub fn add_list<T: Node>(&mut self, list: &[T]) -> List<T> {
        if list.is_empty() {
            return List::EMPTY;
        }
        let nodes = T::nodes_mut(self);
        let start = nodes.len() as u32;
        nodes.extend_from_slice(list);
        List { start, end: nodes.len() as u32, node: PhantomData }
    }

    /// Keeps every node that exists now for the rest of the compile.
    pub fn pin(&mut self) {
        self.pinned = self.mark();
    }
}

impl<T: Node> Index<Id<T>> for Tree {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &T::nodes(self)[id.0 as usize]
    }
}

impl<T: Node> Index<List<T>> for Tree {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &T::nodes(self)[list.start as usize..list.end as usize]
    }
}
