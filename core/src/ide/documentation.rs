//! The XML documentation of a symbol, with `inheritdoc` resolved.

mod elements;
mod prose;

use self::elements::{Element, top_level};
pub use self::prose::prose;
use super::hierarchy::direct_bases;
use super::{Describer, documentation_id, parts, position, selector};
use crate::base::Name;
use crate::decl::MemberKind;
use crate::lang::csharp::syntax;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Bindings, MemberId, Model, Role, Symbol};
use crate::vfs::Poll;

/// The symbols that one answer may consult, since a comment can inherit from several that each do the same.
const MOST_CONSULTED: usize = 64;
/// A longer comment is shown as it is written.
const MOST_RESOLVED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Documentation {
    pub xml: String,
    /// The symbols whose comments it has taken text from.
    pub sources: Vec<Symbol>,
}

pub struct Documenter<'a> {
    pub describer: Describer<'a>,
    pub bindings: &'a Bindings,
    /// What an assembly's XML file says for a documentation id.
    pub from_library: &'a mut dyn FnMut(AssemblyId, &str) -> Poll<Option<String>>,
}

#[derive(Default)]
struct Trail {
    /// The symbols that are being resolved. Meeting one again is a cycle.
    open: Vec<Symbol>,
    consulted: usize,
}

impl Documenter<'_> {
    /// An `inheritdoc` that leads to no text stays as it is written.
    pub fn of(&mut self, symbol: Symbol) -> Poll<Documentation> {
        self.resolved(symbol, &mut Trail::default())
    }

    /// The `param` element of a member or a type.
    pub fn of_parameter(&mut self, owner: Symbol, name: Name) -> Poll<Documentation> {
        Ok(only_parameter(self.of(owner)?, name))
    }

    /// The classes that its `exception` elements name. `None` if it has no documentation.
    pub fn exceptions(&mut self, symbol: Symbol) -> Poll<Option<Vec<TypeId>>> {
        let documentation = self.of(symbol)?;
        if documentation.xml.is_empty() {
            return Ok(None);
        }
        let mut classes = Vec::new();
        for element in top_level(&documentation.xml).iter().filter(|element| element.tag == "exception") {
            let Some(cref) = element.attribute("cref") else { continue };
            let writers = std::iter::once(&symbol).chain(&documentation.sources);
            let named = writers.flat_map(|&writer| self.referenced(writer, cref)).find_map(selector::type_of);
            classes.extend(named.filter(|id| !classes.contains(id)));
        }
        Ok(Some(classes))
    }

    fn written(&mut self, symbol: Symbol) -> Poll<String> {
        let model = self.describer.model;
        if let Some(id) = selector::type_of(symbol).filter(|&id| !selector::is_in_source(model, id)) {
            let assembly = model.index.ty(id).assembly;
            return Ok((self.from_library)(assembly, &documentation_id(model, symbol))?.unwrap_or_default());
        }
        let comments = parts::places(model, symbol)
            .into_iter()
            .map(|place| model.document(place.part.document).summary.documentation(&place.extent));
        Ok(comments.filter(|comment| !comment.is_empty()).collect::<Vec<_>>().join("\n"))
    }

    fn resolved(&mut self, symbol: Symbol, trail: &mut Trail) -> Poll<Documentation> {
        if trail.open.contains(&symbol) || trail.consulted >= MOST_CONSULTED {
            return Ok(Documentation::default());
        }
        trail.consulted += 1;
        trail.open.push(symbol);
        let model = self.describer.model;
        let documentation = match symbol {
            Symbol::Member(id) if model.role(id) == Some(Role::Positional) => {
                only_parameter(self.resolved(Symbol::Type(id.owner), trail)?, model.member_name(id))
            }
            // Its place is its type's, whose comment is not about it.
            Symbol::Member(id) if model.role(id) == Some(Role::Implicit) => Documentation::default(),
            _ => match self.written(symbol)? {
                // As in editors, an override or implementation without a comment has that of its base.
                xml if xml.is_empty() && matches!(symbol, Symbol::Member(_)) => {
                    self.first_documented(direct_bases(model, symbol), trail)?
                }
                xml if xml.len() > MOST_RESOLVED_BYTES => Documentation { xml, sources: Vec::new() },
                xml => self.expanded(symbol, &xml, trail)?,
            },
        };
        trail.open.pop();
        Ok(documentation)
    }

    fn first_documented(&mut self, candidates: Vec<Symbol>, trail: &mut Trail) -> Poll<Documentation> {
        for candidate in candidates {
            let mut found = self.resolved(candidate, trail)?;
            if !found.xml.is_empty() && top_level(&found.xml).iter().any(|element| element.tag != "inheritdoc") {
                if found.sources.is_empty() {
                    found.sources.push(candidate);
                }
                return Ok(found);
            }
        }
        Ok(Documentation::default())
    }

    fn expanded(&mut self, symbol: Symbol, xml: &str, trail: &mut Trail) -> Poll<Documentation> {
        let (own, mut result, mut copied) = (top_level(xml), Documentation::default(), 0);
        for (start, _) in xml.match_indices("<inheritdoc").take(MOST_CONSULTED) {
            let Some(tag) = Element::at(xml, start).filter(|_| start >= copied) else { continue };
            let candidates = match tag.attribute("cref") {
                Some(cref) => self.referenced(symbol, cref),
                None => inherits_from(self.describer.model, symbol),
            };
            let inherited = self.first_documented(candidates, trail)?;
            let text = taken_by(&tag, &own, &inherited.xml);
            if !text.is_empty() {
                result.xml += &xml[copied..start];
                result.xml += &text;
                copied = tag.range.end;
                let fresh: Vec<_> = inherited.sources.into_iter().filter(|it| !result.sources.contains(it)).collect();
                result.sources.extend(fresh);
            }
        }
        result.xml += &xml[copied..];
        Ok(result)
    }

    /// What a `cref` in the symbol's comment names. A compiled one is a documentation id.
    fn referenced(&self, symbol: Symbol, cref: &str) -> Vec<Symbol> {
        let model = self.describer.model;
        let bound = parts::places(model, symbol).into_iter().find_map(|place| {
            let code = model.document(place.part.document).summary.code();
            let mut values = syntax::crefs(code, place.extent.trivia()).into_iter();
            let parsed = syntax::parse_cref(code.text, values.find(|value| value.of(code.text) == cref)?)?;
            Some(position::find(model, self.bindings, &[place.part.document], parsed.path.segments.last()?.at).symbols)
        });
        let is_id = cref.get(1..2) == Some(":");
        bound.or_else(|| is_id.then(|| selector::resolve(self.describer, cref).concat())).unwrap_or_default()
    }
}

