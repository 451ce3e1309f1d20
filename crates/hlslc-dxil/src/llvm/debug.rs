//! Debug metadata: the records that line tables need, and each instruction's place in the source.

use super::{Metadata, MetadataId, Module};

coded! {
    DebugKind { Location = 7, File = 16, SubroutineType = 19, CompileUnit, Subprogram }
}

/// What a field of a debug record holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DebugField {
    Number,
    Flag,
    /// A [`MetadataId`].
    Reference,
    /// The position of an item that is never `null`.
    Position,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct DebugLocation {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: MetadataId,
}

impl DebugKind {
    /// The names of the fields after the one that says whether the node is distinct.
    pub fn fields(self) -> impl Iterator<Item = (&'static str, DebugField)> {
        // `!` marks a reference, `@` a position and `?` a flag.
        let names = match self {
            Self::Location => "line column @scope !inlinedAt",
            Self::File => "!filename !directory",
            Self::SubroutineType => "flags !types",
            Self::CompileUnit => {
                "language !file !producer ?isOptimized !flags runtimeVersion !splitDebugFilename emissionKind !enums \
                 !retainedTypes !subprograms !globals !imports dwoId"
            }
            Self::Subprogram => {
                "!scope !name !linkageName !file line !type ?isLocal ?isDefinition scopeLine !containingType \
                 virtuality virtualIndex flags ?isOptimized !function !templateParams !declaration !variables"
            }
        };
        names.split(' ').map(|name| match name.split_at(1) {
            ("!", name) => (name, DebugField::Reference),
            ("@", name) => (name, DebugField::Position),
            ("?", name) => (name, DebugField::Flag),
            _ => (name, DebugField::Number),
        })
    }
}

impl DebugField {
    /// What a field with this value refers to.
    pub fn target(self, value: u32) -> Option<MetadataId> {
        match self {
            Self::Reference => Some(MetadataId(value)),
            Self::Position => Some(MetadataId(value.saturating_add(1))),
            Self::Number | Self::Flag => None,
        }
    }
}

impl Module {
    /// Adds a debug record. A reference is given as its id, and the fields that are not named are 0 or `null`.
    pub fn md_debug(&mut self, kind: DebugKind, is_distinct: bool, values: &[(&str, u32)]) -> MetadataId {
        let value = |(name, field)| {
            let value = values.iter().find(|(given, _)| *given == name).map_or(0, |(_, value)| *value);
            value - u32::from(field == DebugField::Position)
        };
        let fields = [is_distinct.into()].into_iter().chain(kind.fields().map(value)).collect();
        self.metadata.items.push(Metadata::Debug { code: kind as u32, fields });
        MetadataId(self.metadata.items.len() as u32)
    }
}
