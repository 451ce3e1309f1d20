//! Choosing among the shader's own functions, and saying why none fits.

use super::rank::Cost;
use crate::checker::Checker;
use crate::declare::{OverloadId, OverloadSetId};
use crate::messages::Message;
use crate::template::{Argument, Rank};
use crate::tree::{ExprId, FunctionId, Local};
use hlslc_lang::{Qualifiers, Type};
use hlslc_syntax::{Reported, Result, Segment};
use smallvec::SmallVec;
use std::cmp::Reverse;

pub(super) type Sets = SmallVec<[OverloadSetId; 2]>;

pub(super) struct Call<'a> {
    pub name: Segment,
    pub object: Option<ExprId>,
    pub explicit: &'a [Argument],
    pub arguments: &'a [ExprId],
}

/// Why a candidate does not fit a call. Indices count from 0.
#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    Count { least: usize, most: usize },
    Type { index: usize, wanted: Type },
    Kind { index: usize, wanted: &'static str },
    Output { index: usize, reason: &'static str },
    TemplateArguments,
}

/// Less is better. Between equal conversions, a plain function beats a template, a more special template a less
/// special one, and a method that is as `const` as its object one that is not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    cost: Cost,
    template: Option<Reverse<Rank>>,
    const_differs: bool,
}

struct Candidate {
    overload: OverloadId,
    function: Option<FunctionId>,
    score: std::result::Result<Score, Mismatch>,
}

