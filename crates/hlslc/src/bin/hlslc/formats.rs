//! The text files that the command makes for other tools: C headers and dependency rules.

use std::fmt::Write;

/// An object as a C array.
pub fn c_header(variable: &str, object: &[u8]) -> Result<String, String> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| !c.is_ascii_digit()) && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    if !variable.split("::").all(is_name) {
        return Err(format!("'{variable}' cannot be the name of a C array; give another with -Vn"));
    }
    let mut text = format!("const unsigned char {variable}[] = {{\n");
    for row in object.chunks(12) {
        text.push(' ');
        row.iter().for_each(|byte| _ = write!(text, " 0x{byte:02x},"));
        text.push('\n');
    }
    Ok(text + "};\n")
}

/// A rule that Make and Ninja read.
pub fn dependency_rule(target: &str, files: &[String]) -> String {
    let mut text = escape(target) + ":";
    for file in files {
        _ = write!(text, " \\\n  {}", escape(file));
    }
    text + "\n"
}

fn escape(path: &str) -> String {
    let mut text = String::new();
    for (offset, character) in path.char_indices() {
        match character {
            // The colon of a Windows drive needs no escape.
            ':' if offset == 1 => {}
            ' ' | '\t' | '#' | ':' | '\n' => text.push('\\'),
            '$' => text.push('$'),
            _ => {}
        }
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn header_holds_the_bytes_under_a_valid_name() {
        assert_eq!(c_header("g_main", &[1, 255]).unwrap(), "const unsigned char g_main[] = {\n  0x01, 0xff,\n};\n");
        assert!(c_header("a[]; int b", &[]).is_err());
    }

    #[test]
    fn paths_in_rules_are_escaped() {
        assert_eq!(dependency_rule("a b.o", &["C:/$x/#1.h".into()]), "a\\ b.o: \\\n  C:/$$x/\\#1.h\n");
    }
}
