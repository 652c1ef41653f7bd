//! Leads from a generated symbol back to what it was generated from.

use super::short_name;
use crate::base::{FilePath, SourceText};
use crate::lang::csharp::generators::{AS_WRITTEN, derived_members};
use crate::model::{MemberId, Model, Role, Symbol};
use crate::workspace::generated::{Generated, Maker};

const LONGEST_LINE_SHOWN: usize = 160;

pub enum Origin<'a> {
    /// A line of a file that is not C#.
    Input {
        path: &'a FilePath,
        text: &'a SourceText,
        line: u32,
    },
    Symbol(Symbol),
    /// We know only which generator made it.
    Generator(&'a str),
}

/// `None` for what someone wrote, and for what a build's targets left on disk.
pub fn origin<'a>(model: &Model, generated: &'a Generated, symbol: Symbol) -> Option<Origin<'a>> {
    let place = model.place(symbol)?;
    let document = model.document(place.part.document);
    let maker = generated.maker(&document.path);
    if let Symbol::Member(id) = symbol
        && (model.role(id) == Some(Role::Generated) || matches!(maker, Some(Maker::Known(_))))
    {
        let derived = derived_members(model, id.owner, AS_WRITTEN);
        if let Some(derived) = derived.iter().find(|it| it.decl.name == model.member_name(id)) {
            return Some(Origin::Symbol(derived.origin));
        }
    }
    Some(match maker? {
        Maker::Model { input, text, lines } => {
            let line = *lines.get(document.summary.text.line_of(place.name_at) as usize - 1)?;
            Origin::Input { path: input, text, line }
        }
        Maker::Known(name) | Maker::Custom(name) => Origin::Generator(name),
    })
}

/// The members of its own type that a generator makes of a member.
pub fn made_from(model: &Model, member: MemberId) -> Vec<MemberId> {
    let derived = derived_members(model, member.owner, AS_WRITTEN).into_iter();
    let own = derived.filter(|it| it.origin == Symbol::Member(member) && !it.is_hook);
    own.flat_map(|it| model.members_named(member.owner, it.decl.name)).collect()
}

impl Origin<'_> {
    pub fn describe(&self, model: &Model, base: &FilePath) -> String {
        match *self {
            Origin::Input { path, text, line } => {
                let code = text.line_span(line).map_or("", |span| span.of(text.as_str())).trim();
                let code: String = code.chars().take(LONGEST_LINE_SHOWN).collect();
                format!("{} L{line}: {code}", path.relative_to(base))
            }
            Origin::Symbol(symbol) => {
                let name = short_name(model, symbol);
                let Some(place) = model.place(symbol) else { return name };
                let document = model.document(place.part.document);
                format!(
                    "{name}, at {} L{}",
                    document.path.relative_to(base),
                    document.summary.text.line_of(place.name_at)
                )
            }
            Origin::Generator(name) => format!("the source generator in {name}"),
        }
    }
}
