//! What a placeholder has to mean, beyond its shape.

use crate::base::Name;
use crate::base::words::is_in_word;
use crate::ide::documentation_id;
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, Known, Model, Symbol, Target, Ty};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    No,
    /// A missing type leaves it open.
    Maybe,
    Yes,
}

pub struct Constraint {
    pub placeholder: String,
    kind: Kind,
    /// Documentation ids, which are the same under every framework.
    ids: Vec<String>,
}

enum Kind {
    Symbol,
    /// With its spelling, if it has more than a name, as `List<int>` and `string[]` do.
    Type(Option<String>),
}

/// Without blanks and qualifiers.
fn bare(ty: &str) -> String {
    let pieces = ty.split_inclusive(|c| !is_in_word(c)).filter(|piece| !piece.ends_with('.'));
    pieces.collect::<String>().replace(' ', "")
}

impl Constraint {
    /// It refers to one of the symbols, or to what overrides or implements one.
    pub fn of_symbol(model: &Model, placeholder: &str, symbols: &[Symbol]) -> Constraint {
        let ids = symbols.iter().map(|&symbol| documentation_id(model, symbol)).collect();
        Constraint { placeholder: placeholder.to_owned(), kind: Kind::Symbol, ids }
    }

    /// Its type is the written one, derives from it or implements it. `definitions` are what its first name selects.
    pub fn of_type(model: &Model, placeholder: &str, written: &str, definitions: &[Symbol]) -> Constraint {
        let has_parts = written.contains(['<', '[', '?']) && !written.replace(',', "").ends_with("<>");
        Constraint {
            kind: Kind::Type(has_parts.then(|| bare(written))),
            ..Constraint::of_symbol(model, placeholder, definitions)
        }
    }

    pub fn judge(&self, body: &BoundBody, node: Node) -> Verdict {
        let value = if node.kind() == NodeKind::Argument { node.last() } else { node };
        match &self.kind {
            Kind::Symbol => self.judge_symbol(body, value),
            Kind::Type(spelling) => self.judge_type(body, value, spelling.as_deref()),
        }
    }

    fn names(&self, model: &Model, symbol: Symbol) -> bool {
        self.ids.contains(&documentation_id(model, symbol))
    }

    fn judge_symbol(&self, body: &BoundBody, node: Node) -> Verdict {
        let model = body.model;
        let mut verdict = Verdict::No;
        for found in body.uses_of(node) {
            let is_named = match found.target {
                Target::Symbol(Symbol::Member(id)) => {
                    let chain = std::iter::once(id).chain(model.override_chain(id));
                    let mut related = chain.flat_map(|it| model.implemented(it).into_iter().chain([it]));
                    related.any(|it| self.names(model, Symbol::Member(it)))
                }
                Target::Symbol(symbol) => self.names(model, symbol),
                Target::Unknown | Target::UnknownExtension => {
                    let name_of = |id: &'_ String| {
                        id.split(['(', '`']).next().unwrap_or("").rsplit(['.', ':']).next().map(str::to_owned)
                    };
                    self.ids.iter().filter_map(name_of).any(|name| found.name == name.as_str())
                }
                _ => false,
            };
            if is_named {
                verdict = verdict.max(if found.is_proved { Verdict::Yes } else { Verdict::Maybe });
            }
        }
        verdict
    }

    fn judge_type(&self, body: &BoundBody, node: Node, spelling: Option<&str>) -> Verdict {
        let model = body.model;
        let ty = body.type_of(node);
        let is_it = |ty: &Ty| {
            let mut named = ty;
            while spelling.is_some()
                && let Ty::Array(element, _) = named
            {
                named = element;
            }
            if spelling.is_some() {
                named = model.argument_of(named, Known::Nullable).unwrap_or(named);
            }
            // Only a value type's `?` is a part of the type.
            let is_spelled = |it: &str| [it, &it.replace('?', "")].contains(&bare(&model.show(ty)).as_str());
            let is_nullable = model.argument_of(ty, Known::Nullable).is_some();
            let is_value = ty.id().is_some_and(|id| model.index.ty(id).kind.is_value_type());
            named.id().is_some_and(|id| self.names(model, Symbol::Type(id)))
                && spelling.is_none_or(|it| is_spelled(it) && (!is_value || is_nullable == it.ends_with('?')))
        };
        let mut all = vec![ty.clone()];
        match &ty {
            Ty::Named(id, _) => {
                let ancestry = model.ancestry_for(model.document(body.document).assembly, *id);
                all.extend(ancestry.classes.iter().chain(&ancestry.interfaces).map(|base| base.seen_through(&ty)));
            }
            Ty::Array(element, 1) => {
                let names = ["IEnumerable", "ICollection", "IList", "IReadOnlyCollection", "IReadOnlyList"];
                let interfaces = names.iter().flat_map(|name| model.index.types_named(Name::new(name)));
                for &id in interfaces.filter(|&&id| model.index.ty(id).namespace.starts_with("System.Collections")) {
                    all.push(Ty::Named(
                        id,
                        std::iter::repeat_n(Ty::clone(element), model.index.ty(id).arity).collect(),
                    ));
                }
            }
            _ => {}
        }
        let has_missing_base = |ty: &Ty| ty.id().is_some_and(|id| !model.bases(id).missing.is_empty());
        if all.iter().any(is_it) {
            Verdict::Yes
        } else if ty.is_opaque() && node.text() != "null" || all.iter().any(has_missing_base) {
            Verdict::Maybe
        } else {
            Verdict::No
        }
    }
}
