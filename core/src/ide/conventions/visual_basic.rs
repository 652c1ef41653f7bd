//! Visual Basic is not bound, so any word of such a project may be a use of what it can see.

use super::{Application, Asset, Consequences, Convention, Files, Link, Renamed};
use crate::base::{FilePath, HashMap, Span};
use crate::decl::Access;
use crate::ide::name_of;
use crate::lang::markup::words;
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

pub struct VisualBasic;

impl Convention for VisualBasic {
    fn name(&self) -> &'static str {
        "Visual Basic"
    }

    fn files(&self, snapshot: &Snapshot, symbols: Option<&[Symbol]>) -> Vec<Files> {
        let signs: Vec<String> =
            symbols.into_iter().flatten().map(|&symbol| written_name(&snapshot.model, symbol)).collect();
        let projects =
            snapshot.set.problems.iter().map(|problem| &problem.path).filter(|path| path.has_extension(&["vbproj"]));
        let of_project = |path: &FilePath| Files {
            folder: path.folder(),
            marker: None,
            enters: |_| true,
            is_wanted: is_source,
            signs: signs.clone(),
        };
        projects.map(of_project).collect()
    }

    fn links_in_assets<'a>(&self, app: &Application<'a>, symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        let model = app.model;
        let mut by_name: HashMap<String, Vec<Symbol>> = HashMap::default();
        for &symbol in
            symbols.iter().filter(|it| it.member().is_none_or(|id| model.member_access(id) != Access::Private))
        {
            by_name.entry(written_name(model, symbol)).or_default().push(symbol);
        }
        let mut links = Vec::new();
        for file in app.assets.iter().filter(|asset| is_source(&asset.path)) {
            let text = file.text.as_str();
            for word in words(text, Span::new(0, text.len() as u32)) {
                let lower = word.of(text).to_lowercase();
                let named = by_name.get(lower.trim_end_matches("attribute")).into_iter().flatten();
                links.extend(named.map(|&symbol| (file, Link::new(self, word.start, symbol, false))));
            }
        }
        links
    }

    /// A rename is refused already while a project is not searched.
    fn rename(&self, _: &Application, _: &Renamed, _: &mut Consequences) {}
}

fn is_source(path: &FilePath) -> bool {
    path.has_extension(&["vb"])
}

/// The language ignores letter case, and drops an attribute's suffix as C# does.
fn written_name(model: &Model, symbol: Symbol) -> String {
    name_of(model, symbol).to_lowercase().trim_end_matches("attribute").to_owned()
}