/// What an `inheritdoc` stands for: inside an element, its counterpart's content; else the elements not written.
fn taken_by(tag: &Element, own: &[Element], inherited: &str) -> String {
    let around = own.iter().find(|element| element.range.start < tag.range.start && tag.range.end < element.range.end);
    let is_taken = |element: &Element| match (tag.attribute("path"), around) {
        (Some(path), _) => element.is_at_path(path),
        (None, Some(around)) => element.has_subject_of(around),
        (None, None) => !own.iter().any(|written| written.has_subject_of(element)),
    };
    let text = |element: Element<'_>| match around {
        Some(_) => element.content.trim().to_owned(),
        None => inherited[element.range].to_owned(),
    };
    top_level(inherited).into_iter().filter(is_taken).map(text).collect::<Vec<_>>().join("\n")
}

fn only_parameter(owner: Documentation, name: Name) -> Documentation {
    let is_wanted = |element: &Element| element.tag == "param" && element.attribute("name") == Some(&name);
    match top_level(&owner.xml).into_iter().find(is_wanted) {
        Some(element) => Documentation { xml: element.content.trim().to_owned(), sources: owner.sources },
        None => Documentation::default(),
    }
}

/// Where an `inheritdoc` without a `cref` looks, best first.
fn inherits_from(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    match symbol {
        Symbol::Type(_) => {
            // The nearest base may have no comment.
            let above = super::base_tree(model, symbol).into_iter().skip(1);
            above.filter_map(|line| line.item.known()).collect()
        }
        Symbol::Member(id) if model.member_kind(id) == MemberKind::Constructor => base_constructors(model, id),
        _ => direct_bases(model, symbol),
    }
}

/// Those with the same parameter types.
fn base_constructors(model: &Model, id: MemberId) -> Vec<Symbol> {
    let bases = model.bases(id.owner);
    let Some((base, owner)) = bases.class.as_ref().and_then(|base| Some((base, base.id()?))) else { return Vec::new() };
    let is_alike = |&other: &MemberId| {
        let theirs = model.signature(other).parameters.iter().map(|(_, ty)| ty.seen_through(base));
        theirs.eq(model.signature(id).parameters.iter().map(|(_, ty)| ty.clone()))
    };
    model.members_named(owner, model.member_name(id)).filter(is_alike).map(Symbol::Member).collect()
}
