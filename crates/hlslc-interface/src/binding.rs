//! Direct3D registers: explicit ones are checked for overlaps, and the rest are given out.

use hlslc_lang::{Declaration, ResourceClass};
use hlslc_source::{Diagnostics, Location};

use crate::messages;

/// A resource, or an array of them, and its registers.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    pub location: Location,
    pub class: ResourceClass,
    /// Absent until it is given out; in a library it can stay so.
    pub register: Option<u32>,
    pub space: Option<u32>,
    /// Absent for an unbounded array.
    pub count: Option<u32>,
}

impl Binding {
    /// The register and the space that a declaration asks for in this class.
    pub fn requested(declaration: &Declaration, class: ResourceClass) -> (Option<u32>, Option<u32>) {
        let applies = |slot: Option<(char, u32)>| slot.is_none_or(|(letter, _)| letter == class.letter());
        let mut registers = declaration.annotations().registers.iter().filter(|register| applies(register.slot));
        let register = registers.clone().find_map(|register| register.slot).map(|(_, number)| number);
        (register, registers.find_map(|register| register.space).or(register.map(|_| 0)))
    }

    /// The last register, which is `u32::MAX` for an unbounded array or one that has no registers yet.
    pub fn last_register(&self) -> u32 {
        self.register.zip(self.count).map_or(u32::MAX, |(first, count)| first.saturating_add(count.saturating_sub(1)))
    }
}

/// Registers that are taken, ordered by their fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
}

impl Span {
    fn of(binding: &Binding) -> Option<Span> {
        let (class, last) = (binding.class, binding.last_register());
        Some(Span { class, space: binding.space.unwrap_or(0), first: binding.register?, last })
    }
}

/// Gives each of `live` that has no register the lowest that are free, in order.
///
/// `reserved` are dead resources whose registers stay taken. Those with no space of their own go to `default_space`;
/// without one, nothing is given out.
pub fn allocate_registers(
    live: &mut [Binding],
    reserved: &[Binding],
    default_space: Option<u32>,
    diagnostics: &mut Diagnostics,
) {
    report_overlaps(live, diagnostics);
    let Some(default_space) = default_space else { return };
    let mut taken: Vec<Span> = live.iter().chain(reserved).filter_map(Span::of).collect();
    taken.sort_unstable();
    for binding in live.iter_mut().filter(|binding| binding.register.is_none()) {
        let (class, space) = (binding.class, binding.space.unwrap_or(default_space));
        let from = taken.partition_point(|span| (span.class, span.space) < (class, space));
        let (mut first, mut position) = (0u64, from);
        for span in taken[from..].iter().take_while(|span| (span.class, span.space) == (class, space)) {
            if binding.count.is_some_and(|count| first + u64::from(count) <= span.first.into()) {
                break;
            }
            first = first.max(u64::from(span.last) + 1);
            position += 1;
        }
        if first + u64::from(binding.count.unwrap_or(1)) > 1 << 32 {
            messages::no_free_registers(binding, space, diagnostics);
            continue;
        }
        (binding.register, binding.space) = (Some(first as u32), Some(space));
        let span = Span { class, space, first: first as u32, last: binding.last_register() };
        // Joining neighbours keeps the search short, however many resources there are.
        match taken[from..position].last_mut() {
            Some(previous) => previous.last = span.last,
            None => taken.insert(position, span),
        }
    }
}

fn report_overlaps(bindings: &[Binding], diagnostics: &mut Diagnostics) {
    let mut spans: Vec<_> =
        bindings.iter().enumerate().filter_map(|(at, binding)| Some((Span::of(binding)?, at))).collect();
    spans.sort_unstable();
    let mut furthest: Option<(Span, usize)> = None;
    for (span, at) in spans {
        if let Some((other, other_at)) = furthest
            && (other.class, other.space) == (span.class, span.space)
            && other.last >= span.first
        {
            messages::overlap(&bindings[at.max(other_at)], &bindings[at.min(other_at)], span.first, diagnostics);
            if other.last >= span.last {
                continue;
            }
        }
        furthest = Some((span, at));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allocate(textures: &[(Option<u32>, Option<u32>)]) -> (Vec<Option<u32>>, usize) {
        let texture = |&(register, count): &(Option<u32>, Option<u32>)| Binding {
            name: "texture".into(),
            location: Location::NONE,
            class: ResourceClass::Srv,
            register,
            space: None,
            count,
        };
        let (mut bindings, mut diagnostics): (Vec<_>, _) = (textures.iter().map(texture).collect(), Diagnostics::new());
        allocate_registers(&mut bindings, &[], Some(0), &mut diagnostics);
        (bindings.iter().map(|binding| binding.register).collect(), diagnostics.error_count())
    }

    #[test]
    fn an_array_takes_the_first_gap_that_holds_it_and_an_unbounded_one_goes_last() {
        let textures = [(None, Some(2)), (Some(1), Some(1)), (None, None), (None, Some(1)), (Some(9), Some(1))];
        assert_eq!(allocate(&textures), ([2, 1, 10, 0, 9].map(Some).to_vec(), 0));
    }

    #[test]
    fn overlaps_and_exhausted_spaces_are_errors() {
        assert_eq!(allocate(&[(Some(0), Some(4)), (Some(3), Some(1)), (Some(4), Some(1))]).1, 1);
        assert_eq!(allocate(&[(None, None), (None, Some(1))]), (vec![Some(0), None], 1));
    }
}
