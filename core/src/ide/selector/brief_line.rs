//! Brief lines as selectors. The signature decides, so a line still works after the code has moved.

use super::{container_name, prefer};
use crate::ide::describe::{Brief, name_of};
use crate::ide::{Describer, position};
use crate::model::index::{Part, TypeId};
use crate::model::{Model, Role, Symbol};

pub struct BriefLine<'a> {
    pub path: &'a str,
    /// `None` for what an assembly holds.
    pub line: Option<u32>,
    namespace: &'a str,
    pub signature: &'a str,
}

impl<'a> BriefLine<'a> {
    pub fn parse(text: &'a str) -> Option<BriefLine<'a>> {
        let (head, signature) = text.trim_start_matches(['\t', ' ', '-', '?']).split_once(": ")?;
        // The marks of a call tree, then that of a partial type.
        let signature = signature.trim();
        // A signature may end in an array type, as in `int []`.
        let unmarked = if signature.ends_with(" []") { signature } else { without_mark(signature, " [", ']') };
        let signature = without_mark(unmarked, "...(partial", ')');
        let in_source = head.rmatch_indices(" L").find_map(|(at, _)| {
            let (range, namespace) = head[at + 2..].split_once(' ').unwrap_or((&head[at + 2..], ""));
            let line = range.split_once('-')?.0.parse().ok()?;
            Some(BriefLine { path: &head[..at], line: Some(line), namespace, signature })
        });
        in_source.or_else(|| {
            let (path, namespace) = head.split_once(' ').unwrap_or((head, ""));
            Some(BriefLine { path: path.strip_suffix(".dll")?, line: None, namespace, signature })
        })
    }

    fn types(&self, describer: Describer) -> Vec<TypeId> {
        let model = describer.model;
        if self.line.is_none() {
            let holds = |&id: &TypeId| {
                let entry = model.index.ty(id);
                self.namespace.starts_with(entry.namespace.as_str())
                    && model.index.homes(id).any(|home| model.index.assembly(home).name == self.path)
            };
            return model.index.type_ids().filter(holds).collect();
        }
        let parts = |document| {
            (0..model.document(document).summary.types.len() as u32).map(move |index| Part { document, index })
        };
        let documents = position::documents_at(model, &describer.base.join(self.path));
        documents.into_iter().flat_map(parts).map(|part| model.index.type_of(part)).collect()
    }

    pub(super) fn symbols(&self, describer: Describer) -> Vec<Symbol> {
        let model = describer.model;
        let wanted = squeezed(self.signature);
        let with_members = |id| std::iter::once(Symbol::Type(id)).chain(model.members_of(id).map(Symbol::Member));
        let mut found: Vec<(Symbol, u32)> = (self.types(describer).into_iter().flat_map(with_members))
            .filter(|&symbol| {
                model.spelling(symbol).is_some() || wanted.contains(name_of(model, symbol).trim_end_matches(']'))
            })
            .filter(|&symbol| self.line.is_some() || container_name(model, symbol) == self.namespace)
            .filter_map(|symbol| Some((symbol, self.distance_to(&describer.brief(symbol))?)))
            .collect();
        let nearest = found.iter().map(|(_, distance)| *distance).min();
        found.retain(|(_, distance)| Some(*distance) == nearest);
        prefer(&mut found, |(symbol, _)| !is_implicit(model, *symbol));
        found.into_iter().map(|(symbol, _)| symbol).collect()
    }

    /// `None` if it is another declaration.
    fn distance_to(&self, brief: &Brief) -> Option<u32> {
        let is_same = squeezed(&brief.signature) == squeezed(self.signature);
        if let Some(line) = self.line {
            return is_same.then_some(brief.start_line.abs_diff(line));
        }
        if is_same {
            return Some(0);
        }
        // One framework's assembly has nullable annotations where another's has none.
        let unannotated = |text: &str| squeezed(text.split(" where ").next().unwrap_or(text)).replace('?', "");
        let marks = |text: &str| text.matches('?').count() as u32;
        let is_alike = unannotated(&brief.signature) == unannotated(self.signature);
        is_alike.then(|| 1 + marks(&brief.signature).abs_diff(marks(self.signature)))
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn without_mark<'a>(text: &'a str, opening: &str, closing: char) -> &'a str {
    text.rsplit_once(opening).filter(|_| text.ends_with(closing)).map_or(text, |(before, _)| before.trim_end())
}

fn is_implicit(model: &Model, symbol: Symbol) -> bool {
    matches!(symbol, Symbol::Member(id) if model.role(id) == Some(Role::Implicit))
}
