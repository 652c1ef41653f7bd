//! The new method's modifiers, result and type parameters.

use super::Region;
use crate::base::Name;
use crate::decl::{Modifiers, TypeKind};
use crate::error::Error;
use crate::ide::edit::copies_of;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::{free_name, spelling, unfit};
use crate::lang::csharp::syntax::ast::Function;
use crate::lang::csharp::{Annotation, Nullability};
use crate::model::index::Document;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Symbol, Target, Ty};

use super::parts::Parts;

/// The type parameters of the old member that the new one needs.
#[derive(Default)]
pub struct Generics<'a> {
    pub names: Vec<Snippet<'a>>,
    pub constraints: Snippet<'a>,
    pub are_inferred: bool,
}

impl<'a> Generics<'a> {
    pub fn of(region: &Region<'_, 'a>, parts: &Parts, body: &Snippet) -> Generics<'a> {
        let (document, declaration) = (region.site.document, region.site.declaration());
        let has_word = |text: &str, word: &str| free_name(text, word) != word;
        let parameters = Snippet::join(&parts.parameters, ",");
        let mut needed =
            format!("{} {} {}", parameters.text(), parts.returns.as_ref().map_or("", Snippet::text), body.text());
        let clauses = Vec::from_iter(declaration.children_of_kind(NodeKind::ConstraintClause));
        // A constraint may name a further parameter.
        for _ in &clauses {
            let used = clauses.iter().filter(|clause| has_word(&needed, clause.first().text()));
            needed += &String::from_iter(used.map(|clause| format!(" {}", clause.text())));
        }
        let mut generics = Generics { are_inferred: true, ..Generics::default() };
        for parameter in declaration.children_of_kind(NodeKind::TypeParameterList).flat_map(Node::children) {
            let name = parameter.part(Role::Name);
            if has_word(&needed, name.text()) {
                generics.names.push(Snippet::of(document, name.span()));
                generics.are_inferred &=
                    has_word(parameters.text(), name.text()) && !parameters.text().contains("out ");
                for clause in clauses.iter().filter(|clause| clause.first().name() == name.name()) {
                    generics.constraints.push(&snippet![" ", Snippet::of(document, clause.span())]);
                }
            }
        }
        generics
    }
}

impl<'a> Region<'_, 'a> {
    /// The attribute by which nullable analysis still knows that the code throws, if every framework has it.
    pub(super) fn does_not_return(&self) -> Snippet<'a> {
        let (site, index) = (self.site, &self.site.model.index);
        let attributes = index.types_named(Name::new("DoesNotReturnAttribute"));
        let seen_from =
            |document: &Document| attributes.iter().copied().find(|&id| index.sees_type(document.assembly, id));
        let is_everywhere =
            copies_of(site.model, &site.document.path).all(|id| seen_from(site.model.document(id)).is_some());
        match seen_from(site.document) {
            Some(id) if is_everywhere && site.speller().annotates => {
                snippet!["[", Snippet::naming(site.model, Symbol::Type(id), "DoesNotReturn"), "]\n"]
            }
            _ => Snippet::default(),
        }
    }

    /// A parameter of the primary constructor is kept in the instance too.
    fn needs_instance(&self, node: Node) -> bool {
        let is_argument_name = node.role() == Role::Name;
        let mut targets = self.site.body.uses_of(node).map(|found| found.target);
        match node.kind() {
            NodeKind::This | NodeKind::Base => true,
            NodeKind::Identifier if !is_argument_name => targets.any(|it| matches!(it, Target::Parameter(..))),
            _ => false,
        }
    }

    pub(super) fn modifiers(&self, uses_this: bool, is_local: bool, is_async: bool) -> String {
        let site = self.site;
        let mut modifiers = String::new();
        if let Some(member) = site.body.own_member().filter(|_| !is_local) {
            let owner = site.model.index.ty(member.owner).kind;
            if site.refactoring.style(site.document).writes_private() || owner == TypeKind::Interface {
                modifiers += "private ";
            }
            let is_readonly =
                site.model.modifiers(member).contains(Modifiers::READONLY) || self.function().has_token("readonly");
            if !uses_this && !self.descendants().any(|node| self.needs_instance(node)) {
                modifiers += "static ";
            } else if is_readonly && owner.is_value_type() {
                modifiers += "readonly ";
            }
            if self.nodes[0].ancestors().any(|outer| outer.has_token("unsafe")) {
                modifiers += "unsafe ";
            }
        }
        modifiers + if is_async { "async " } else { "" }
    }

    pub(super) fn return_type(&self, result: Option<&Snippet<'a>>, is_async: bool) -> Snippet<'a> {
        let model = self.site.model;
        if !is_async {
            return result.cloned().unwrap_or(snippet!["void"]);
        }
        let task = model.known(if result.is_some() { Known::TaskOf } else { Known::Task }, &[]).id();
        let name = task.map_or(snippet!["Task"], |id| Snippet::naming(model, Symbol::Type(id), "Task"));
        snippet![name, spelling::arguments(result.map_or(&[], std::slice::from_ref))]
    }

    /// What the `return` statements of the function around it give.
    pub(super) fn result_type(&self) -> Result<Snippet<'a>, Error> {
        let (site, function) = (self.site, self.function());
        let owner = if function.kind() == NodeKind::Accessor { site.declaration() } else { function };
        let mut written = Function(owner).returns().filter(|_| function.kind() != NodeKind::Lambda);
        if Function(function).is_async() {
            let task = written.and_then(|ty| ty.descendants().find(|node| node.kind() == NodeKind::TypeArguments));
            written = task.map(Node::first);
        }
        if let Some(written) = written {
            return Ok(Snippet::of(site.document, written.span()));
        }
        let nulls = site.null_facts();
        let values =
            Vec::from_iter(self.own_nodes().filter(|node| node.kind() == NodeKind::Return).map(|it| it.first()));
        let may_be_null = values.iter().any(|&value| nulls.of_value(value).annotation == Annotation::Annotated);
        let mut nullability = values.first().map_or(Nullability::default(), |&value| nulls.of_value(value));
        if may_be_null {
            nullability = nullability.annotated();
        }
        let ty = match site.result_of(function) {
            Ty::Unknown => values.first().map(|&value| site.body.type_of(value)).unwrap_or_default(),
            ty => ty,
        };
        site.speller()
            .spell(&ty, &nullability)
            .ok_or_else(|| unfit("the type that the lines return has no name, or is not known"))
    }
}
