//! Interned identifiers and literal spellings.

use crate::predefined;

/// An interned string. Equal strings have equal names, and names count up from 0, so they can index tables.
///
/// Keywords and other words that the compiler knows are constants (see `predefined.rs`), usable in patterns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub(crate) u32);

impl Name {
    /// How many names are constants. They have the lowest indices, in the order of their list.
    pub const PREDEFINED_COUNT: usize = predefined::WORDS.len();

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn from_index(index: usize) -> Name {
        Name(index as u32)
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this is one of the predefined names from `first` to `last`, in the order of their list.
    #[inline]
    pub const fn is_between(self, first: Name, last: Name) -> bool {
        first.0 <= self.0 && self.0 <= last.0
    }
}

/// The names of one compilation.
///
/// The hash table is our own so that its predefined part can be built at compile time: starting is three copies.
#[derive(Clone)]
pub struct Names {
    /// All spellings, end to end.
    text: String,
    /// Name `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// Open addressing, at most half full. A slot holds a name's index plus one, under some bits of its hash.
    slots: Vec<u32>,
}

const INDEX_BITS: u32 = 26;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const FIRST_SLOT_COUNT: usize = (Name::PREDEFINED_COUNT * 4).next_power_of_two();

static PREDEFINED_BOUNDS: [u32; Name::PREDEFINED_COUNT + 1] = {
    let mut bounds = [0; Name::PREDEFINED_COUNT + 1];
    let mut index = 0;
    while index < Name::PREDEFINED_COUNT {
        bounds[index + 1] = bounds[index] + predefined::WORDS[index].len() as u32;
        index += 1;
    }
    bounds
};

static PREDEFINED_SLOTS: [u32; FIRST_SLOT_COUNT] = {
    let mut slots = [0; FIRST_SLOT_COUNT];
    let mut index = 0;
    while index < Name::PREDEFINED_COUNT {
        place(&mut slots, hash(predefined::WORDS[index].as_bytes()), index);
        index += 1;
    }
    slots
};

#[inline]
const fn hash(bytes: &[u8]) -> u32 {
    const fn mix(state: u64, word: u64) -> u64 {
        let product = ((state ^ word) as u128) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }
    let mut state = 0x243f_6a88_85a3_08d3 ^ bytes.len() as u64;
    let last = if let Some(last) = bytes.last_chunk::<8>() {
        let mut rest = bytes;
        while let Some((word, tail @ [_, ..])) = rest.split_first_chunk::<8>() {
            state = mix(state, u64::from_le_bytes(*word));
            rest = tail;
        }
        u64::from_le_bytes(*last)
    } else if let (Some(first), Some(last)) = (bytes.first_chunk::<4>(), bytes.last_chunk::<4>()) {
        (u32::from_le_bytes(*first) as u64) << 32 | u32::from_le_bytes(*last) as u64
    } else if let [first, ..] = bytes {
        (*first as u64) << 24 | (bytes[bytes.len() / 2] as u64) << 16 | (bytes[bytes.len() - 1] as u64) << 8
    } else {
        0
    };
    mix(state, last) as u32
}

/// Most names are too short to be worth a call of `memcmp`.
#[inline]
fn is_same(one: &[u8], other: &[u8]) -> bool {
    fn has_same_ends<const N: usize>(one: &[u8], other: &[u8]) -> bool {
        one.first_chunk::<N>() == other.first_chunk::<N>() && one.last_chunk::<N>() == other.last_chunk::<N>()
    }
    match one.len() {
        length if length != other.len() => false,
        ..=1 => one.first() == other.first(),
        2..=4 => has_same_ends::<2>(one, other),
        5..=8 => has_same_ends::<4>(one, other),
        9..=16 => has_same_ends::<8>(one, other),
        _ => one == other,
    }
}

const fn place(slots: &mut [u32], hash: u32, index: usize) {
    let mask = slots.len() - 1;
    let mut slot = hash as usize & mask;
    while slots[slot] != 0 {
        slot = (slot + 1) & mask;
    }
    slots[slot] = hash & !INDEX_MASK | (index as u32 + 1);
}

impl Default for Names {
    fn default() -> Self {
        Self::new()
    }
}

impl Names {
    pub fn new() -> Names {
        let mut text = String::with_capacity(predefined::TEXT.len() + (4 << 10));
        text.push_str(predefined::TEXT);
        let mut bounds = Vec::with_capacity(Name::PREDEFINED_COUNT + 512);
        bounds.extend_from_slice(&PREDEFINED_BOUNDS);
        Names { text, bounds, slots: PREDEFINED_SLOTS.to_vec() }
    }

    /// How many names there are: every name's index is less.
    #[inline]
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.text[self.range(name.index())]
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Name {
        let hash = hash(text.as_bytes());
        self.find_hashed(text.as_bytes(), hash).unwrap_or_else(|| self.add(text, hash))
    }

    /// The name of `text`, if it has been interned.
    pub fn find(&self, text: &str) -> Option<Name> {
        self.find_hashed(text.as_bytes(), hash(text.as_bytes()))
    }

    #[inline]
    fn range(&self, index: usize) -> std::ops::Range<usize> {
        self.bounds[index] as usize..self.bounds[index + 1] as usize
    }

    #[inline]
    fn find_hashed(&self, bytes: &[u8], hash: u32) -> Option<Name> {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        loop {
            let entry = self.slots[slot];
            if entry == 0 {
                return None;
            }
            let index = (entry & INDEX_MASK) - 1;
            if (entry ^ hash) & !INDEX_MASK == 0 && is_same(&self.text.as_bytes()[self.range(index as usize)], bytes) {
                return Some(Name(index));
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline(never)]
    fn add(&mut self, text: &str, hash: u32) -> Name {
        let index = self.count();
        assert!(index < INDEX_MASK as usize, "the limits on source size and tokens bound the number of names");
        if index * 2 >= self.slots.len() {
            self.grow();
        }
        self.text.push_str(text);
        self.bounds.push(self.text.len() as u32);
        place(&mut self.slots, hash, index);
        Name(index as u32)
    }

    fn grow(&mut self) {
        let mut slots = vec![0; self.slots.len() * 4];
        for index in 0..self.count() {
            place(&mut slots, hash(&self.text.as_bytes()[self.range(index)]), index);
        }
        self.slots = slots;
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        self.text(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn predefined_words_are_distinct_and_found() {
        let mut names = Names::new();
        for (index, word) in predefined::WORDS.iter().enumerate() {
            assert_eq!(names.intern(word).index(), index, "`{word}` is listed twice");
        }
        assert_eq!(names.intern("struct"), Name::STRUCT);
        assert_eq!(names.text(Name::EMPTY), "");
    }

    #[test]
    fn names_survive_growth() {
        let mut names = Names::new();
        let all: Vec<_> = (0..20_000).map(|n| names.intern(&format!("a_long_prefix_{n}_a_long_suffix"))).collect();
        for (n, name) in all.into_iter().enumerate() {
            let text = format!("a_long_prefix_{n}_a_long_suffix");
            assert_eq!((names.find(&text), names.text(name)), (Some(name), text.as_str()));
        }
    }
}
