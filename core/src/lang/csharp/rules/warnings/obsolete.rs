//! Uses of what is obsolete (C# specification 22.5.4) or experimental.

use crate::base::Name;
use crate::decl::{self, MemberKind, Modifiers};
use crate::lang::csharp::rules::Rules;
use crate::model::tree::NodeKind::{Attribute, UsingDirective};
use crate::model::tree::{Node, Role};
use crate::model::{Diagnostic, Owner, Position, Symbol, Target, UseKind};

impl<'a> Rules<'a> {
    fn attribute_of(&self, symbol: Symbol, name: &str) -> Option<&'a decl::Attribute> {
        let model = self.model;
        let user = model.assembly_of(self.scope);
        let is_it = |attribute: &&decl::Attribute| attribute.name == name;
        match symbol {
            Symbol::Type(id) if model.index.ty(id).in_library.is_some() => {
                model.type_decl_for(user, id).attributes.iter().find(is_it)
            }
            Symbol::Type(id) => {
                model.declarations(id, Position::Inside).flat_map(|(decl, _)| &decl.attributes).find(is_it)
            }
            // A call binds to the member that is first declared, whatever overrides it.
            Symbol::Member(id) => {
                model.member_decl_for(user, model.override_chain(id).last().unwrap_or(id)).attribute(name)
            }
            Symbol::Namespace(_) => None,
        }
    }

    /// What is obsolete or experimental itself may use what is.
    fn is_marked_too(&self, name: &str) -> bool {
        let is_it = |it: Node| it.kind() == Attribute && it.part(Role::Name).text().contains(name);
        let mut halves = self.body.own_member().into_iter().flat_map(|id| self.halves(id));
        self.body.tree.root().descendants().any(is_it)
            || self.types.enclosing_types().any(|id| self.attribute_of(Symbol::Type(id), name).is_some())
            || halves.any(|half| self.model.member_decl(half).attribute(name).is_some())
    }

    pub(super) fn experimental_uses(&mut self) {
        let mut is_excused = None;
        for found in self.body.uses.iter().filter(|it| it.is_proved && it.kind != UseKind::Doc) {
            let Target::Symbol(symbol) = found.target else { continue };
            let Some(attribute) = self.attribute_of(symbol, "Experimental") else { continue };
            if *is_excused.get_or_insert_with(|| self.is_marked_too("Experimental")) {
                return;
            }
            let Some(id) = attribute.text(None) else {
                self.found.doubts.push((found.at, "something experimental whose id is a constant"));
                continue;
            };
            let message = format!("{} is experimental: suppress this to use it", found.name);
            // A package's build files may suppress it, and its versions differ.
            let diagnostic =
                Diagnostic { needs_all_names: true, ..Diagnostic::new(found.at, Name::new(id).as_str(), message) };
            self.found.suppressible_errors.push(diagnostic);
        }
    }

    pub(in super::super) fn obsolete_uses(&mut self) {
        let root = self.body.tree.root();
        let mut is_excused = None;
        for found in self.body.uses.iter().filter(|it| it.is_proved && it.kind != UseKind::Doc) {
            let Target::Symbol(symbol) = found.target else { continue };
            let Some(attribute) = self.attribute_of(symbol, "Obsolete") else { continue };
            if symbol.member().is_some_and(|id| self.model.member_kind(id) == MemberKind::Method)
                && self.is_named_only(found.at)
            {
                continue;
            }

            // An alias passes its mark on to where it is used, and a constant's own attributes are not excused.
            let is_in_header =
                self.body.owner == Owner::Directive || self.own_decl().is_some_and(|it| it.is(Modifiers::CONST));
            if attribute.forbids_use() && is_in_header && !root.first().has_token("static") {
                self.found.doubts.push((found.at, "something obsolete in an alias or a constant"));
            }
            if *is_excused.get_or_insert_with(|| self.is_marked_too("Obsolete"))
                || self.body.owner == Owner::Directive
                    && root.first().kind() == UsingDirective
                    && !root.first().has_token("static")
            {
                return;
            }
            let name = symbol
                .member()
                .map_or(found.name, |id| if found.name.is_empty() { self.model.member_name(id) } else { found.name });
            let has_message = !attribute.arguments.is_empty() || self.model.place(symbol).is_none();
            let own_id = attribute.text(Some("DiagnosticId")).map(|id| Name::new(id).as_str());
            let id = own_id.unwrap_or(match (attribute.forbids_use(), has_message) {
                (true, _) => "CS0619",
                (false, true) => "CS0618",
                (false, false) => "CS0612",
            });
            let advice =
                attribute.text(None).filter(|it| !it.is_empty()).map(|it| format!(": {it}")).unwrap_or_default();
            let list = if attribute.forbids_use() { &mut self.found.errors } else { &mut self.found.warnings };
            // The versions of a package differ in what they call obsolete.
            list.push(Diagnostic {
                needs_all_names: self.model.place(symbol).is_none(),
                ..Diagnostic::new(found.at, id, format!("{name} is obsolete{advice}"))
            });
        }
    }
}