impl Checker<'_> {
    fn candidates(&mut self, sets: &[OverloadSetId], call: &Call) -> SmallVec<[Candidate; 8]> {
        // In a template, a call on the instance's own types sees the functions declared after the template too.
        let is_dependent =
            self.context.in_template && call.arguments.iter().any(|&it| self.home_of(self.type_of(it)).is_some());
        let horizon = if is_dependent { u32::MAX } else { self.context.horizon };
        let mut candidates = SmallVec::<[Candidate; 8]>::new();
        for &set in sets {
            self.read_signatures(set);
            for index in 0..self.overload_sets[set.index()].members.len() {
                let overload = self.overload_sets[set.index()].members[index];
                if self.overloads[overload.index()].visible_from <= horizon
                    && let Some(candidate) = self.candidate(overload, call)
                    && !candidates.iter().any(|other| other.function.is_some() && other.function == candidate.function)
                {
                    candidates.push(candidate);
                }
            }
        }
        candidates
    }

    /// Nothing if the declaration had an error.
    fn candidate(&mut self, overload: OverloadId, call: &Call) -> Option<Candidate> {
        let unfit = Candidate { overload, function: None, score: Err(Mismatch::TemplateArguments) };
        let (function, rank) = if self.overloads[overload.index()].template.is_some() {
            let types: SmallVec<[Type; 8]> =
                call.arguments.iter().map(|&argument| self.natural_type(argument)).collect();
            let Some((function, rank)) = self.instance_for(overload, call.explicit, &types, None, call.name) else {
                return Some(unfit);
            };
            (function, Some(Reverse(rank)))
        } else if call.name.arguments.is_some() {
            return Some(unfit);
        } else {
            (self.overloads[overload.index()].function?, None)
        };
        for index in 0..self.program.functions[function].parameters.len() {
            self.complete(self.program.locals[self.program.functions[function].parameters[index]].ty);
        }
        let is_const = self.routines[function].is_const;
        let const_differs = call.object.map_or(is_const, |object| self.why_read_only(object).is_some() != is_const);
        let score =
            self.cost_of_call(function, call.arguments).map(|cost| Score { cost, template: rank, const_differs });
        Some(Candidate { overload, function: Some(function), score })
    }

    fn cost_of_call(&self, function: FunctionId, arguments: &[ExprId]) -> std::result::Result<Cost, Mismatch> {
        let parameters = &self.program.functions[function].parameters;
        let most = parameters.len();
        let least = self.routines[function].defaults.iter().map(|&(index, _)| index).min().unwrap_or(most);
        if !(least..=most).contains(&arguments.len()) {
            return Err(Mismatch::Count { least, most });
        }
        let mut total = Cost::default();
        for (index, (&parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let (Local { declaration, ty: wanted }, given) = (&self.program.locals[parameter], self.type_of(argument));
            let mismatch = Mismatch::Type { index, wanted: *wanted };
            let is_alias =
                self.is_kind_of(given, *wanted) || !given.is_numeric() && self.program.types.contains_resource(*wanted);
            if declaration.is(Qualifiers::IN) || is_alias {
                total = total.plus(self.conversion_cost(given, *wanted).ok_or(mismatch)?);
            }
            if declaration.is(Qualifiers::REFERENCE)
                && self.routines[function].attributes.is_none()
                && !self.is_shared(argument)
            {
                return Err(Mismatch::Kind { index, wanted: "'groupshared'" });
            }
            if declaration.is(Qualifiers::OUT) {
                if !is_alias {
                    total = total.plus(self.conversion_cost(*wanted, given).ok_or(mismatch)?);
                }
                if let Some(reason) = self.why_not_output(argument) {
                    return Err(Mismatch::Output { index, reason });
                }
            }
        }
        Ok(total)
    }

    pub(super) fn choose_overload(&mut self, sets: &[OverloadSetId], call: &Call) -> Result<FunctionId> {
        let candidates = self.candidates(sets, call);
        let Some(best) = candidates.iter().filter_map(|candidate| candidate.score.ok()).min() else {
            return Err(self.no_overload(&candidates, call));
        };
        let mut tied =
            candidates.iter().filter(|it| it.score.is_ok_and(|score| score == best)).filter_map(|it| it.function);
        let first = tied.next().ok_or(Reported)?;
        let others: Vec<_> = tied.collect();
        if others.is_empty() {
            return Ok(first);
        }
        let types = self.argument_types(call);
        self.report(call.name.location, Message::AmbiguousCall(call.name.name, types));
        for function in [first].into_iter().chain(others) {
            let signature = self.signature_spelling(function);
            self.note(
                self.program.functions[function].declaration.location,
                Message::Candidate(signature, String::new()),
            );
        }
        Err(Reported)
    }

    #[cold]
    fn no_overload(&mut self, candidates: &[Candidate], call: &Call) -> Reported {
        if candidates.is_empty() && self.diagnostics.has_errors() {
            return Reported;
        }
        self.no_match(call);
        for candidate in candidates {
            let location = self.tokens[self.overloads[candidate.overload.index()].name_position as usize].location;
            let signature = candidate
                .function
                .map_or_else(|| self.names[call.name.name].to_owned(), |it| self.signature_spelling(it));
            if let Err(mismatch) = candidate.score {
                self.note(location, Message::Candidate(signature, self.mismatch_text(mismatch, call)));
            }
        }
        Reported
    }

    pub(super) fn no_match(&mut self, call: &Call) -> Reported {
        let types = self.argument_types(call);
        self.report(call.name.location, Message::NoMatchingCall(call.name.name, types))
    }

    pub(super) fn mismatch_text(&self, mismatch: Mismatch, call: &Call) -> String {
        let given = |index: usize| self.type_of(call.arguments[index]);
        let message = match mismatch {
            Mismatch::Count { least, most } if least == most => Message::ArgumentCount(most, call.arguments.len()),
            Mismatch::Count { least, most } => Message::ArgumentRange(least, most, call.arguments.len()),
            Mismatch::Type { index, wanted } => Message::ArgumentType(index + 1, given(index), wanted),
            Mismatch::Kind { index, wanted } => Message::ArgumentKind(index + 1, given(index), wanted),
            Mismatch::Output { index, reason } => Message::ArgumentNotWritable(index + 1, reason),
            Mismatch::TemplateArguments => Message::ArgumentsOfTemplate,
        };
        message.text(self)
    }

    fn argument_types(&self, call: &Call) -> String {
        call.arguments.iter().map(|&argument| self.type_spelling(self.type_of(argument))).collect::<Vec<_>>().join(", ")
    }

    fn signature_spelling(&self, function: FunctionId) -> String {
        let function = &self.program.functions[function];
        let parameters = function.parameters.iter().map(|&parameter| {
            let Local { declaration, ty } = &self.program.locals[parameter];
            let direction = match (declaration.is(Qualifiers::IN), declaration.is(Qualifiers::OUT)) {
                (true, true) => "inout ",
                (false, true) => "out ",
                _ => "",
            };
            direction.to_owned() + &self.type_spelling(*ty)
        });
        format!("{}({})", &self.names[function.declaration.name], parameters.collect::<Vec<_>>().join(", "))
    }
}
