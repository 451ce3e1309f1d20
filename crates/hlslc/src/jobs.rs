//! Job lists: a command line on each line, with sets of values to cross. `docs/build.md` gives the format.

use std::io;
use std::path::{Path, PathBuf};

use crate::flags::response;
use crate::{Diagnostic, FileSystem, Place, SourceText};

/// The most jobs that a list may stand for.
const MOST_JOBS: usize = 1 << 20;
/// The most memory that their arguments may take, in MiB.
const MOST_MEMORY: usize = 256;

/// One compilation of a job list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// For [`CommandLine::parse`](crate::CommandLine::parse).
    pub arguments: Vec<String>,
    /// The folder that its input paths start from.
    pub folder: PathBuf,
    /// The values that it takes from the line's sets: `NAME=VALUE` for a define.
    pub choices: Vec<String>,
    /// Its line in the list.
    pub place: Place,
}

/// An argument with a set in it: `before{a,b}after`.
struct Set<'a> {
    argument: usize,
    before: &'a str,
    values: Vec<&'a str>,
    after: &'a str,
    /// The macro, if the argument defines one.
    name: Option<&'a str>,
}

/// Reads the job list `text`, which comes from the file `path`.
pub fn read_jobs(path: &str, text: &str) -> Result<Vec<Job>, Box<Diagnostic>> {
    let (mut jobs, mut memory) = (Vec::new(), 0);
    for (line, excerpt) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim_start().starts_with('#')) {
        let excerpt_end = excerpt.floor_char_boundary(200);
        let place = Place {
            path: path.to_owned(),
            line,
            column: 1,
            excerpt: excerpt[..excerpt_end].to_owned(),
            offset_in_excerpt: 0,
        };
        let fail = |message: String| Box::new(Diagnostic { place: Some(place.clone()), ..Diagnostic::error(message) });
        let mut arguments: Vec<String> = response::split(excerpt).collect();
        let mut folder = Path::new(path).parent().unwrap_or(Path::new("")).to_owned();
        if let Some(at) = arguments.iter().position(|argument| argument == "-working-directory") {
            folder.push(
                arguments
                    .get(at + 1)
                    .ok_or_else(|| fail("'-working-directory' must be followed by a folder".into()))?,
            );
            arguments.drain(at..at + 2);
        }
        let sets: Vec<Set> = (0..arguments.len()).filter_map(|index| find_set(&arguments, index)).collect();
        let count =
            sets.iter().fold(usize::from(!arguments.is_empty()), |count, set| count.saturating_mul(set.values.len()));
        if count > MOST_JOBS - jobs.len() {
            return Err(fail(format!("the list exceeds the limit of {MOST_JOBS} jobs")));
        }
        for number in 0..count {
            let (arguments, choices) = permutation(&arguments, &sets, number);
            memory += arguments.iter().chain(&choices).map(|text| size_of::<String>() + text.len()).sum::<usize>();
            if memory > MOST_MEMORY << 20 {
                return Err(fail(format!("the arguments of the list's jobs exceed the limit of {MOST_MEMORY} MiB")));
            }
            jobs.push(Job { arguments, folder: folder.clone(), choices, place: place.clone() });
        }
    }
    Ok(jobs)
}

fn find_set(arguments: &[String], argument: usize) -> Option<Set<'_>> {
    let (before, rest) = arguments[argument].split_once('{')?;
    let (values, after) = rest.split_once('}').filter(|(values, _)| values.contains(','))?;
    let follows_flag = argument > 0 && matches!(arguments[argument - 1].as_str(), "-D" | "/D");
    let define = if follows_flag { Some(before) } else { before.strip_prefix("-D").or(before.strip_prefix("/D")) };
    let name = define.and_then(|define| Some(define.split_once('=')?.0));
    Some(Set { argument, before, values: values.split(',').map(str::trim).collect(), after, name })
}

/// The arguments and the choices of one permutation. The last set changes fastest.
fn permutation(template: &[String], sets: &[Set], mut number: usize) -> (Vec<String>, Vec<String>) {
    let (mut arguments, mut choices) = (template.to_vec(), Vec::new());
    let mut named = Vec::new();
    for set in sets.iter().rev() {
        let value = set.values[number % set.values.len()];
        number /= set.values.len();
        arguments[set.argument] = [set.before, value, set.after].concat();
        choices.insert(0, set.name.map_or(value.to_owned(), |name| format!("{name}={value}")));
        named.extend(set.name.map(|name| (format!("{{{name}}}"), value)));
    }
    for argument in arguments.iter_mut().filter(|argument| argument.contains('{')) {
        for (reference, value) in &named {
            if argument.contains(reference) {
                *argument = argument.replace(reference, value);
            }
        }
    }
    (arguments, choices)
}

/// A view of a file system in which relative paths start from `folder`.
#[derive(Clone, Copy)]
pub struct InFolder<'a> {
    pub folder: &'a Path,
    pub files: &'a (dyn FileSystem + Sync),
}

impl FileSystem for InFolder<'_> {
    fn read(&self, path: &Path) -> io::Result<SourceText> {
        self.files.read(&self.folder.join(path))
    }

    fn canonical_path(&self, path: &Path) -> PathBuf {
        self.files.canonical_path(&self.folder.join(path))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.files.list(&self.folder.join(folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_are_crossed_and_named_in_other_arguments() {
        let list = "# comment\n\na.hlsl -D A={0,1} -DB={x,y} -Fo {A}{B}.bin -working-directory sub\n";
        let jobs = read_jobs("shaders/all.jobs", list).unwrap();
        let lines: Vec<_> = jobs.iter().map(|job| job.arguments[1..].join(" ")).collect();
        assert_eq!(
            lines,
            [
                "-D A=0 -DB=x -Fo 0x.bin",
                "-D A=0 -DB=y -Fo 0y.bin",
                "-D A=1 -DB=x -Fo 1x.bin",
                "-D A=1 -DB=y -Fo 1y.bin"
            ]
        );
        assert_eq!((jobs[1].choices.join(" "), jobs[1].place.line), ("A=0 B=y".to_owned(), 3));
        assert_eq!(jobs[0].folder, Path::new("shaders/sub"));
    }

    #[test]
    fn too_many_permutations_are_refused() {
        assert!(read_jobs("all.jobs", &"-DA={0,1} ".repeat(80)).unwrap_err().message.contains("1048576 jobs"));
        let long = format!("{} {}", "a".repeat(1 << 20), "-DA={0,1} ".repeat(12));
        assert!(read_jobs("all.jobs", &long).unwrap_err().message.contains("256 MiB"));
    }
}
