//! Questions about places.

use hlslc_lang::{ResourceKind, TypeKind};

use crate::{Body, Module, Op, Space, Value, Values};

/// A place taken apart.
pub struct Path {
    /// Any place but an `Access`.
    pub root: Value,
    /// From the root inwards.
    pub indices: Values,
}

impl Body {
    #[inline]
    pub fn root(&self, mut place: Value) -> Value {
        while matches!(self.op(place), Op::Access) {
            place = self.operand(place, 0);
        }
        place
    }

    pub fn path(&self, mut place: Value) -> Path {
        let mut indices = Values::new();
        while matches!(self.op(place), Op::Access) {
            indices.push(self.operand(place, 1));
            place = self.operand(place, 0);
        }
        indices.reverse();
        Path { root: place, indices }
    }
}

impl Module {
    pub fn space(&self, body: &Body, place: Value) -> Space {
        let root = body.root(place);
        match body.op(root) {
            Op::Variable => Space::Function,
            Op::Global(global) => self.globals[global].space,
            Op::Contents | Op::Element | Op::Bytes { .. } => {
                match self.types.kind(self.ty(body, body.operand(root, 0))) {
                    TypeKind::Resource(resource) if resource.kind == ResourceKind::ConstantBuffer => {
                        Space::ConstantBuffer
                    }
                    TypeKind::Resource(resource) if !resource.is_writable() => Space::ReadOnlyBuffer,
                    _ => Space::Device,
                }
            }
            Op::Address { .. } | Op::Texel => Space::Device,
            _ => Space::Unknown,
        }
    }
}
