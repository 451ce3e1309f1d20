//! Makes a failing program smaller, by dropping statements while it still fails.

/// Each statement of a generated program is a line, or a run of lines whose braces balance.
pub fn shrink(source: &str, mut still_fails: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<&str> = source.lines().collect();
    loop {
        let before = lines.len();
        for start in (0..before).rev() {
            let Some(length) = statement_length(&lines[start.min(lines.len())..]) else { continue };
            let without = [&lines[..start], &lines[start + length..]].concat();
            let unwrapped = (length > 2)
                .then(|| [&lines[..start], &lines[start + 1..start + length - 1], &lines[start + length..]].concat());
            if let Some(smaller) = [without].into_iter().chain(unwrapped).find(|lines| still_fails(&lines.join("\n"))) {
                lines = smaller;
            }
        }
        if lines.len() == before {
            return lines.join("\n");
        }
    }
}

fn statement_length(lines: &[&str]) -> Option<usize> {
    if lines.first()?.trim_start().starts_with('}') {
        return None;
    }
    let mut depth = 0;
    let ends = |line: &&str| {
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        depth == 0
    };
    Some(lines.iter().position(ends)? + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_only_what_the_failure_needs() {
        let source = "a;\nif (x) {\nb;\nfault;\n}\nc;";
        assert_eq!(super::shrink(source, |smaller| smaller.contains("fault")), "fault;");
    }
}
