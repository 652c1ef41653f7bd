//! `[LoggerMessage]` implements a partial method. Each `{Hole}` of its message needs a parameter of that name.

use super::{Generator, attributes};
use crate::base::Name;
use crate::model::{MemberId, Model};

pub struct LoggerMessage;

impl Generator for LoggerMessage {
    fn assemblies(&self) -> &'static [&'static str] {
        &["Microsoft.Extensions.Logging.Generators"]
    }

    fn only_implements(&self) -> bool {
        true
    }

    fn fixed_name(&self, model: &Model, member: MemberId, parameter: Option<Name>) -> Option<&'static str> {
        let parameter = parameter?;
        let all = attributes::of_member(model, member);
        let attribute = all.iter().find(|attribute| attribute.name == "LoggerMessage")?;
        let mut strings = attribute.strings().peekable();
        if strings.peek().is_none() {
            return Some("may be named in the message of its LoggerMessage attribute");
        }
        let is_named = strings.flat_map(holes).any(|hole| hole.eq_ignore_ascii_case(&parameter));
        is_named.then_some("is named in the message of its LoggerMessage attribute, and so in the logs")
    }
}

/// `{@Order,5:N}` gives `Order`.
fn holes(message: &str) -> impl Iterator<Item = &str> {
    let names = message.split('{').skip(1).filter_map(|rest| rest.split(['}', ',', ':']).next());
    names.map(|name| name.trim().trim_start_matches(['@', '$']))
}
