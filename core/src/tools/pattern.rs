//! The arguments that `find_pattern` and `replace_pattern` share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::filled;
use super::call::Context;
use super::scope::ScopeArguments;
use super::{notes, selector, unloaded};
use crate::base::counted;
use crate::decl::Primitive;
use crate::error::{Error, Halt};
use crate::ide::pattern::{self, Constraint, Match, Pattern, Template};
use crate::lang::csharp::has_csharp;
use crate::model::Symbol;

#[derive(Deserialize, JsonSchema)]
pub struct PatternArguments {
    /// A C# expression or statements. $x matches one part, the same each time; $$$x any number of arguments or statements.
    pattern: String,
    /// A placeholder's type or base, as in {"x": "IEnumerable<string>"}.
    #[serde(default)]
    types: BTreeMap<String, String>,
    /// The symbol that a placeholder refers to, as in {"f": "Console.WriteLine"}.
    #[serde(default)]
    symbols: BTreeMap<String, String>,
    #[serde(flatten)]
    scope: ScopeArguments,
}

pub struct Found {
    pub matches: Vec<Match>,
    /// What was not searched.
    pub notes: Vec<String>,
}

impl PatternArguments {
    pub fn read(&self, context: &Context) -> Result<Pattern, Error> {
        let template = Template::new("pattern", filled("pattern", self.pattern.trim())?)?;
        if template.tree().root().children().next().is_none() {
            return Err(Error::invalid("pattern has no code", "pass an expression, or statements"));
        }
        let name_of = |key: &'_ str| {
            let placeholder = template.placeholder(key.trim().trim_start_matches('$'));
            let cause = format!("the pattern has no placeholder \"{key}\"");
            placeholder
                .map(|it| it.name)
                .ok_or_else(|| Error::invalid(cause, "constrain a name that follows a $ in it"))
        };
        let model = context.model();
        let mut constraints = Vec::new();
        for (key, written) in &self.types {
            constraints.push(Constraint::of_type(
                model,
                name_of(key)?,
                written.trim(),
                &definitions(context, written)?,
            ));
        }
        for (key, symbol) in &self.symbols {
            let symbols = selector::select(context, symbol)?.symbols;
            if symbols.is_empty() {
                return Err(Error::invalid(format!("{symbol} is a local"), "write its name in the pattern"));
            }
            constraints.push(Constraint::of_symbol(model, name_of(key)?, &symbols));
        }
        Ok(Pattern { template, constraints })
    }

    pub fn search(&self, context: &mut Context, pattern: &Pattern) -> Result<Found, Halt> {
        let scope = self.scope.read(context)?;
        let snapshot = context.snapshot();
        let mut documents = scope.documents_of_all_frameworks(snapshot);
        documents.retain(|&id| has_csharp(&snapshot.model.document(id).summary));
        if documents.is_empty()
            && let Some(error) = unloaded::under(context.view, scope.under.as_ref())
        {
            return Err(error.into());
        }
        let found = pattern::search(snapshot, &documents, pattern);
        let mut notes = Vec::from_iter(notes::left_out(context.tool, &scope.csharp(snapshot).left_out));
        if found.unsearched > 0 {
            let count = counted(found.unsearched, "declaration");
            notes.push(format!("... [not searched in full: {count} with syntax errors or past a limit]"));
        }
        if found.switched_off > 0 {
            let count = counted(found.switched_off, "place");
            notes.push(format!("... [not searched: {count} with the pattern's names that #if switches off]"));
        }
        Ok(Found { matches: found.all, notes })
    }
}

/// What the first name of a written type selects: `List` for `List<int>[]`.
fn definitions(context: &Context, written: &str) -> Result<Vec<Symbol>, Error> {
    let name = written.split(['<', '[', '?']).next().unwrap_or("").trim();
    let model = context.model();
    if let Some(primitive) = Primitive::of_keyword(name) {
        return Ok(Vec::from_iter(model.primitive(primitive).id().map(Symbol::Type)));
    }
    // A name may have several arities, as `Task` does. The spelling of the whole then tells them apart.
    let matches = crate::ide::selector::resolve(context.describer(), name).concat();
    let mut types = Vec::from_iter(matches.into_iter().filter(|it| matches!(it, Symbol::Type(_))));
    let full_name = |symbol| crate::ide::documentation_id(model, symbol).split('`').next().unwrap_or("").to_owned();
    let is_generic = |it: &Symbol| matches!(it, Symbol::Type(id) if model.index.ty(*id).arity > 0);
    if types.iter().any(|it| is_generic(it) == written.contains('<')) {
        types.retain(|it| is_generic(it) == written.contains('<'));
    }
    if !types.is_empty() && types.iter().all(|&it| full_name(it) == full_name(types[0])) {
        return Ok(types);
    }
    selector::select(context, name)?;
    Err(Error::invalid(format!("{name} is not the name of one type"), "pass its full name; symbols takes members"))
}
