//! Response files: `@file` stands for the arguments in that file.

use crate::FileSystem;

const DEEPEST: u32 = 16;
const MOST_ARGUMENTS: usize = 1 << 20;

/// Appends an argument, or those of the file that it names.
pub fn expand(argument: &str, files: &dyn FileSystem, depth: u32, arguments: &mut Vec<String>) -> Result<(), String> {
    let Some(path) = argument.strip_prefix('@') else {
        arguments.push(argument.to_owned());
        return Ok(());
    };
    if depth == DEEPEST || arguments.len() > MOST_ARGUMENTS {
        return Err(format!(
            "'{path}' exceeds the limit of {DEEPEST} nested response files or {MOST_ARGUMENTS} arguments"
        ));
    }
    let text = files.read(path.as_ref()).map_err(|error| format!("cannot read the response file '{path}': {error}"))?;
    let lines = text.as_str().lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(split).try_for_each(|inner| expand(&inner, files, depth + 1, arguments))
}

/// Splits at blanks outside double quotes. A backslash escapes only a quote, so that Windows paths stay as they are.
pub fn split(line: &str) -> impl Iterator<Item = String> {
    let mut characters = line.chars().peekable();
    std::iter::from_fn(move || {
        while characters.next_if(|c| c.is_whitespace()).is_some() {}
        characters.peek()?;
        let (mut word, mut in_quotes) = (String::new(), false);
        while let Some(character) = characters.next_if(|c| in_quotes || !c.is_whitespace()) {
            match character {
                '"' => in_quotes = !in_quotes,
                '\\' => word.push(characters.next_if_eq(&'"').unwrap_or('\\')),
                _ => word.push(character),
            }
        }
        Some(word)
    })
}
