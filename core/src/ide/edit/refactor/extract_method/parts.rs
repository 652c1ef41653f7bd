//! What each variable and each way out adds to the new method, and to its call.

use super::Region;
use super::exits::Exit;
use super::variables::{Passing, Shared, Variables};
use crate::base::Span;
use crate::decl::Primitive;
use crate::error::Error;
use crate::ide::edit::layout;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::host::Host;
use crate::ide::edit::refactor::list::removal_of_variable;
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::style::{Braces, TypeOfLocal};
use crate::ide::edit::refactor::{free_name, unfit};
use crate::model::tree::{Node, NodeKind, Role};

/// The new method and its call, as they grow. Each statement is at the left margin.
#[derive(Default)]
pub struct Parts<'a> {
    pub parameters: Vec<Snippet<'a>>,
    pub arguments: Vec<Snippet<'a>>,
    /// `None` for `void`.
    pub returns: Option<Snippet<'a>>,
    /// What the method has before and after the code.
    pub prologue: Vec<Snippet<'a>>,
    pub epilogue: Vec<Snippet<'a>>,
    pub before_call: Vec<Snippet<'a>>,
    /// What stands before and after the call, in its statement.
    pub left: Snippet<'a>,
    pub right: Snippet<'a>,
}

fn unnamed(shared: &Shared) -> Error {
    unfit(format!("the type of {} has no name, or is not known", shared.name.text()))
}

impl<'a> Parts<'a> {
    pub fn add_variable(&mut self, inner: &mut Draft<'a>, shared: &Shared<'_, 'a>) -> Result<(), Error> {
        let (name, site) = (&shared.name, shared.site);
        let declarator = shared.declaration.and_then(Node::parent).filter(|it| it.kind() == NodeKind::Declarator);
        if let (Passing::Constant, Some(declarator)) = (shared.passing, declarator) {
            let ty = Snippet::of(site.document, declarator.parent().unwrap_or(declarator).part(Role::Type).span());
            let copy = snippet!["const ", ty, " ", Snippet::of(site.document, declarator.span()), ";"];
            let side = if shared.is_declared_inside { &mut self.before_call } else { &mut self.prologue };
            side.push(copy);
            return Ok(());
        }
        if shared.passing == Passing::Result && shared.is_declared_inside {
            return Ok(());
        }
        let ty = if shared.passing == Passing::Out { &shared.type_out } else { &shared.type_in };
        let ty = ty.as_ref().ok_or_else(|| unnamed(shared))?;
        let declared = snippet![*ty, " ", *name];
        match shared.passing {
            Passing::In | Passing::InAndResult => {
                self.parameters.push(declared);
                self.arguments.push(name.clone());
            }
            Passing::Ref => {
                self.parameters.push(snippet!["ref ", declared]);
                self.arguments.push(snippet!["ref ", *name]);
            }
            Passing::Out => {
                let argument = if shared.is_declared_inside { declared.clone() } else { name.clone() };
                self.arguments.push(snippet!["out ", argument]);
                let mut parameter = name.clone();
                // A pattern or a deconstruction keeps its variable, and the parameter gets its value at the end.
                if shared.is_declared_inside && undeclare(inner, shared).is_none() {
                    let wanted = format!("{}Out", name.text().trim_start_matches('@'));
                    parameter = snippet![free_name(site.unit.span.of(site.text()), &wanted)];
                    self.epilogue.push(snippet![parameter, " = ", *name, ";"]);
                }
                if !shared.is_always_assigned {
                    self.prologue.push(snippet![parameter, " = ", default_value(site, Some(ty)), ";"]);
                }
                self.parameters.push(snippet!["out ", *ty, " ", parameter]);
            }
            Passing::Separate if shared.is_declared_inside => self.before_call.push(snippet![declared, ";"]),
            Passing::Result if !shared.is_always_assigned => {
                self.prologue.push(snippet![declared, " = ", default_value(site, Some(ty)), ";"]);
            }
            Passing::Separate | Passing::Result | Passing::Constant => self.prologue.push(snippet![declared, ";"]),
        }
        Ok(())
    }

