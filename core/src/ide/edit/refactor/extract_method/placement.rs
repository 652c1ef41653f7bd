//! Where the call and the new method go.

use super::Region;
use crate::base::Span;
use crate::error::Error;
use crate::ide::edit::layout;
use crate::ide::edit::member::Declaration;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::host::{Host, is_in_list};
use crate::ide::edit::refactor::new_file::{under_conditions, with_its_pragmas};
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::style::Braces;
use crate::ide::edit::refactor::unfit;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Target, UseKind};

impl<'a> Region<'_, 'a> {
    /// Whether it names what only a local function could see, or has no type to put a method in.
    pub(super) fn needs_local_function(&self) -> bool {
        let site = self.site;
        let is_local_declaration = |at: u32| {
            let owner = site.name_at(at).and_then(Node::parent).filter(|_| !self.span.holds(at));
            let function = owner
                .map(|it| if it.kind() == NodeKind::TypeParameter { it.ancestors().nth(1).unwrap_or(it) } else { it });
            function.is_some_and(|it| it.kind() == NodeKind::LocalFunction)
        };
        let uses =
            site.body.uses.iter().filter(|found| self.span.holds(found.at) && found.kind != UseKind::Declaration);
        let names_local = uses.into_iter().any(|it| matches!(it.target, Target::Local(at) if is_local_declaration(at)));
        let is_extension = |member| site.model.member_decl(member).extension.is_some();
        names_local || site.body.own_member().is_none_or(is_extension)
    }

    pub(super) fn replace(&self, draft: &mut Draft<'a>, moved: Span, statements: &Snippet<'a>) {
        let site = self.site;
        if !is_in_list(self.nodes[0]) && moved == self.span {
            return Host(self.nodes[0]).replace(
                draft,
                site,
                statements,
                statements.text().contains('\n') || statements.text().starts_with("if"),
            );
        }
        let style = site.refactoring.style(site.document);
        let needs_block = !is_in_list(self.nodes[0]) && statements.text().contains('\n');
        let statements = if needs_block { style.block(Braces::ControlBlocks, statements) } else { statements.clone() };
        let indentation = layout::indentation_at(site.text(), self.span.start);
        // A directive may have stood further left.
        let start = if layout::starts_line(site.text(), moved.start) {
            layout::line_start(site.text(), moved.start)
        } else {
            moved.start
        };
        let margin = if start < moved.start || moved.start < self.span.start { indentation } else { "" };
        draft.replace(
            site.document,
            Span::new(start, moved.end),
            snippet![margin, style.fit(&statements, indentation)],
        );
    }

    /// At the end of the outermost block that sees all that the code does.
    pub(super) fn add_local_function(&self, draft: &mut Draft<'a>, function: &Snippet<'a>) -> Result<(), Error> {
        let site = self.site;
        let mut statements = std::iter::once(self.nodes[0]).chain(self.nodes[0].ancestors());
        let Some(last) = statements
            .find(|&it| is_in_list(it) && it.parent().is_some_and(|it| it.kind() != NodeKind::SwitchSection))
            .and_then(Node::parent)
            .map(Node::last)
        else {
            return Err(unfit("there is no block that could take a local function"));
        };
        let style = site.refactoring.style(site.document);
        let indentation = layout::indentation_at(site.text(), last.start());
        let end = layout::end_of_line(site.text(), last.span().end).unwrap_or(last.span().end);
        let gap = style.layout.line_end.repeat(2);
        draft.insert(site.document, end, snippet![gap, indentation, style.fit(function, indentation)]);
        Ok(())
    }

    /// After the member that the code leaves, and under the same `#if` and `#pragma`.
    pub(super) fn add_member(&self, draft: &mut Draft<'a>, method: Snippet<'a>, from: u32) -> Result<(), Error> {
        let site = self.site;
        let place = site.body.own_member().and_then(|member| site.model.member_place(member));
        let declaration = Declaration::new(site.model, place.ok_or_else(|| unfit("the lines are not in a member"))?)?;
        let end = site.unit.span.end;
        let (inner, outer) = (layout::conditions_at(site.text(), from), layout::conditions_at(site.text(), end));
        let method = with_its_pragmas(method, (site.document, from), Some((site.document, end)));
        let method = under_conditions(inner.strip_prefix(&outer[..]).unwrap_or(&inner), method);
        let fitted = site
            .refactoring
            .style(site.document)
            .fit(&method, layout::indentation_at(site.text(), site.unit.span.start));
        draft.add_edits(site.document, declaration.insert_after(fitted.text()), &fitted);
        Ok(())
    }
}
