//! Declarations as they are written, and the members that the compiler makes of them.

use super::VisualBasic;
use super::items::{Item, item_at, item_of};
use super::members::INDEXER;
use super::scope::Names;
use super::shapes::handler_name;
use super::syntax::{Parser, comment_lines};
use crate::base::{Code, Name, Span, dedent};
use crate::decl::{Access, AccessorKind, MemberDecl, MemberKind, Modifiers, TypePath};
use crate::model::frontend::{Declaring, Spelling};
use crate::model::index::TypeId;
use crate::model::summary::Summary;
use crate::model::synthesized::{self, Synthesized, VOID};
use crate::model::{Extent, MemberId, Model, Place, Position, Role, Scope, Symbol, Ty};

impl Declaring for VisualBasic {
    fn attributes(&self, summary: &Summary, extent: &Extent) -> Vec<String> {
        let written = Parser::of(summary.code(), Span::new(extent.span.start, extent.after_attributes)).attributes();
        let one_line = |span: Span| {
            let words = span.of(summary.text.as_str()).split_whitespace().filter(|&word| word != "_");
            words.collect::<Vec<_>>().join(" ")
        };
        written.iter().map(|attribute| one_line(attribute.span).trim_end_matches("()").to_owned()).collect()
    }

    fn documentation(&self, code: Code, trivia: Span) -> String {
        let lines: Vec<&str> = comment_lines(code, trivia).iter().map(|line| line.of(code.text)).collect();
        dedent(&lines.join("\n"))
    }

    fn type_spelling<'a>(&self, summary: &'a Summary, name_at: u32) -> Option<Spelling<'a>> {
        // An event's delegate has that event's place.
        self.member_spelling(summary, name_at).filter(|spelling| spelling.kind != "event")
    }

    fn member_spelling<'a>(&self, summary: &'a Summary, name_at: u32) -> Option<Spelling<'a>> {
        item_at(summary, name_at).map(|item| Spelling { kind: item.kind, signature: &item.signature })
    }

    fn resolve_type(&self, model: &Model, scope: Scope, path: &TypePath) -> Option<Ty> {
        Some(Names::new(model, scope)?.type_of(path))
    }

    fn synthesize(&self, model: &Model, owner: TypeId, _is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        let mut made = Vec::new();
        for &part in &model.index.ty(owner).parts {
            let (summary, ty) = (&model.document(part.document).summary, model.part(part));
            for member in &ty.members {
                let Some(item) = item_at(summary, member.outline.name_at) else { continue };
                let place = Some(Place::of_member(part, &member.outline));
                for decl in compiled_members(item, summary.member_decl(ty, member)) {
                    made.push(Synthesized { decl, role: Role::Generated, place });
                }
            }
        }
        made
    }

    fn compiled_forms(&self, model: &Model, id: MemberId) -> Vec<Symbol> {
        let kind = model.member_kind(id);
        if model.role(id).is_some() || !matches!(kind, MemberKind::Property | MemberKind::Event) {
            return Vec::new();
        }
        let place_of = |symbol| model.place(symbol).map(|place| (place.part.document, place.name_at));
        let members = model.members_of(id.owner).filter(|&it| model.role(it) == Some(Role::Generated));
        let mut forms: Vec<Symbol> = members.map(Symbol::Member).collect();
        if kind == MemberKind::Event {
            let delegates = model.index.nested_types(id.owner, handler_name(model.member_name(id)));
            forms.extend(delegates.iter().copied().map(Symbol::Type));
        }
        forms.retain(|&form| place_of(form) == place_of(Symbol::Member(id)));
        forms
    }

    /// Only the first half of a partial method says `Partial`. Both are private.
    fn repeated_member(&self, model: &Model, id: MemberId) -> Option<MemberId> {
        let is_partial = |id| model.modifiers(id).contains(Modifiers::PARTIAL);
        if model.member_kind(id) != MemberKind::Method || model.member_access(id) != Access::Private || is_partial(id) {
            return None;
        }
        let this = model.self_type(id.owner);
        let mut namesakes = model.members_called(id.owner, model.member_name(id), true).into_iter();
        namesakes.find(|&other| is_partial(other) && model.have_same_parameters((id, &this), (other, &this)))
    }

    fn named_implementations(&self, model: &Model, id: MemberId) -> Option<Vec<(MemberId, Ty)>> {
        let mut implemented = Vec::new();
        if model.role(id).is_none() {
            let names = Names::new(model, model.member_scope(id, Position::Inside))?;
            for path in &item_of(model, id)?.implements {
                implemented.extend(names.implemented(path).into_iter().map(|member| (member.id, member.owner)));
            }
        }
        Some(implemented)
    }
}

/// The field `_Name` of an automatic property and `NameEvent` of an event, which code may use. For a property with
/// parameters, what C# sees: an indexer, or else its accessors.
fn compiled_members(item: &Item, decl: &MemberDecl) -> Vec<MemberDecl> {
    let name = decl.name;
    let field = |name: String| {
        let modifiers = if decl.is(Modifiers::STATIC) { "private static" } else { "private" };
        vec![synthesized::member(MemberKind::Field, modifiers, decl.ty.clone(), &name, &[])]
    };
    let accessor = |&(kind, _): &(AccessorKind, _)| {
        let method = MemberDecl { kind: MemberKind::Method, accessors: Box::default(), ..decl.clone() };
        if kind == AccessorKind::Get {
            return MemberDecl { name: Name::new(&format!("get_{name}")), ..method };
        }
        let parameters = decl.parameters.iter().cloned().chain([synthesized::parameter(decl.ty.clone(), "value")]);
        MemberDecl { name: Name::new(&format!("set_{name}")), ty: VOID, parameters: parameters.collect(), ..method }
    };
    match decl.kind {
        MemberKind::Event => field(format!("{name}Event")),
        MemberKind::Property if item.is_automatic => field(format!("_{name}")),
        MemberKind::Property if item.is_default => {
            vec![MemberDecl { kind: MemberKind::Indexer, name: Name::new(INDEXER), ..decl.clone() }]
        }
        MemberKind::Property if !decl.parameters.is_empty() => decl.accessors.iter().map(accessor).collect(),
        _ => Vec::new(),
    }
}
