//! Documentation comments that are missing or do not fit, where a project has the compiler write them to a file.

use crate::decl::Access;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::tree::{Node, Role};
use crate::model::{Diagnostic, Symbol, Target, Unit, UseKind};

impl<'a> Rules<'a> {
    pub(super) fn documentation(&mut self, unit: &Unit, symbol: Symbol, node: Node<'a>, name: Node) {
        if !self.settings.checks_documentation {
            return;
        }
        let summary = &self.model.document(self.scope.document).summary;
        let xml = syntax::documentation(summary.code(), unit.trivia);
        if xml.is_empty() {
            if self.is_visible_outside(symbol) && !node.has_token("partial") {
                self.warn(name, "CS1591", "{} is public, and has no documentation comment");
            }
            return;
        }
        if roxmltree::Document::parse(&format!("<all>{xml}</all>"))
            .is_err_and(|error| !matches!(error, roxmltree::Error::UnknownNamespace(..)))
        {
            return self.warn(name, "CS1570", "the documentation comment of {} is no well-formed XML");
        }
        let documented =
            Vec::from_iter(xml.split("<param name=").skip(1).filter_map(|rest| rest.split(['"', '\'']).nth(1)));
        let parameters = Vec::from_iter(Function(node).parameter_nodes().map(|it| it.part(Role::Name)));
        for unknown in
            documented.iter().filter(|&&it| !parameters.iter().any(|own| own.name() == it.trim_start_matches('@')))
        {
            let at = unit
                .trivia
                .of(node.source())
                .find(&format!("name=\"{unknown}\""))
                .map_or(name.start(), |at| unit.trivia.start + at as u32 + 6);
            self.found.warnings.push(Diagnostic::new(
                at,
                "CS1572",
                format!("the comment describes {unknown}, which is no parameter"),
            ));
        }
        if !documented.is_empty() && !xml.contains("<include") {
            for parameter in parameters
                .into_iter()
                .filter(|own| !documented.iter().any(|it| own.name() == it.trim_start_matches('@')))
            {
                self.warn(parameter, "CS1573", "the comment describes other parameters, but not {}");
            }
        }
        for found in self.body.uses.iter().filter(|it| it.kind == UseKind::Doc && it.target == Target::Unknown) {
            // Only a name that nothing at all has is sure to be wrong.
            let is_known =
                !self.model.index.types_named(found.name).is_empty() || self.model.has_any_member_named(found.name);
            if !is_known
                && found.name.starts_with(char::is_uppercase)
                && !node.source()[..found.at as usize].ends_with('.')
            {
                self.found.warnings.push(Diagnostic {
                    needs_all_names: true,
                    ..Diagnostic::new(found.at, "CS1574", format!("the cref {} is not found", found.name))
                });
            }
        }
    }

    fn is_visible_outside(&self, symbol: Symbol) -> bool {
        let model = self.model;
        let is_visible = |access| matches!(access, Access::Public | Access::Protected | Access::ProtectedInternal);
        let is_own_visible = symbol
            .member()
            .is_none_or(|id| is_visible(model.member_access(id)) && model.member_decl(id).explicit_interface.is_none());
        is_own_visible && self.types.enclosing_types().all(|id| is_visible(model.index.ty(id).access))
    }
}
