//! What each clause of a root signature says.

use hlslc_lang::ResourceClass;

use super::keywords::{self, Keywords};
use super::syntax::{Argument, Clause};
use super::{OPEN, Parameter, ParameterKind, Range, RootSignature, Scope, StaticSampler, Version, Visibility};
use crate::messages::{Fault, RootSignatureError as Error};

const MAX_ANISOTROPY: u32 = 16;
const LOD_BIAS: std::ops::RangeInclusive<f32> = -16.0..=15.99;

/// A clause whose arguments are taken one by one. Those that are left at the end are errors.
struct Reader<'a> {
    clause: &'a Clause<'a>,
    unread: Vec<&'a Argument<'a>>,
    version: Version,
}

pub(super) fn build(clauses: &[Clause], version: Version, scope: Scope) -> Result<RootSignature, Fault> {
    let mut signature = RootSignature { version, flags: 0, parameters: Vec::new(), samplers: Vec::new() };
    let mut has_flags = false;
    for clause in clauses {
        let mut reader = Reader::new(clause, version);
        let name = clause.name.to_ascii_lowercase();
        if let Some(inner) = clause.clauses.first().filter(|_| name != "descriptortable") {
            return Err(Error::UnknownClause(inner.name.into()).at(&inner.span));
        }
        match &name[..] {
            "rootflags" if std::mem::replace(&mut has_flags, true) => {
                return Err(reader.fault(Error::Repeated("RootFlags".into())));
            }
            "rootflags" => {
                signature.flags = reader.flags("", &keywords::ROOT_FLAGS)?;
                if scope == Scope::Global && signature.flags & keywords::LOCAL != 0 {
                    return Err(reader.fault(Error::LocalInGlobal));
                }
            }
            "staticsampler" => signature.samplers.push(reader.static_sampler()?),
            _ => signature.parameters.push(reader.parameter(&name)?),
        }
        reader.finish()?;
    }
    if scope == Scope::Local {
        signature.flags |= keywords::LOCAL;
    }
    Ok(signature)
}

fn class_of(name: &str) -> Option<ResourceClass> {
    let classes = [ResourceClass::Srv, ResourceClass::Uav, ResourceClass::Cbv, ResourceClass::Sampler];
    classes
        .into_iter()
        .zip(["SRV", "UAV", "CBV", "Sampler"])
        .find(|row| row.1.eq_ignore_ascii_case(name))
        .map(|row| row.0)
}

fn number(word: &str) -> Option<u32> {
    word.parse().ok()
}

/// A number, or the keyword that stands for [`OPEN`].
fn number_or(keyword: &'static str) -> impl Fn(&str) -> Option<u32> {
    move |word| if word.eq_ignore_ascii_case(keyword) { Some(OPEN) } else { number(word) }
}

fn float(word: &str) -> Option<f32> {
    let value: f64 = word.strip_suffix(['f', 'F']).unwrap_or(word).parse().ok()?;
    (value.abs() <= f32::MAX.into()).then_some(value as f32)
}

