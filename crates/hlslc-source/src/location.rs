//! A place in the source, in four bytes.

/// A byte of a source file, or of one expansion of a macro. [`Sources`](crate::Sources) turns it into a line.
///
/// Each inclusion of a file and each expansion owns a range of numbers. Numeric order is not source order: use
/// [`Sources::order`](crate::Sources::order).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location(pub(crate) u32);

impl Location {
    /// No place: the command line, or something that the compiler made.
    pub const NONE: Location = Location(0);
    /// Locations from here up lie in macro expansions.
    pub(crate) const FIRST_EXPANDED: u32 = 1 << 30;

    pub fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// This location, or `other` if there is none.
    pub fn or(self, other: Location) -> Location {
        if self.is_none() { other } else { self }
    }

    /// The location `bytes` further on in the same file or expansion.
    #[inline]
    pub fn advance(self, bytes: u32) -> Location {
        Location(self.0 + bytes)
    }

    /// How many bytes this lies after `start`, which is in the same file or expansion.
    #[inline]
    pub fn offset_from(self, start: Location) -> u32 {
        self.0 - start.0
    }

    pub fn is_in_macro(self) -> bool {
        self.0 >= Self::FIRST_EXPANDED
    }
}
