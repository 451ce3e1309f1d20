//! Which warnings are shown, and which are errors.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    /// Shown; an error under `-WX`.
    Warning,
    /// Shown, and no error even under `-WX`.
    NeverError,
    Error,
}

/// What a `#pragma dxc diagnostic` does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WarningChange {
    Push,
    Pop,
    Set(String, WarningLevel),
}

/// The warning flags of a command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WarningPolicy {
    /// `-no-warnings`
    pub ignore_all: bool,
    /// `-WX`
    pub as_errors: bool,
    /// `-Wname`, `-Wno-name`, `-Werror=name` and `-Wno-error=name`, in order.
    pub levels: Vec<(String, WarningLevel)>,
}

/// Whether naming `group` also names the warning `name`.
fn covers(group: &str, name: &str) -> bool {
    let conversions = ["literal-conversion", "constant-conversion", "float-conversion", "sign-conversion"];
    group == name
        || group == "everything"
        || group == "conversion" && conversions.contains(&name)
        || group == "unused" && name.starts_with("unused-")
        || group == "parentheses" && name.contains("parentheses")
}

impl WarningPolicy {
    /// The level of a warning that comes after `pragmas`.
    pub(crate) fn level<'a>(&self, name: &str, pragmas: impl Iterator<Item = &'a WarningChange>) -> WarningLevel {
        let flag = self.levels.iter().rev().find(|(group, _)| covers(group, name));
        let default = if name == "return-type" { WarningLevel::Error } else { WarningLevel::Warning };
        let mut level = flag.map_or(default, |&(_, level)| level);
        let mut saved = Vec::new();
        for pragma in pragmas {
            match pragma {
                WarningChange::Push => saved.push(level),
                WarningChange::Pop => level = saved.pop().unwrap_or(level),
                WarningChange::Set(group, new) if covers(group, name) => level = *new,
                WarningChange::Set(..) => {}
            }
        }
        match level {
            WarningLevel::Warning | WarningLevel::NeverError if self.ignore_all => WarningLevel::Ignored,
            WarningLevel::Warning if self.as_errors => WarningLevel::Error,
            other => other,
        }
    }
}
