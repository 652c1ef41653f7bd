//! The parts of a file's declarations that are read on demand. Most are C#'s.

use super::header::attribute_list;
use super::summary::Details;
use super::syntax::{Dialect, DirectiveKind};
use super::{LANGUAGE, Razor};
use crate::base::{Code, Name, Span};
use crate::decl::MemberDecl;
use crate::lang::csharp::CSharp;
use crate::model::frontend::Declaring;
use crate::model::index::TypeId;
use crate::model::summary::{Change, Summary, TypeSummary};
use crate::model::synthesized::Synthesized;
use crate::model::{Extent, MemberOutline, Model, Role};

impl Declaring for Razor {
    fn parse_member(&self, code: Code, ty: &TypeSummary, outline: &MemberOutline) -> MemberDecl {
        CSharp.parse_member(code, ty, outline)
    }

    fn attributes(&self, summary: &Summary, extent: &Extent) -> Vec<String> {
        let details = Details::of(summary);
        if extent.header.len() > 0 {
            let is_injected = details.source.header.injected.iter().any(|it| it.directive == extent.span);
            return if is_injected { vec!["Inject".to_owned()] } else { CSharp.attributes(summary, extent) };
        }
        let mut attributes = Vec::new();
        for source in details.sources() {
            let code = Code::plain(source.text.as_str());
            for directive in &source.syntax.directives {
                let argument = directive.argument.of(code.text);
                match directive.kind {
                    DirectiveKind::Attribute => {
                        attributes.extend(crate::lang::csharp::attributes(code, &attribute_list(directive.argument)));
                    }
                    DirectiveKind::Layout => attributes.push(format!("Layout(typeof({argument}))")),
                    DirectiveKind::Page if source.dialect == Dialect::Component => {
                        attributes.push(format!("Route({argument})"));
                    }
                    _ => {}
                }
            }
        }
        attributes
    }

    fn documentation(&self, code: Code, trivia: Span) -> String {
        CSharp.documentation(code, trivia)
    }

    fn change(&self, old: &Summary, new: &Summary) -> Change {
        let (before, after) = (Details::of(old), Details::of(new));
        let has_same_context = before.context.as_ref().zip(after.context.as_ref()).is_some_and(|(a, b)| a.is_like(b));
        if has_same_context && directives_in(old).eq(directives_in(new)) {
            CSharp.change(old, new)
        } else {
            Change::Types
        }
    }

    fn synthesize(&self, model: &Model, owner: TypeId, is_declared: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        let mut members = Vec::new();
        for &part in model.index.ty(owner).parts.iter().filter(|part| part.index == 0) {
            let summary = &model.document(part.document).summary;
            if *summary.language() != LANGUAGE {
                continue;
            }
            for decl in Details::of(summary).implied_members.iter().filter(|decl| !is_declared(decl.name)) {
                let place = Some(model.part_place(part));
                members.push(Synthesized { decl: decl.clone(), role: Role::Implicit, place });
            }
        }
        members
    }
}

fn directives_in(summary: &Summary) -> impl Iterator<Item = &str> {
    let directives = Details::of(summary).source.syntax.directives.iter();
    directives.map(|directive| directive.span.of(summary.text.as_str()))
}
