//! What Direct3D asks of a root signature, alone and together with a shader.

use hlslc_lang::{ResourceClass, Stage};
use hlslc_source::{Diagnostics, Location};

use super::keywords::{DATA_FLAGS, DATA_STATIC, DESCRIPTORS_VOLATILE};
use super::{OPEN, ParameterKind, Range, RootSignature, Visibility};
use crate::binding::Binding;
use crate::messages::{self, Fault, RootSignatureError as Error, Unbound};

const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;

impl Range {
    fn last(&self) -> u32 {
        if self.count == OPEN { u32::MAX } else { self.register.saturating_add(self.count.saturating_sub(1)) }
    }

    fn check(&self) -> Result<(), Error> {
        let data_flags = (self.flags & DATA_FLAGS).count_ones();
        let rules = [
            (self.count == 0, Error::NoDescriptors),
            (self.count != OPEN && self.register.checked_add(self.count.saturating_sub(1)).is_none(), Error::Overflow),
            (self.space >= FIRST_RESERVED_SPACE, Error::ReservedSpace),
            (data_flags > 0 && self.class == ResourceClass::Sampler, Error::SamplerData),
            (
                data_flags > 1 || self.flags & DATA_STATIC != 0 && self.flags & DESCRIPTORS_VOLATILE != 0,
                Error::ConflictingFlags,
            ),
        ];
        rules.into_iter().find(|(is_broken, _)| *is_broken).map_or(Ok(()), |(_, error)| Err(error))
    }
}

fn check_table(ranges: &[Range]) -> Result<(), Fault> {
    const END: u64 = 1 << 32;
    let mut next = 0;
    for range in ranges {
        if (range.class == ResourceClass::Sampler) != (ranges[0].class == ResourceClass::Sampler) {
            return Err(Error::MixedTable.at(&range.span));
        }
        let start = if range.offset == OPEN { next } else { range.offset.into() };
        next = if range.count == OPEN { END } else { start + u64::from(range.count) };
        if start >= END || next > END {
            return Err(if start >= END { Error::AfterUnbounded } else { Error::Overflow }.at(&range.span));
        }
    }
    Ok(())
}

impl Visibility {
    fn of(stage: Stage) -> Visibility {
        match stage {
            Stage::Vertex => Self::Vertex,
            Stage::Hull => Self::Hull,
            Stage::Domain => Self::Domain,
            Stage::Geometry => Self::Geometry,
            Stage::Pixel => Self::Pixel,
            Stage::Amplification => Self::Amplification,
            Stage::Mesh => Self::Mesh,
            _ => Self::All,
        }
    }
}

impl RootSignature {
    /// All registers, each with the stages that see it and whether it is a root descriptor.
    fn ranges(&self) -> impl Iterator<Item = (&Range, Visibility, bool)> {
        let parameters = self.parameters.iter().flat_map(|parameter| {
            parameter
                .ranges
                .iter()
                .map(|range| (range, parameter.visibility, parameter.kind == ParameterKind::Descriptor))
        });
        parameters.chain(self.samplers.iter().map(|sampler| (&sampler.range, sampler.visibility, false)))
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        self.ranges().try_for_each(|(range, ..)| range.check().map_err(|error| error.at(&range.span)))?;
        self.parameters.iter().try_for_each(|parameter| check_table(&parameter.ranges))?;
        let mut ranges: Vec<_> = self.ranges().collect();
        ranges.sort_by_key(|(range, ..)| (range.class, range.space, range.register));
        for (index, (range, visibility, _)) in ranges.iter().enumerate() {
            let is_inside = |other: &Range| {
                (other.class, other.space) == (range.class, range.space) && other.register <= range.last()
            };
            let mut inside = ranges[index + 1..].iter().take_while(|(other, ..)| is_inside(other));
            if let Some((other, ..)) =
                inside.find(|(_, seen, _)| seen == visibility || [*seen, *visibility].contains(&Visibility::All))
            {
                return Err(Error::Overlap.at(&other.span));
            }
        }
        Ok(())
    }

    /// Reports a resource of a shader that this root signature, declared at `location`, does not give to its stage.
    ///
    /// `needs_table` says that the resource is typed or has a counter, which a root descriptor cannot describe.
    pub fn check_resource(
        &self,
        binding: &Binding,
        needs_table: bool,
        stage: Stage,
        location: Location,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(first) = binding.register else { return };
        // Of an unbounded array only the first element has to be bound.
        let last = if binding.count.is_some() { binding.last_register() } else { first };
        let stage = Visibility::of(stage);
        let covering = self.ranges().find(|(range, visibility, _)| {
            (range.class, Some(range.space)) == (binding.class, binding.space)
                && [Visibility::All, stage].contains(visibility)
                && range.register <= first
                && last <= range.last()
        });
        let reason = match covering {
            None => Unbound::Missing,
            Some((.., true)) if needs_table => Unbound::NeedsTable,
            Some(_) if self.flags & stage.denial() != 0 => Unbound::Denied,
            Some(_) => return,
        };
        messages::unbound(binding, reason, location, diagnostics);
    }
}
