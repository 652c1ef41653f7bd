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
    name.trim_start_matches("FSharp").trim_end_matches("Module")
}

impl Identity {
    /// `None` if the id does not tell.
    pub fn matches(&self, id: &str) -> Option<bool> {
        let own = || self.confirmed_id.iter().chain([&self.id]);
        let is_member = matches!(self.symbol, Symbol::Member(_)) && !self.is_constructor;
        match () {
            // The compiler has no id for a local, nor for some things that are private.
            _ if id.is_empty() => own().all(|own| !own.is_empty()).then_some(false),
            _ if self.is_constructor && !id.contains("#ctor") => Some(false),
            _ if own().any(|own| own == id) => Some(true),
            _ if self.rivals.iter().any(|rival| rival == id) => Some(false),
            _ if own().any(|own| stem(own) == stem(id)) => self.rivals.is_empty().then_some(true),
            // We may only be spelling it differently.
            _ if is_member && self.confirmed_id.is_none() && owner(&self.id) == owner(id) => None,
            _ => Some(false),
        }
    }
}
