//! The places that a name leads to.

use super::{Location, SourceFile};
use crate::base::{HashSet, SourceText};
use crate::decl::{Modifiers, TypeKind};
use crate::ide::conventions::Application;
use crate::ide::generated::{Origin, origin};
use crate::ide::references::{ReferenceOptions, references};
use crate::ide::structure::sites::all_documents;
use crate::ide::{Selection, hierarchies, parts};
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol, Ty, copies_of};
use crate::workspace::Snapshot;

/// Every part of a partial type, and every candidate of a use that is not proved. None for what an assembly holds.
pub fn definitions(snapshot: &Snapshot, selected: &Selection) -> Vec<Location> {
    let mut locations = declarations_of(snapshot, &selected.symbols);
    locations.extend(selected.local.iter().map(|it| Location::in_document(&snapshot.model, it.document, it.at)));
    locations
}

fn declarations_of(snapshot: &Snapshot, symbols: &[Symbol]) -> Vec<Location> {
    let mut locations: Vec<Location> = symbols.iter().flat_map(|&symbol| declarations(snapshot, symbol)).collect();
    let mut seen = HashSet::default();
    locations.retain(|it| seen.insert((it.file.path.clone(), it.range.start)));
    locations
}

fn declarations(snapshot: &Snapshot, symbol: Symbol) -> Vec<Location> {
    let model = &snapshot.model;
    let mut places = Vec::new();
    if let Symbol::Namespace(name) = symbol {
        for id in all_documents(model) {
            let summary = &model.document(id).summary;
            let is_written = |at: u32| (at as usize) < summary.text.as_str().len();
            let declared = summary.namespaces.iter().filter(|it| it.full_name == name && is_written(it.name_at));
            places.extend(declared.map(|namespace| (id, namespace.name_at)));
        }
    }
    // Generated code is in no file, so it leads to what it was made from.
    let written = match origin(model, &snapshot.generated, symbol) {
        Some(Origin::Input { path, text, line }) => {
            let file = SourceFile::new(path.clone(), SourceText::new(text.as_str().to_owned()).into());
            let line = text.line_span(line).unwrap_or_default();
            return vec![Location { file, range: line.start..line.end }];
        }
        Some(Origin::Symbol(source)) => source,
        Some(Origin::Generator(_)) | None => symbol,
    };
    places.extend(parts::places(model, written).iter().map(|place| (place.part.document, place.name_at)));
    places.retain(|&(document, _)| !model.document(document).is_generated);
    places.into_iter().map(|(document, at)| Location::in_document(model, document, at)).collect()
}

/// Of the type of what stands at `at`, and of its arguments: `Task<List<Order>>` leads to `Order`.
pub fn type_definitions(snapshot: &Snapshot, document: DocumentId, at: u32, selected: &Selection) -> Vec<Location> {
    fn add_named(ty: &Ty, types: &mut Vec<Symbol>) {
        types.extend(ty.id().map(Symbol::Type));
        ty.parts().iter().for_each(|part| add_named(part, types));
    }
    let model = &snapshot.model;
    let mut types = Vec::new();
    if let Some(unit) = snapshot.bindings.unit_at(model, document, at) {
        let body = unit.body(model);
        body.uses_at(at).iter().filter_map(|found| found.ty.as_deref()).for_each(|ty| add_named(ty, &mut types));
    }
    if types.is_empty() {
        for &symbol in &selected.symbols {
            match symbol {
                Symbol::Member(id) => add_named(&model.signature(id).ty, &mut types),
                Symbol::Type(_) => types.push(symbol),
                Symbol::Namespace(_) => {}
            }
        }
    }
    declarations_of(snapshot, &types)
}

/// All that derives from it, overrides it or implements it. If nothing does, itself, unless it is abstract.
pub fn implementations(snapshot: &Snapshot, selected: &Selection) -> Vec<Location> {
    let below = hierarchies(snapshot, &selected.symbols).into_iter().flat_map(|hierarchy| hierarchy.below);
    let mut symbols: Vec<Symbol> = below.map(|line| line.item).collect();
    if symbols.is_empty() {
        symbols.extend(selected.symbols.iter().filter(|&&symbol| !is_abstract(&snapshot.model, symbol)));
    }
    declarations_of(snapshot, &symbols)
}

fn is_abstract(model: &Model, symbol: Symbol) -> bool {
    let (owner, modifiers) = match symbol {
        Symbol::Namespace(_) => return true,
        Symbol::Type(id) => (id, model.index.ty(id).modifiers),
        Symbol::Member(id) => (id.owner, model.modifiers(id)),
    };
    model.index.ty(owner).kind == TypeKind::Interface || modifiers.contains(Modifiers::ABSTRACT)
}

/// What [`references`] finds, the possible uses too.
pub fn uses(app: &Application, selected: &Selection, options: &ReferenceOptions) -> Vec<Location> {
    let model = app.model;
    let mut locations = Vec::new();
    for in_file in Vec::from_iter(references(app, selected, options).uses.iter()).chunk_by(|a, b| a.path == b.path) {
        let (path, text) = (in_file[0].path, in_file[0].text);
        let file = match copies_of(model, path).next() {
            Some(id) => SourceFile::of(model.document(id)),
            None => SourceFile::new(path.clone(), SourceText::new(text.as_str().to_owned()).into()),
        };
        locations.extend(in_file.iter().map(|usage| Location::of_name(file.clone(), usage.at)));
    }
    locations
}
