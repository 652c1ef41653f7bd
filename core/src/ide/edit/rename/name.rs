//! The old and the new name, and how each place has to spell them.

use super::family::Family;
use crate::base::{Name, Span};
use crate::decl::render::is_keyword;
use crate::error::Error;
use crate::lang::csharp::syntax::Code;

const SUFFIX: &str = "Attribute";

/// As a type's name, each of these would change what the keyword means, or is forbidden.
const NO_TYPE_NAMES: [&str; 14] = [
    "async",
    "await",
    "dynamic",
    "extension",
    "file",
    "nameof",
    "nint",
    "notnull",
    "nuint",
    "partial",
    "record",
    "required",
    "scoped",
    "var",
];

pub struct Names {
    pub old: Name,
    pub new: Name,
    is_type: bool,
}

fn short(name: Name) -> Option<Name> {
    name.strip_suffix(SUFFIX).filter(|short| !short.is_empty()).map(Name::new)
}

pub fn is_identifier(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(|first| first.is_alphabetic() || first == '_')
        && letters.all(|c| c.is_alphanumeric() || c == '_')
}

impl Names {
    pub fn new(family: &Family, given: &str) -> Result<Names, Error> {
        let mut wanted = given.trim();
        if let Some((namespace, (parent, last))) = family.namespace.zip(wanted.rsplit_once('.')) {
            if namespace.rsplit_once('.').map(|(own, _)| own) != Some(parent) {
                let cause = format!("only the last part of the namespace {namespace} can be renamed");
                return Err(Error::invalid(cause, "pass one identifier, or move its types with move_type"));
            }
            wanted = last;
        }
        let names = Names::checked(family.name, given, wanted, family.is_type || family.namespace.is_some())?;
        Ok(Names { is_type: family.is_type, ..names })
    }

    /// For a name that has only one spelling. `wanted` is the identifier in what was `given`.
    pub fn checked(old: Name, given: &str, wanted: &str, stands_for_type: bool) -> Result<Names, Error> {
        let wanted = wanted.strip_prefix('@').unwrap_or(wanted);
        let fault = match () {
            _ if !is_identifier(wanted) => "is not an identifier",
            _ if old == wanted => "is the name that it already has",
            _ if stands_for_type && NO_TYPE_NAMES.contains(&wanted) => "would be read as a keyword",
            _ if matches!(wanted, "await" | "nameof") => "would be read as a keyword",
            _ => return Ok(Names { old, new: Name::new(wanted), is_type: false }),
        };
        Err(Error::invalid(
            format!("newName \"{given}\" {fault}"),
            "pass another name, of letters, digits and underscores",
        ))
    }

    fn spellings(&self, name: Name) -> Vec<Name> {
        [name].into_iter().chain(short(name).filter(|_| self.is_type)).collect()
    }

    pub fn old_spellings(&self) -> Vec<Name> {
        self.spellings(self.old)
    }

    /// Each old spelling with its new one.
    pub fn pairs(&self) -> Vec<(Name, Name)> {
        self.old_spellings().into_iter().zip([self.new, short(self.new).unwrap_or(self.new)]).collect()
    }

    pub fn all_spellings(&self) -> Vec<Name> {
        [self.spellings(self.old), self.spellings(self.new)].concat()
    }

    /// What replaces `word`. Each choice keeps the author's style, so that renaming back gives the same text.
    pub fn respell(&self, code: Code, word: Span, is_attribute: bool, is_code: bool) -> String {
        let spelled = code.name(word);
        let was_short = spelled != self.old || is_attribute && short(self.old).is_none();
        let name = short(self.new).filter(|_| was_short).unwrap_or(self.new);
        let had_spare_mark = word.of(code.text).starts_with('@') && !(is_code && is_keyword(&spelled));
        format!("{}{name}", if had_spare_mark || is_code && is_keyword(&name) { "@" } else { "" })
    }
}
