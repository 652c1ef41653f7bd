//! Writes the new method, and the call that takes the place of its code.

use super::Region;
use super::exits::Exit;
use super::variables::{Passing, Shared, Variables};
use crate::base::Span;
use crate::base::words::whole_words;
use crate::decl::{Modifiers, Primitive, TypeKind};
use crate::error::Error;
use crate::ide::edit::layout;
use crate::ide::edit::member::Declaration;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::expression::{Casts, Expression, Precedence};
use crate::ide::edit::refactor::host::{Host, is_in_list};
use crate::ide::edit::refactor::list::removal_of_variable;
use crate::ide::edit::refactor::new_file::{under_conditions, with_its_pragmas};
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::style::{Braces, TypeOfLocal};
use crate::ide::edit::refactor::{spelling, unfit};
use crate::lang::csharp::syntax::ast::Function;
use crate::lang::csharp::{Annotation, Nullability};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Symbol, Target, Ty, UseKind};

pub struct Outline<'n, 's, 'a> {
    pub name: &'n str,
    /// The text that moves.
    pub moved: Span,
    pub exit: Exit,
    pub variables: Variables<'s, 'a>,
}

/// The new method and its call, as they grow. Each statement is at the left margin.
#[derive(Default)]
struct Parts<'a> {
    parameters: Vec<Snippet<'a>>,
    arguments: Vec<Snippet<'a>>,
    /// `None` for `void`.
    returns: Option<Snippet<'a>>,
    /// What the method has before and after the code.
    prologue: Vec<Snippet<'a>>,
    epilogue: Vec<Snippet<'a>>,
    before_call: Vec<Snippet<'a>>,
    /// What stands before and after the call, in its statement.
    left: Snippet<'a>,
    right: Snippet<'a>,
}

pub fn write<'s, 'a>(
    draft: &mut Draft<'a>,
    regions: &[Region<'s, 'a>],
    outline: &Outline<'_, 's, 'a>,
) -> Result<(), Error> {
    let region = &regions[0];
    let site = region.site;
    let style = site.refactoring.style(site.document);
    let mut parts = Parts::default();
    // These edits belong to the new method alone.
    let mut inner = Draft::default();
    for shared in &outline.variables.shared {
        parts.add_variable(&mut inner, shared)?;
    }
    parts.add_results(region, &outline.variables)?;
    parts.add_exit(&mut inner, regions, &outline.exit)?;

    let mut code = style.unindented(site.document, region.span.start, &inner.copy(site.document, outline.moved));
    if region.is_expression() {
        code = snippet![if parts.returns.is_some() { "return " } else { "" }, code, ";"];
    }
    let is_checking = |it: &Node| it.has_token("checked") || it.has_token("unchecked");
    if let Some(context) = region.nodes[0].ancestors().find(is_checking) {
        let keyword = if context.has_token("checked") { "checked" } else { "unchecked" };
        code = snippet![keyword, style.block(Braces::ControlBlocks, &code)];
    }
    let mut lines = [&parts.prologue[..], &[code], &parts.epilogue[..]].concat();
    lines.retain(|line| !line.is_empty());
    let body = style.block(Braces::Methods, &Snippet::join(&lines, "\n"));

    let is_local = region.needs_local_function();
    let is_async = regions.iter().any(Region::awaits);
    let generics = if is_local { Generics::default() } else { Generics::of(region, &parts, &body) };
    let header = snippet![
        region.modifiers(outline.variables.uses_this, is_local, is_async),
        region.return_type(parts.returns.as_ref(), is_async),
        " ",
        outline.name,
        spelling::arguments(&generics.names),
        "(",
        Snippet::join(&parts.parameters, ", "),
        ")",
        generics.constraints,
    ];
    let method = snippet![header, body];

    let type_arguments = if generics.are_inferred { Snippet::default() } else { spelling::arguments(&generics.names) };
    let mut call = snippet![outline.name, type_arguments, "(", Snippet::join(&parts.arguments, ", "), ")"];
    if is_async {
        let configuration =
            if outline.moved.of(site.text()).contains("ConfigureAwait(false)") { ".ConfigureAwait(false)" } else { "" };
        call = snippet!["await ", call, configuration];
    }
    if region.is_expression() {
        let precedence = if is_async { Precedence::Unary } else { Precedence::Primary };
        let call = Expression { precedence, ..Expression::primary(call) };
        draft.replace(site.document, outline.moved, call.instead_of(site, region.nodes[0], Casts::Always));
    } else {
        let mut statements = parts.before_call;
        statements.push(snippet![parts.left, call, parts.right]);
        region.replace(draft, outline.moved, &Snippet::join(&statements, "\n"));
    }
    if is_local {
        region.add_local_function(draft, &method)
    } else {
        region.add_member(draft, method, outline.moved.start)
    }
}

fn unnamed(shared: &Shared) -> Error {
    unfit(format!("the type of {} has no name, or is not known", shared.name.text()))
}