    pub fn add_results(&mut self, region: &Region<'_, 'a>, variables: &Variables<'_, 'a>) -> Result<(), Error> {
        let style = region.site.refactoring.style(region.site.document);
        let results = variables.shared.iter().filter(|it| matches!(it.passing, Passing::Result | Passing::InAndResult));
        let results = Vec::from_iter(results);
        let (mut types, mut names, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        for shared in &results {
            let ty = shared.type_out.clone().ok_or_else(|| unnamed(shared))?;
            let case = if shared.site.model.primitive_of(&shared.ty).is_some() {
                TypeOfLocal::BuiltIn
            } else {
                TypeOfLocal::Elsewhere
            };
            let local_type =
                if style.prefers_var(case) { snippet!["var"] } else { shared.type_in.clone().unwrap_or(ty.clone()) };
            if shared.is_declared_inside && results.len() > 1 {
                self.before_call.push(snippet![shared.type_in.clone().unwrap_or(ty.clone()), " ", shared.name, ";"]);
            }
            let is_declared_here = shared.is_declared_inside && results.len() == 1;
            targets.push(if is_declared_here { snippet![local_type, " ", shared.name] } else { shared.name.clone() });
            names.push(shared.name.clone());
            types.push(ty);
        }
        let tuple = |parts: &[Snippet<'a>]| match parts {
            [only] => only.clone(),
            _ => snippet!["(", Snippet::join(parts, ", "), ")"],
        };
        self.right = snippet![";"];
        if !results.is_empty() {
            self.returns = Some(tuple(&types));
            self.epilogue.push(snippet!["return ", tuple(&names), ";"]);
            self.left = snippet![tuple(&targets), " = "];
        }
        Ok(())
    }

    pub fn add_exit(&mut self, inner: &mut Draft<'a>, regions: &[Region<'_, 'a>], exit: &Exit) -> Result<(), Error> {
        let region = &regions[0];
        let site = region.site;
        let style = site.refactoring.style(site.document);
        let (statement, is_conditional, places) = match exit {
            Exit::End => return Ok(()),
            Exit::Value => {
                let ty = site.body.type_of(region.nodes[0]);
                let spelled = site.speller().spell(&ty, &site.null_facts().of_value(region.nodes[0]));
                let spelled =
                    spelled.ok_or_else(|| unfit("the type of the expression has no name, or is not known"))?;
                self.returns = if site.is_void(&ty) { None } else { Some(spelled) };
                return Ok(());
            }
            Exit::Jump { statement, is_conditional, places } => (statement, *is_conditional, places),
        };
        if statement.is_none() && !is_conditional {
            self.returns = Some(region.result_type()?);
            self.left = snippet!["return "];
            return Ok(());
        }
        // The end of a function needs no `return`.
        let is_implied = statement.as_deref() == Some("return;") && region.ends_its_function();
        let result = free_name(site.unit.span.of(site.text()), "result");
        let mut jumps: Vec<(&Region, Node)> = Vec::new();
        for region in regions {
            for jump in region.own_nodes().filter(|node| node.is_statement() && places.contains(&node.span())) {
                jumps.push((region, jump));
            }
        }
        for (region, jump) in jumps {
            let site = region.site;
            let replacement = match statement {
                _ if is_implied => continue,
                _ if !is_conditional && region.nodes.last() == Some(&jump) => Snippet::default(),
                _ if !is_conditional => snippet!["return;"],
                Some(_) => snippet!["return true;"],
                None => {
                    let value = Snippet::of(site.document, jump.first().span());
                    snippet![result, " = ", style.unindented(site.document, jump.start(), &value), ";\nreturn true;"]
                }
            };
            if replacement.is_empty() {
                let start = layout::filled_up_to(site.text(), jump.start()).max(region.span.start);
                inner.remove(site.document, Span::new(start, jump.span().end));
            } else {
                Host(jump).replace(inner, site, &replacement, statement.is_none());
            }
        }
        match statement {
            _ if is_implied => {}
            Some(statement) if !is_conditional => self.right = snippet![";\n", *statement],
            _ => {
                if statement.is_none() {
                    if regions.iter().any(Region::awaits) {
                        return Err(unfit(
                            "the lines return only sometimes, which an async method could not tell its caller",
                        ));
                    }
                    let ty = region.result_type()?;
                    self.parameters.push(snippet!["out ", ty, " ", result]);
                    self.arguments.push(snippet!["out var ", result]);
                    self.epilogue.push(snippet![result, " = ", default_value(site, Some(&ty)), ";"]);
                }
                let jump = statement.clone().unwrap_or(format!("return {result};"));
                self.returns = Some(snippet!["bool"]);
                self.epilogue.push(snippet!["return false;"]);
                self.left = snippet!["if ("];
                self.right = snippet![")", style.block(Braces::ControlBlocks, &snippet![jump])];
            }
        }
        Ok(())
    }
}

/// For a path on which the caller does not read the value.
fn default_value(site: &Site, ty: Option<&Snippet>) -> &'static str {
    let is_plain = |ty: &Snippet| {
        ty.text().ends_with('?')
            || Primitive::of_keyword(ty.text()).is_some() && !matches!(ty.text(), "string" | "object")
    };
    if site.speller().annotates && !ty.is_some_and(is_plain) { "default!" } else { "default" }
}

/// Turns the declaration of what becomes an `out` parameter into an assignment. `None` if it is more than a type and a name.
fn undeclare<'a>(inner: &mut Draft<'a>, shared: &Shared<'_, 'a>) -> Option<()> {
    let document = shared.site.document;
    let name = shared.declaration?;
    let owner = name.parent()?;
    let is_alone = owner.parent().is_some_and(|it| it.children_of_kind(NodeKind::Declarator).count() == 1);
    match (owner.kind(), owner.initial_value()) {
        (NodeKind::Declaration, _) => inner.remove(document, Span::new(owner.start(), name.start())),
        (NodeKind::Declarator, None) => inner.remove(document, removal_of_variable(document, owner)?),
        (NodeKind::Declarator, Some(value)) if is_alone => {
            let variables = owner.parent()?;
            inner.remove(document, Span::new(variables.start(), name.start()));
            if value.kind() == NodeKind::Initializer {
                inner.insert(
                    document,
                    value.start(),
                    snippet!["new ", Snippet::of(document, variables.part(Role::Type).span()), " "],
                );
            }
        }
        _ => return None,
    }
    Some(())
}
