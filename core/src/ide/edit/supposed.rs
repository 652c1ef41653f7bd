//! Builds that nobody makes, so that code which no build compiles can be bound all the same.
//!
//! Under `#if FEATURE_SPAN`, the `#else` may be dormant in every framework. The compilation that needs the fewest
//! symbols changed to wake it is read again with those changed, and joins the builds in which an edit is proved.

use crate::base::words::is_in_word;
use crate::ide::edit::{Build, Solution, copies_of, layout};
use crate::lang::csharp::is_csharp;
use crate::lang::csharp::syntax::inactive_spans;
use crate::model::index::{AssemblyId, Document};
use crate::model::is_compiled;
use crate::workspace::Variant;

/// Each has an index of its own. What they leave dormant stays a possible use.
const MOST_BUILDS: usize = 8;
/// In the conditions around one place. Each choice of them is tried.
const MOST_SYMBOLS: usize = 6;

/// As few as compile the places, as far as any symbols do.
pub fn builds(solution: Solution, dormant: &[(&Document, u32)]) -> Vec<Variant> {
    let main = solution.builds[0];
    let mut builds: Vec<Variant> = Vec::new();
    let mut hopeless = Vec::new();
    for &(document, at) in dormant.iter().filter(|(document, _)| is_csharp(&document.summary)) {
        let region = (&document.path, document.summary.inactive.iter().position(|span| span.holds(at)));
        let is_awake = builds.iter().any(|build| is_compiled(build.model(), &document.path, at));
        if is_awake || builds.len() == MOST_BUILDS || hopeless.contains(&region) {
            continue;
        }
        match waking(main, document, at) {
            Some(Waking { compilation, flipped, defines }) => {
                let word = |symbol: &&str| {
                    if defines.iter().any(|it| it == symbol) { symbol.to_string() } else { format!("!{symbol}") }
                };
                let label = format!("#if {}", Vec::from_iter(flipped.iter().map(word)).join(" && "));
                builds.push(main.supposing(label, compilation, defines));
            }
            None => hopeless.push(region),
        }
    }
    builds
}

struct Waking<'a> {
    compilation: AssemblyId,
    flipped: Vec<&'a str>,
    defines: Vec<String>,
}

fn waking<'a>(main: &dyn Build, document: &'a Document, at: u32) -> Option<Waking<'a>> {
    let (model, text) = (main.model(), document.summary.text.as_str());
    let mut symbols = Vec::new();
    for condition in layout::conditions_at(text, at) {
        // Past the directive's keyword, and up to its comment.
        for word in condition.split("//").next().unwrap_or("").split(|c| !is_in_word(c)).skip(1) {
            if !matches!(word, "" | "true" | "false") && !symbols.contains(&word) {
                symbols.push(word);
            }
        }
    }
    symbols.truncate(MOST_SYMBOLS);
    let mut choices = Vec::from_iter(1..1u32 << symbols.len());
    choices.sort_by_key(|choice| choice.count_ones());
    for choice in choices {
        let flipped =
            Vec::from_iter(symbols.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).map(|it| *it.1));
        for compilation in copies_of(model, &document.path).map(|id| model.document(id).assembly) {
            let own = &main.project(compilation).defines;
            let mut defines = Vec::from_iter(own.iter().filter(|it| !flipped.contains(&it.as_str())).cloned());
            defines
                .extend(flipped.iter().filter(|symbol| !own.iter().any(|it| it == *symbol)).map(|it| it.to_string()));
            let is_built = !model.index.assembly(compilation).is_retargeted;
            if is_built && !inactive_spans(text, &defines).iter().any(|span| span.holds(at)) {
                return Some(Waking { compilation, flipped, defines });
            }
        }
    }
    None
}

/// The solution's own builds, and then these.
pub fn joined<'a>(solution: Solution<'a>, supposed: &'a [Variant]) -> Vec<&'a dyn Build> {
    solution.builds.iter().copied().chain(supposed.iter().map(|build| build as &dyn Build)).collect()
}

pub fn note(supposed: &[Variant]) -> Option<String> {
    let labels = Vec::from_iter(supposed.iter().map(Build::label));
    (!labels.is_empty()).then(|| format!("code that no build compiles was bound as under {}", labels.join(", ")))
}
