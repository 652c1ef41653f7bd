//! Tells from the compiler's documentation id whether a word means a symbol.

use crate::model::Symbol;

pub struct Identity {
    pub symbol: Symbol,
    /// As we spell it.
    pub id: String,
    /// As the compiler does, if it can be asked at the declaration. For a constructor, that of its type.
    pub confirmed_id: Option<String>,
    pub is_constructor: bool,
    /// The ids of its overloads that are not asked about.
    pub rivals: Vec<String>,
}

/// What all overloads share, and a type with its constructors.
fn stem(id: &str) -> &str {
    let name = id.get(2..).unwrap_or("").split('(').next().unwrap_or("");
    let name = name.strip_suffix(".#ctor").unwrap_or(name);
    name.rsplit_once("``").map_or(name, |(name, _arity)| name)
}

/// The simple name of a member's type, without what compilers add to it.
fn owner(id: &str) -> &str {
    let name = stem(id).rsplit('.').nth(1).unwrap_or("").split('`').next().unwrap_or("");
    (super::served().server.source_name)(name)
}

impl Identity {
    /// `None` if the id does not tell.
    pub fn matches(&self, id: &str) -> Option<bool> {
        let own = || self.confirmed_id.iter().chain([&self.id]);
        let is_member = matches!(self.symbol, Symbol::Member(_)) && !self.is_constructor;
        if id.is_empty() {
            // The compiler has no id for a local, nor for some things that are private.
            return if own().any(String::is_empty) { None } else { Some(false) };
        }
        if self.is_constructor && !id.contains("#ctor") {
            return Some(false);
        }
        if own().any(|own| own == id) {
            return Some(true);
        }
        if self.rivals.iter().any(|rival| rival == id) {
            return Some(false);
        }
        if own().any(|own| stem(own) == stem(id)) {
            return if self.rivals.is_empty() { Some(true) } else { None };
        }
        // We may only be spelling it differently.
        if is_member && self.confirmed_id.is_none() && owner(&self.id) == owner(id) { None } else { Some(false) }
    }
}