impl<'a> Reader<'a> {
    fn new(clause: &'a Clause<'a>, version: Version) -> Reader<'a> {
        Reader { clause, unread: clause.arguments.iter().collect(), version }
    }

    fn fault(&self, error: Error) -> Fault {
        error.at(&self.clause.span)
    }

    fn finish(&self) -> Result<(), Fault> {
        let Some(argument) = self.unread.first() else { return Ok(()) };
        let name = if argument.key.is_empty() { argument.words[0] } else { argument.key };
        let is_repeated =
            self.clause.arguments.iter().filter(|other| other.key.eq_ignore_ascii_case(argument.key)).count() > 1;
        Err(self.fault(if is_repeated && !argument.key.is_empty() {
            Error::Repeated(name.into())
        } else {
            Error::UnknownArgument(name.into())
        }))
    }

    fn take(&mut self, key: &str) -> Option<&'a Argument<'a>> {
        let index = self.unread.iter().position(|argument| argument.key.eq_ignore_ascii_case(key))?;
        Some(self.unread.remove(index))
    }

    fn value<T>(&mut self, key: &str, read: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Fault> {
        let Some(argument) = self.take(key) else { return Ok(None) };
        let value = read(argument.words[0]).filter(|_| argument.words.len() == 1);
        value.map(Some).ok_or_else(|| self.fault(Error::BadValue(argument.words.join(" | "))))
    }

    fn keyword(&mut self, key: &str, keywords: &Keywords, default: u32) -> Result<u32, Fault> {
        Ok(self.value(key, |word| keywords.number(word))?.unwrap_or(default))
    }

    fn flags(&mut self, key: &str, keywords: &Keywords) -> Result<u32, Fault> {
        match self.take(key).map(|argument| &argument.words[..]) {
            Some(_) if !key.is_empty() && self.version == Version::V1_0 => Err(self.fault(Error::FlagsNeedVersion)),
            None | Some(["0"]) => Ok(0),
            Some(words) => words.iter().try_fold(0, |flags, word| {
                Ok(flags | keywords.number(word).ok_or_else(|| self.fault(Error::BadValue((*word).into())))?)
            }),
        }
    }

    fn visibility(&mut self) -> Result<Visibility, Fault> {
        Ok(self.value("visibility", Visibility::from_word)?.unwrap_or(Visibility::All))
    }

    /// One register in its space.
    fn register(&mut self, class: ResourceClass) -> Result<Range, Fault> {
        let register =
            self.take("").and_then(|argument| number(argument.words.join("|").strip_prefix(class.letter())?));
        let register = register.ok_or_else(|| self.fault(Error::NoRegister(class.letter())))?;
        let space = self.value("space", number)?.unwrap_or(0);
        Ok(Range { class, register, space, count: 1, flags: 0, offset: OPEN, span: self.clause.span.clone() })
    }

    fn parameter(&mut self, name: &str) -> Result<Parameter, Fault> {
        let (kind, ranges) = match (name, class_of(name)) {
            ("descriptortable", _) => {
                let ranges = self.clause.clauses.iter().map(|clause| Reader::new(clause, self.version).table_range());
                (ParameterKind::Table, ranges.collect::<Result<_, _>>()?)
            }
            ("rootconstants", _) => {
                let count =
                    self.value("num32BitConstants", number)?.ok_or_else(|| self.fault(Error::NoConstantCount))?;
                (ParameterKind::Constants(count), vec![self.register(ResourceClass::Cbv)?])
            }
            (_, Some(class)) if class != ResourceClass::Sampler => (
                ParameterKind::Descriptor,
                vec![Range { flags: self.flags("flags", &keywords::DESCRIPTOR_FLAGS)?, ..self.register(class)? }],
            ),
            _ => return Err(self.fault(Error::UnknownClause(self.clause.name.into()))),
        };
        Ok(Parameter { kind, visibility: self.visibility()?, ranges })
    }

    fn table_range(mut self) -> Result<Range, Fault> {
        let class =
            class_of(self.clause.name).ok_or_else(|| self.fault(Error::UnknownClause(self.clause.name.into())))?;
        let range = Range {
            count: self.value("numDescriptors", number_or("unbounded"))?.unwrap_or(1),
            flags: self.flags("flags", &keywords::RANGE_FLAGS)?,
            offset: self.value("offset", number_or("DESCRIPTOR_RANGE_OFFSET_APPEND"))?.unwrap_or(OPEN),
            ..self.register(class)?
        };
        self.finish().map(|()| range)
    }

    fn static_sampler(&mut self) -> Result<StaticSampler, Fault> {
        let default = |keywords: &Keywords, word| keywords.number(word).unwrap_or_default();
        let wrap = default(&keywords::ADDRESS_MODES, "TEXTURE_ADDRESS_WRAP");
        let filter =
            self.value("filter", keywords::filter)?.or(keywords::filter("FILTER_ANISOTROPIC")).unwrap_or_default();
        let comparison = |word: &str| {
            keywords::COMPARISONS.number(word).filter(|function| *function != 0 || !keywords::is_comparing(filter))
        };
        let state = [
            filter,
            self.keyword("addressU", &keywords::ADDRESS_MODES, wrap)?,
            self.keyword("addressV", &keywords::ADDRESS_MODES, wrap)?,
            self.keyword("addressW", &keywords::ADDRESS_MODES, wrap)?,
            self.value("mipLODBias", |word| float(word).filter(|bias| LOD_BIAS.contains(bias)))?
                .unwrap_or(0.0)
                .to_bits(),
            self.value("maxAnisotropy", |word| number(word).filter(|most| *most <= MAX_ANISOTROPY))?
                .unwrap_or(MAX_ANISOTROPY),
            self.value("comparisonFunc", comparison)?
                .unwrap_or(default(&keywords::COMPARISONS, "COMPARISON_LESS_EQUAL")),
            self.keyword(
                "borderColor",
                &keywords::BORDER_COLORS,
                default(&keywords::BORDER_COLORS, "STATIC_BORDER_COLOR_OPAQUE_WHITE"),
            )?,
            self.value("minLOD", float)?.unwrap_or(0.0).to_bits(),
            self.value("maxLOD", float)?.unwrap_or(f32::MAX).to_bits(),
        ];
        Ok(StaticSampler { state, range: self.register(ResourceClass::Sampler)?, visibility: self.visibility()? })
    }
}
