//! The constants of a module. Equal constants are the same [`Value`].

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hlslc_lang::{Constant, Type};
use hlslc_source::Name;
use rustc_hash::FxBuildHasher;

use crate::Value;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ConstantKind<'a> {
    Scalar(Constant),
    /// A constant for each field, element, row or component. Some can be undefined.
    Composite(&'a [Value]),
    Undefined,
    String(Name),
}

#[derive(Clone, Copy)]
enum Stored {
    Scalar(u64),
    Composite { first: u32, count: u32 },
    Undefined,
    String(Name),
}

#[derive(Clone, Default)]
struct Pool {
    rows: Vec<(Type, Stored)>,
    members: Vec<Value>,
}

impl Pool {
    #[inline]
    fn get(&self, value: Value) -> (Type, ConstantKind<'_>) {
        let (ty, stored) = self.rows[value.index()];
        let kind = match stored {
            Stored::Scalar(bits) => ConstantKind::Scalar(Constant { scalar: ty.element(), bits }),
            Stored::Composite { first, count } => {
                ConstantKind::Composite(&self.members[first as usize..][..count as usize])
            }
            Stored::Undefined => ConstantKind::Undefined,
            Stored::String(name) => ConstantKind::String(name),
        };
        (ty, kind)
    }
}

/// Every module starts with the constants of these types whose bits are below [`SMALL`], which then need no look-up.
const COMMON: [Type; 3] = [Type::U32, Type::I32, Type::BOOL];
const SMALL: u64 = 32;

#[derive(Clone)]
pub struct Constants {
    pool: Pool,
    table: HashTable<Value>,
}

impl Default for Constants {
    fn default() -> Constants {
        let rows = COMMON.iter().flat_map(|&ty| (0..SMALL).map(move |bits| (ty, Stored::Scalar(bits)))).collect();
        Constants { pool: Pool { rows, members: Vec::new() }, table: HashTable::new() }
    }
}

impl Constants {
    /// One more than the greatest [`Value::index`] of a constant.
    pub fn count(&self) -> usize {
        self.pool.rows.len()
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.pool.rows[value.index()].0
    }

    #[inline]
    pub fn kind(&self, value: Value) -> ConstantKind<'_> {
        self.pool.get(value).1
    }

    /// The number, if any value is a scalar constant.
    #[inline]
    pub fn as_scalar(&self, value: Value) -> Option<Constant> {
        match *self.pool.rows.get(value.index()).filter(|_| value.is_constant())? {
            (ty, Stored::Scalar(bits)) => Some(Constant { scalar: ty.element(), bits }),
            _ => None,
        }
    }

    /// The low word, if any value is a scalar constant.
    #[inline]
    pub fn as_u32(&self, value: Value) -> Option<u32> {
        self.as_scalar(value).map(|constant| constant.to_int() as u32)
    }

    /// The number, if any value is a scalar constant or has the same one in all its lanes.
    #[inline]
    pub fn as_splat(&self, value: Value) -> Option<Constant> {
        if value.is_constant() { self.common_lane(value) } else { None }
    }

    fn common_lane(&self, value: Value) -> Option<Constant> {
        match self.kind(value) {
            ConstantKind::Scalar(constant) => Some(constant),
            ConstantKind::Composite([first, rest @ ..]) if rest.iter().all(|member| member == first) => {
                self.common_lane(*first)
            }
            _ => None,
        }
    }

    #[inline]
    pub fn is_undefined(&self, value: Value) -> bool {
        value.is_constant() && matches!(self.pool.rows[value.index()].1, Stored::Undefined)
    }

    #[inline]
    pub fn scalar(&mut self, constant: Constant) -> Value {
        let ty = Type::scalar(constant.scalar);
        match COMMON.iter().position(|&common| common == ty) {
            Some(run) if constant.bits < SMALL => Value::constant(run * SMALL as usize + constant.bits as usize),
            _ => self.intern(ty, ConstantKind::Scalar(constant)),
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.intern(ty, ConstantKind::Undefined)
    }

    pub fn string(&mut self, ty: Type, text: Name) -> Value {
        self.intern(ty, ConstantKind::String(text))
    }

    pub fn composite(&mut self, ty: Type, members: &[Value]) -> Value {
        if !members.is_empty() && members.iter().all(|&member| self.is_undefined(member)) {
            return self.undefined(ty);
        }
        self.intern(ty, ConstantKind::Composite(members))
    }

    fn intern(&mut self, ty: Type, kind: ConstantKind<'_>) -> Value {
        let Constants { pool, table } = self;
        let hash = FxBuildHasher.hash_one((ty, kind));
        if let Some(&known) = table.find(hash, |&value| pool.get(value) == (ty, kind)) {
            return known;
        }
        let stored = match kind {
            ConstantKind::Scalar(constant) => Stored::Scalar(constant.bits),
            ConstantKind::Composite(members) => {
                let first = pool.members.len() as u32;
                pool.members.extend_from_slice(members);
                Stored::Composite { first, count: members.len() as u32 }
            }
            ConstantKind::Undefined => Stored::Undefined,
            ConstantKind::String(name) => Stored::String(name),
        };
        let value = Value::constant(pool.rows.len());
        pool.rows.push((ty, stored));
        table.insert_unique(hash, value, |&value| FxBuildHasher.hash_one(pool.get(value)));
        value
    }
}
