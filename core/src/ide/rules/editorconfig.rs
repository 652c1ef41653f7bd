//! The severities, the code style and the `generated_code` marks in `.editorconfig` files.

use regex::Regex;

use crate::base::{FilePath, HashMap};
use crate::ide::Severity;

/// The most numbers that a `{1..9}` may stand for.
const LONGEST_RANGE: u64 = 1000;

pub struct EditorConfig {
    is_root: bool,
    sections: Vec<Section>,
}

struct Section {
    /// `None` for a malformed one, which matches nothing.
    glob: Option<Regex>,
    /// In lower case.
    pairs: Vec<(String, String)>,
}

impl EditorConfig {
    /// As the compiler does, it skips the lines that it cannot read.
    pub fn parse(text: &str) -> EditorConfig {
        let mut is_root = false;
        let mut sections = Vec::<(&str, Vec<_>)>::new();
        for line in text.split(['\r', '\n']).map(str::trim) {
            if let Some((glob, _)) = line.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
                sections.push((glob, Vec::new()));
                continue;
            }
            let pair = line.split(['#', ';']).next().and_then(|setting| setting.split_once(['=', ':']));
            let Some((key, value)) = pair else { continue };
            let key = key.trim().to_ascii_lowercase();
            let value = value.trim().to_ascii_lowercase();
            match sections.last_mut() {
                Some((_, pairs)) => pairs.push((key, value)),
                None if key == "root" => is_root = value == "true",
                _ => {}
            }
        }
        let sections = sections.into_iter().filter(|(_, pairs)| !pairs.is_empty());
        EditorConfig {
            is_root,
            sections: sections.map(|(glob, pairs)| Section { glob: compile(glob), pairs }).collect(),
        }
    }
}

/// A regular expression matches in linear time, where a glob matcher that backtracks can be made to hang.
fn compile(glob: &str) -> Option<Regex> {
    let mut pattern = String::from(if glob.contains('/') { "^" } else { "^(?:.*/)?" });
    let mut rest = glob.strip_prefix('/').unwrap_or(glob);
    let mut depth = 0;
    let literal = |letter: char| regex::escape(letter.encode_utf8(&mut [0; 4]));
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        let mut eat = |start: &str| rest.strip_prefix(start).map(|after| rest = after).is_some();
        pattern += &match letter {
            '*' if eat("*/") => "(?:.*/)?".to_owned(),
            '*' if eat("*") => ".*".to_owned(),
            '*' => "[^/]*".to_owned(),
            '?' => "[^/]".to_owned(),
            '[' => {
                let negation = if eat("!") { "^" } else { "" };
                let members;
                (members, rest) = rest.split_once(']')?;
                format!("[{negation}{}]", regex::escape(members).replace("\\-", "-"))
            }
            '{' => match number_range(rest) {
                Some((numbers, after)) => {
                    rest = after;
                    format!("(?:{numbers})")
                }
                None => {
                    depth += 1;
                    "(?:".to_owned()
                }
            },
            ',' if depth > 0 => "|".to_owned(),
            '}' if depth > 0 => {
                depth -= 1;
                ")".to_owned()
            }
            '\\' => {
                let escaped = rest.chars().next()?;
                rest = &rest[escaped.len_utf8()..];
                literal(escaped)
            }
            _ => literal(letter),
        };
    }
    Regex::new(&(pattern + "$")).ok()
}

/// `1|2|3` for `1..3}`, and what follows the brace.
fn number_range(text: &str) -> Option<(String, &str)> {
    let (range, after) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && !".-".contains(c))?);
    let (low, high) = range.split_once("..")?;
    let low = low.parse::<i64>().ok()?;
    let high = high.parse::<i64>().ok()?;
    let after = after.strip_prefix('}')?;
    if low.abs_diff(high) >= LONGEST_RANGE {
        return None;
    }
    Some(((low..=high).map(|number| number.to_string()).collect::<Vec<_>>().join("|"), after))
}

/// By the folder that each lies in.
pub struct EditorConfigs(pub HashMap<FilePath, EditorConfig>);

impl EditorConfigs {
    pub fn settings_for(&self, file: &FilePath) -> Settings<'_> {
        let mut settings = HashMap::default();
        for folder in file.ancestors().skip(1) {
            let Some((config, path)) = self.0.get(&folder).zip(file.under(&folder)) else { continue };
            let sections = config.sections.iter().filter(|it| it.glob.as_ref().is_some_and(|glob| glob.is_match(path)));
            // The nearest file wins, and within it the last line.
            for (key, value) in sections.flat_map(|section| &section.pairs).rev() {
                settings.entry(key.as_str()).or_insert(value.as_str());
            }
            if config.is_root {
                break;
            }
        }
        Settings(settings)
    }
}

#[derive(Clone, Copy)]
pub enum Level {
    Off,
    Default,
    At(Severity),
}

/// What holds for one file.
pub struct Settings<'a>(HashMap<&'a str, &'a str>);

impl<'a> Settings<'a> {
    /// A code style's value, without the severity that may follow it.
    pub fn option(&self, key: &str) -> Option<&'a str> {
        self.0.get(key)?.split(':').next().map(str::trim)
    }

    pub fn is_generated(&self) -> Option<bool> {
        self.0.get("generated_code")?.parse().ok()
    }

    pub fn level_of(&self, id: &str) -> Option<Level> {
        self.level(&format!("dotnet_diagnostic.{}.severity", id.to_ascii_lowercase()))
    }

    pub fn general_level(&self) -> Option<Level> {
        let of_category = self.level("dotnet_analyzer_diagnostic.category-sharpscope.severity");
        of_category.or_else(|| self.level("dotnet_analyzer_diagnostic.severity"))
    }

    fn level(&self, key: &str) -> Option<Level> {
        Some(match *self.0.get(key)? {
            "error" => Level::At(Severity::Error),
            "warning" => Level::At(Severity::Warning),
            "suggestion" => Level::At(Severity::Info),
            "silent" | "refactoring" | "none" => Level::Off,
            "default" => Level::Default,
            _ => return None,
        })
    }
}