impl<'a> Parts<'a> {
    fn add_variable(&mut self, inner: &mut Draft<'a>, shared: &Shared<'_, 'a>) -> Result<(), Error> {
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
        let declared = snippet![*ty.as_ref().ok_or_else(|| unnamed(shared))?, " ", *name];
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
                if !shared.is_always_assigned {
                    self.prologue.push(snippet![*name, " = ", default_value(shared.site, ty.as_ref()), ";"]);
                }
                let argument = if shared.is_declared_inside { declared.clone() } else { name.clone() };
                self.parameters.push(snippet!["out ", declared]);
                self.arguments.push(snippet!["out ", argument]);
                if shared.is_declared_inside {
                    undeclare(inner, shared)?;
                }
            }
            Passing::Separate if shared.is_declared_inside => self.before_call.push(snippet![declared, ";"]),
            Passing::Result if !shared.is_always_assigned => {
                self.prologue.push(snippet![declared, " = ", default_value(shared.site, ty.as_ref()), ";"]);
            }
            Passing::Separate | Passing::Result | Passing::Constant => self.prologue.push(snippet![declared, ";"]),
        }
        Ok(())
    }

    fn add_results(&mut self, region: &Region<'_, 'a>, variables: &Variables<'_, 'a>) -> Result<(), Error> {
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

    fn add_exit(&mut self, inner: &mut Draft<'a>, regions: &[Region<'_, 'a>], exit: &Exit) -> Result<(), Error> {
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

/// `wanted`, with a number if the code has that word.
pub fn free_name(code: &str, wanted: &str) -> String {
    let is_taken = |name: &str| whole_words(code, &memchr::memmem::Finder::new(name)).next().is_some();
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}

/// Turns the declaration of what becomes an `out` parameter into an assignment.
fn undeclare<'a>(inner: &mut Draft<'a>, shared: &Shared<'_, 'a>) -> Result<(), Error> {
    let document = shared.site.document;
    let refusal = || {
        unfit(format!(
            "{} is needed after the lines, and its declaration is more than a type and a name",
            shared.name.text()
        ))
    };
    let name = shared.declaration.ok_or_else(refusal)?;
    let owner = name.parent().ok_or_else(refusal)?;
    let is_alone = owner.parent().is_some_and(|it| it.children_of_kind(NodeKind::Declarator).count() == 1);
    match (owner.kind(), owner.initial_value()) {
        (NodeKind::Declaration, _) => inner.remove(document, Span::new(owner.start(), name.start())),
        (NodeKind::Declarator, None) => {
            inner.remove(document, removal_of_variable(document, owner).ok_or_else(refusal)?);
        }
        (NodeKind::Declarator, Some(value)) if is_alone => {
            let variables = owner.parent().ok_or_else(refusal)?;
            inner.remove(document, Span::new(variables.start(), name.start()));
            if value.kind() == NodeKind::Initializer {
                inner.insert(
                    document,
                    value.start(),
                    snippet!["new ", Snippet::of(document, variables.part(Role::Type).span()), " "],
                );
            }
        }
        _ => return Err(refusal()),
    }
    Ok(())
}

/// The type parameters of the old member that the new one needs.
#[derive(Default)]
struct Generics<'a> {
    names: Vec<Snippet<'a>>,
    constraints: Snippet<'a>,
    are_inferred: bool,
}

impl<'a> Generics<'a> {
    fn of(region: &Region<'_, 'a>, parts: &Parts, body: &Snippet) -> Generics<'a> {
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
    /// Whether it names what only a local function could see, or has no type to put a method in.
    fn needs_local_function(&self) -> bool {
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

    fn modifiers(&self, uses_this: bool, is_local: bool, is_async: bool) -> String {
        let site = self.site;
        let mut modifiers = String::new();
        if let Some(member) = site.body.own_member().filter(|_| !is_local) {
            let owner = site.model.index.ty(member.owner).kind;
            if site.refactoring.style(site.document).writes_private() || owner == TypeKind::Interface {
                modifiers += "private ";
            }
            let is_readonly =
                site.model.modifiers(member).contains(Modifiers::READONLY) || self.function().has_token("readonly");
            if !uses_this && !self.descendants().any(|node| matches!(node.kind(), NodeKind::This | NodeKind::Base)) {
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

    fn return_type(&self, result: Option<&Snippet<'a>>, is_async: bool) -> Snippet<'a> {
        let model = self.site.model;
        if !is_async {
            return result.cloned().unwrap_or(snippet!["void"]);
        }
        let task = model.known(if result.is_some() { Known::TaskOf } else { Known::Task }, &[]).id();
        let name = task.map_or(snippet!["Task"], |id| Snippet::naming(model, Symbol::Type(id), "Task"));
        snippet![name, spelling::arguments(result.map_or(&[], std::slice::from_ref))]
    }

    /// What the `return` statements of the function around it give.
    fn result_type(&self) -> Result<Snippet<'a>, Error> {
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

    fn replace(&self, draft: &mut Draft<'a>, moved: Span, statements: &Snippet<'a>) {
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
    fn add_local_function(&self, draft: &mut Draft<'a>, function: &Snippet<'a>) -> Result<(), Error> {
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
    fn add_member(&self, draft: &mut Draft<'a>, method: Snippet<'a>, from: u32) -> Result<(), Error> {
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
