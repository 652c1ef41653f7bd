//! Reads the lines that the compiler prints.

use std::path::Path;

use sharpscope_core::compiler::{Diagnostic, Origin, Severity};

const LEVELS: [(&str, Severity); 3] =
    [("error", Severity::Error), ("warning", Severity::Warning), ("info", Severity::Info)];

/// `path(line,column): level ID: message`, where the place may be absent.
pub fn parse(line: &str, snippet: &Path, scratch: &Path) -> Option<Diagnostic> {
    let places = line.match_indices("): ").map(|(at, mark)| (Some(&line[..at]), &line[at + mark.len()..]));
    let unplaced = [line, line.split_once(": ").map_or("", |(_tool, rest)| rest)].map(|rest| (None, rest));
    let [bare, after_tool] = unplaced;
    [bare].into_iter().chain(places).chain([after_tool]).find_map(|(place, rest)| {
        let (head, message) = rest.split_once(": ")?;
        let (level, id) = head.split_once(' ').filter(|(_, id)| !id.contains(' '))?;
        let severity = LEVELS.iter().find(|(name, _)| *name == level)?.1;
        let (origin, line, column) = match place {
            Some(place) => {
                let (file, numbers) = place.rsplit_once('(')?;
                let mut numbers = numbers.split(',').map(|number| number.parse().ok());
                (origin(Path::new(file), snippet, scratch), numbers.next()??, numbers.next()??)
            }
            None => (Origin::Project, 1, 1),
        };
        Some(Diagnostic { origin, line, column, severity, id: id.to_owned(), message: one_line(message) })
    })
}

/// A compiler may flatten a message of several lines with control characters and their indentation.
fn one_line(message: &str) -> String {
    let pieces = message.split(char::is_control).flat_map(|piece| piece.split("   ")).map(str::trim);
    Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join(" ")
}

fn origin(file: &Path, snippet: &Path, scratch: &Path) -> Origin {
    if file == snippet {
        Origin::Snippet
    } else if file.extension().is_none() {
        // A compiler may make up a name, such as `unknown` or `startup`, for what is in no file.
        Origin::Project
    } else if file.starts_with(scratch) || file.is_relative() {
        Origin::Generated(file.file_name().unwrap_or_default().to_string_lossy().into_owned())
    } else {
        Origin::File(file.to_string_lossy().into_owned())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(Origin, u32, u32, String, String)> {
        parse(line, Path::new("/t/s.cs"), Path::new("/t")).map(|it| (it.origin, it.line, it.column, it.id, it.message))
    }

    #[test]
    fn brackets_in_paths_and_messages_do_not_mislead() {
        let found = read("/w/a (1): b.cs(3,14): error CS1: 'M(1,2): error X: y' is wrong");
        let message = "'M(1,2): error X: y' is wrong".to_owned();
        assert_eq!(found, Some((Origin::File("/w/a (1): b.cs".into()), 3, 14, "CS1".into(), message)));
        assert_eq!(read("error CS5001: no Main"), Some((Origin::Project, 1, 1, "CS5001".into(), "no Main".into())));
        assert_eq!(read("CSC : warning AD0001: it threw").map(|found| found.3), Some("AD0001".into()));
        assert_eq!(
            read("/t/obj/G.g.cs(1,2): info X1: y").map(|found| found.0),
            Some(Origin::Generated("G.g.cs".into()))
        );
        assert_eq!(read("/w/a.cs(1,2): (Location of symbol related to previous error)"), None);
    }
}
