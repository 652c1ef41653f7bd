//! Where a Razor file may use a name.

use super::Razor;
use super::lower::{BIND, BIND_SUFFIXES, CHILD_CONTENT};
use super::summary::Details;
use super::syntax::{Dialect, DirectiveKind};
use super::tag_helpers::TagHelperScope;
use super::{components, details_of, routes, spelling};
use crate::base::{Code, Name, Span, TextEdit};
use crate::lang::csharp::CSharp;
use crate::lang::markup;
use crate::model::frontend::Searching;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Position, Scope};

impl Searching for Razor {
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        let text = summary.text.as_str();
        let details = Details::of(summary);
        for element in details.source.syntax.elements() {
            // An end tag stands for its start tag.
            if let Some(name) = element.name_in_end_tag.filter(|name| name.holds(offset)) {
                return self.name_start(summary, element.name.start + offset - name.start);
            }
            let mut names = element.attributes.iter().map(|attribute| attribute.name).chain([element.name]);
            if let Some(name) =
                names.find(|name| name.holds(offset)).filter(|_| details.source.dialect == Dialect::View)
            {
                return name.start;
            }
        }
        markup::word_start(text, offset)
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        markup::occurrences(code.text, span, name)
    }

    fn is_name_on_line(&self, summary: &Summary, at: u32) -> bool {
        CSharp.is_name_on_line(summary, at) || summary.text.as_str()[..at as usize].ends_with(['@', '<', '"'])
    }

    /// C# has given its own, and they hold here too.
    fn signs(&self, _: &Model, _: MemberId) -> &'static [&'static str] {
        &[]
    }

    fn may_use_unspelled(&self, model: &Model, document: DocumentId, name: Name) -> bool {
        let source = &details_of(model, document).source;
        let text = source.text.as_str();
        if source.dialect == Dialect::View {
            let scope = Scope { document, namespace: 0, ty: None, member: None, position: Position::Inside };
            return TagHelperScope::new(model, scope).helpers.iter().any(|helper| {
                model.index.ty(helper.id).name == name || helper.properties.iter().any(|(_, it)| it.name == name)
            });
        }
        let bound = BIND_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
        let sets_it = |attribute: &str| match attribute.strip_prefix(BIND).and_then(|rest| rest.split(':').next()) {
            Some(parameter) => parameter.eq_ignore_ascii_case(bound) || parameter.eq_ignore_ascii_case(&name),
            None => attribute.eq_ignore_ascii_case(&name),
        };
        let mut in_routes =
            source.syntax.directives_of(DirectiveKind::Page).flat_map(|page| routes::parameters(text, page.argument));
        in_routes.any(|parameter| sets_it(parameter.of(text)))
            || source.syntax.elements().iter().any(|element| {
                !element.name.of(text).starts_with(char::is_lowercase)
                    && (name == CHILD_CONTENT && !element.children.is_empty()
                        || element.attributes.iter().any(|attribute| sets_it(attribute.name.of(text))))
            })
    }

    fn respell(&self, summary: &Summary, at: u32, old: Name, new: Name) -> Option<Vec<TextEdit>> {
        spelling::respell(&Details::of(summary).source, at, &old, &new)
    }

    fn named_after(&self, model: &Model, member: MemberId, new: Name) -> Vec<(MemberId, Name)> {
        let companions = components::bound_with(model, member).into_iter();
        companions.map(|(id, suffix)| (id, Name::new(&format!("{new}{suffix}")))).collect()
    }
}
