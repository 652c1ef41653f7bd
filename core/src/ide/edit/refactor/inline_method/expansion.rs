//! Writes the body of the method for each call in one member.

use super::Callee;
use super::arguments::Binding;
use super::type_arguments::TypeArguments;
use crate::base::Span;
use crate::decl::Passing;
use crate::error::Error;
use crate::ide::edit::layout;
use crate::ide::edit::refactor::draft::Draft;
use crate::ide::edit::refactor::effects::{Effects, has_arithmetic, overflow_context};
use crate::ide::edit::refactor::expression::{Casts, Expression};
use crate::ide::edit::refactor::host::{Host, is_in_list};
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::style::Braces;
use crate::ide::edit::refactor::{free_name, unfit};
use crate::ide::precedence::Precedence;
use crate::lang::csharp::{Nullability, function_around};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Target, UseKind};

/// One call, inlined.
struct Expansion<'a> {
    /// What has to run first, at the left margin.
    statements: Vec<Snippet<'a>>,
    value: Option<Expression<'a>>,
    /// Of those statements.
    ahead: Effects,
    /// Whether the value may be left out if nothing uses it.
    is_pure: bool,
}

/// Statements that wait until the other calls in their host are inlined, since the host may have to be copied.
struct Prelude<'t, 'a> {
    host: Host<'t>,
    statements: Vec<Snippet<'a>>,
}

pub fn inline_calls<'a>(
    draft: &mut Draft<'a>,
    callee: &Callee<'_, 'a>,
    site: &Site<'a>,
    mut calls: Vec<Node>,
    casts: Casts,
) -> Result<(), Error> {
    let style = site.refactoring.style(site.document);
    // The words that a new local must not be.
    let mut taken = site.unit.span.of(site.text()).to_owned();
    let mut preludes: Vec<Prelude> = Vec::new();
    calls.sort_by_cached_key(|call| call.span().end);
    for call in calls {
        flush(draft, site, &mut preludes, call.span().end);
        let place = site.place(call.start());
        let Expansion { mut statements, value, ahead, is_pure } =
            callee.expand(draft, site, call, &mut taken, casts)?;
        if overflow_context(call).is_some() && callee.nodes().next().is_some_and(has_arithmetic) {
            draft.doubt(format!("{place} is in a checked or unchecked context, which the body would come under"));
        }
        let host = Host::of(site, call);
        if let (Some(remark), Ok(host)) = (callee.remark, host)
            && is_in_list(host.0)
        {
            let comment = Snippet::of(callee.site.document, remark);
            add_prelude(&mut preludes, host, vec![style.unindented(callee.site.document, remark.start, &comment)]);
        }
        let is_whole = |host: &Host| {
            host.0 == call
                || host.0.first() == call && matches!(host.0.kind(), NodeKind::ExpressionStatement | NodeKind::Return)
        };
        let whole = host.ok().filter(is_whole);
        let is_returned = whole.is_some_and(|host| host.0.kind() == NodeKind::Return || host.returns_value(site));
        let is_statement =
            |value: &Expression| callee.result.is_some_and(is_statement_expression) && value.cast.is_none();
        let fits_in_place = value.as_ref().is_some_and(|value| {
            let throws = callee.result.is_some_and(|it| it.kind() == NodeKind::Throw);
            whole.is_none() || !throws && (is_returned || is_statement(value))
        });
        if callee.returns_early && !whole.is_some_and(|host| leaves_afterwards(callee, site, host, is_returned)) {
            return Err(unfit(format!("it returns in several places, and {place} goes on after the call")));
        }
        if let Some(value) = value.as_ref().filter(|_| fits_in_place) {
            let code = style.unindented(
                callee.site.document,
                callee.result.map_or(0, Node::start),
                &value.instead_of(site, call, casts),
            );
            draft.replace(
                site.document,
                call.span(),
                style.fit(&code, layout::indentation_at(site.text(), call.start())),
            );
            if statements.is_empty() {
                continue;
            }
        }
        let host =
            host.map_err(|obstacle| unfit(format!("the call at {place} needs statements before it, and {obstacle}")))?;
        if !host.always_runs(site, call) {
            return Err(unfit(format!(
                "the call at {place} needs statements before it, and does not run exactly once with its own"
            )));
        }
        if ahead.conflicts_with(&site.effects_before(call, host.0)) {
            draft.doubt(format!(
                "some of the call at {place} would run before code on its left, and one of them has side effects"
            ));
        }
        if fits_in_place {
            add_prelude(&mut preludes, host, statements);
            continue;
        }
        if whole.is_none() {
            return Err(unfit(format!("it ends without a value, and {place} needs one")));
        }
        // Its value is not used, or it has none.
        if let (Some(value), Some(result)) = (value, callee.result) {
            let code = style.unindented(callee.site.document, result.start(), &value.code);
            if is_statement_expression(result) || result.kind() == NodeKind::Throw {
                statements.push(snippet![code, ";"]);
            } else if !is_pure {
                statements.push(snippet!["_ = ", code, ";"]);
            }
        }
        let earlier =
            preludes.iter().position(|prelude| prelude.host == host).map(|index| preludes.remove(index).statements);
        let statements = [earlier.unwrap_or_default(), statements].concat();
        let mut lines = Snippet::join(&statements, "\n");
        if callee.disposes() {
            let block = style.block(Braces::ControlBlocks, &lines);
            lines = style.fit(&block, "");
        }
        let is_one = statements.len() == 1 && callee.statements.is_none();
        host.replace(draft, site, &lines, !is_one);
    }
    flush(draft, site, &mut preludes, u32::MAX);
    Ok(())
}

fn add_prelude<'t, 'a>(preludes: &mut Vec<Prelude<'t, 'a>>, host: Host<'t>, statements: Vec<Snippet<'a>>) {
    match preludes.iter_mut().find(|prelude| prelude.host == host) {
        Some(prelude) => prelude.statements.extend(statements),
        None => preludes.push(Prelude { host, statements }),
    }
}

fn flush<'a>(draft: &mut Draft<'a>, site: &Site<'a>, preludes: &mut Vec<Prelude<'_, 'a>>, before: u32) {
    preludes.sort_by_cached_key(|prelude| prelude.host.0.span().end);
    for prelude in preludes.extract_if(.., |prelude| prelude.host.0.span().end < before) {
        prelude.host.prepend(draft, site, &Snippet::join(&prelude.statements, "\n"));
    }
}

fn is_statement_expression(node: Node) -> bool {
    match node.kind() {
        NodeKind::Call | NodeKind::Assignment | NodeKind::New | NodeKind::Await => true,
        NodeKind::IfNotNull => is_statement_expression(node.last()),
        _ => matches!(node.operator(), "++" | "--"),
    }
}

/// Whether a `return` of the method may return from the caller too.
fn leaves_afterwards(callee: &Callee, site: &Site, host: Host, is_returned: bool) -> bool {
    let function = function_around(host.0);
    let own = callee.site.result_of(callee.site.declaration());
    let is_last = !host.0.is_statement()
        || host.0.parent().is_some_and(|it| it.last() == host.0 && it.parent() == Some(function));
    let is_alike = site.model.show(&site.result_of(function)) == callee.site.model.show(&own);
    is_alike && (is_returned || is_last && callee.site.is_void(&own))
}

impl<'s, 'a> Callee<'s, 'a> {
    /// Whether it has a `using` declaration, which lasts until the end of the block that it is in.
    fn disposes(&self) -> bool {
        self.nodes().next().is_some_and(|body| {
            body.children().any(|it| it.kind() == NodeKind::LocalDeclaration && it.has_token("using"))
        })
    }

    fn expand(
        &self,
        draft: &mut Draft<'a>,
        site: &Site<'a>,
        call: Node,
        taken: &mut String,
        casts: Casts,
    ) -> Result<Expansion<'a>, Error> {
        let (own, document) = (self.site, self.site.document);
        let style = site.refactoring.style(site.document);
        if self.disposes() && self.result.is_some() {
            return Err(unfit("it disposes of something after it has its result"));
        }
        // These edits make the body what it is for this call.
        let mut body = Draft::default();
        let type_arguments = TypeArguments::of(site, call);
        self.substitute_types(&mut body, site, call, &type_arguments)?;
        let bindings = self.bind(draft, &body, site, call)?;
        let mut statements = Vec::new();
        for binding in &bindings {
            statements.extend(binding.declares.clone());
            let value = match binding.needs_variable {
                true => {
                    let name = fresh_name(taken, self, &binding.name);
                    let name = binding.declared.map_or(snippet![name], |at| Snippet::like(document, at, &name));
                    let code = style.unindented(site.document, call.start(), &binding.value.code);
                    statements.push(snippet![binding.ty, " ", name, " = ", code, ";"]);
                    Expression::primary(name)
                }
                false => binding.value.clone(),
            };
            self.substitute(&mut body, binding, &value, casts);
        }
        for local in own.body.uses.iter().filter(|found| found.kind == UseKind::Declaration) {
            let is_in_body = self.nodes().next().is_some_and(|body| body.span().holds(local.at));
            if !is_in_body || local.name == "_" {
                continue;
            }
            let name = fresh_name(taken, self, &local.name);
            for node in
                own.names_of(local.at).into_iter().chain(own.name_at(local.at)).filter(|_| local.name.as_str() != name)
            {
                let renamed = Expression::primary(Snippet::like(document, node.start(), &name));
                body.replace(document, node.span(), renamed.instead_of(own, node, casts));
            }
        }
        if let Some(span) = self.statements {
            statements.push(style.unindented(document, span.start, &body.copy(document, span)));
        }
        let written = own.declaration().part(Role::Type);
        let value = self.result.map(|result| match written.text() {
            "void" => Expression::of(&body, own, result),
            _ => {
                Expression::given_as(&body, own, result, &site.body.type_of(call), body.copy(document, written.span()))
            }
        });
        let is_pure = self.result.is_none_or(|result| own.effects_of(result).is_pure())
            && bindings.iter().all(|binding| binding.needs_variable || binding.effects.is_pure());
        let mut ahead = Effects::default();
        for statement in
            self.nodes().filter(|node| node.is_statement() && self.statements.is_some_and(|it| it.holds(node.start())))
        {
            ahead.add(own.effects_of(statement).without_locals());
        }
        for binding in bindings {
            if matches!(binding.passing, Passing::Ref | Passing::Out) {
                ahead.writes.extend(&binding.effects.reads);
            }
            ahead.add(binding.effects);
        }
        Ok(Expansion { statements, value, ahead, is_pure })
    }

    fn substitute(&self, body: &mut Draft<'a>, binding: &Binding<'s, 'a>, value: &Expression<'a>, casts: Casts) {
        let (own, document) = (self.site, self.site.document);
        for &name in &binding.uses {
            let is_member = binding.declared.is_none() && name.kind() != NodeKind::This;
            let nameof = name
                .ancestors()
                .nth(2)
                .filter(|_| own.is_in_nameof(name) && name.parent().is_some_and(|it| it.kind() == NodeKind::Argument));
            match nameof {
                Some(nameof) if !is_member => {
                    body.replace(document, nameof.span(), snippet![format!("\"{}\"", name.name())])
                }
                _ if is_member => {
                    let word = Span::new(
                        name.start(),
                        name.child(Role::Name).or(name.children().next()).unwrap_or(name).span().end,
                    );
                    body.replace(
                        document,
                        word,
                        snippet![value.at_least(Precedence::PRIMARY), ".", Snippet::of(document, word)],
                    );
                }
                _ => {
                    // A member is looked up the same in a derived type, and the proof sees if it is not.
                    let is_receiver = name.role() == Role::Subject
                        && casts == Casts::WhereNeeded
                        && !value.code.text().starts_with(['n', 'd', '[', '(']);
                    let is_reference = own.types().is_reference_type(&own.body.type_of(name));
                    let value = if is_receiver && is_reference {
                        Expression { cast: None, ..value.clone() }
                    } else {
                        value.clone()
                    };
                    body.replace(document, name.span(), value.instead_of(own, name, casts));
                }
            }
        }
    }

    fn substitute_types(
        &self,
        body: &mut Draft<'a>,
        site: &Site<'a>,
        call: Node,
        arguments: &TypeArguments,
    ) -> Result<(), Error> {
        let own = self.site;
        let is_own = |name: Node| {
            own.body.uses_of(name).any(|it| matches!(it.target, Target::Local(at) if own.name_at(at).is_some_and(|it| it.ancestors().any(|it| it.kind() == NodeKind::LocalFunction))))
        };
        let decl = own.model.member_decl(self.id);
        let mut names = Vec::from_iter(decl.type_parameters.iter().map(|parameter| parameter.name.to_string()));
        names.extend(own.model.self_type(self.id.owner).parts().iter().map(|parameter| own.model.show(parameter)));
        for name in
            own.declaration().descendants().filter(|it| it.kind() == NodeKind::Identifier && it.role() != Role::Name)
        {
            let is_in_constraint = name.ancestors().any(|outer| outer.kind() == NodeKind::ConstraintClause);
            if !names.iter().any(|it| name.name().as_str() == it) || is_own(name) || is_in_constraint {
                continue;
            }
            let argument = arguments.for_name(site, &name.name());
            let Some(spelled) = argument.and_then(|ty| site.speller().spell(ty, &Nullability::default())) else {
                return Err(unfit(format!(
                    "the type argument for {} at {} has no name, or is not known",
                    name.name(),
                    site.place(call.start())
                )));
            };
            // `T?` of an unconstrained `T` is no `Nullable<T>`.
            let is_annotation = |outer: &Node| {
                outer.kind() == NodeKind::NullableType && !own.types().is_value_type(&own.body.type_of(name))
            };
            let is_value = argument.is_some_and(|ty| site.types().is_value_type(ty));
            let replaced = name.parent().filter(|it| is_annotation(it) && is_value).unwrap_or(name);
            body.replace(own.document, replaced.span(), spelled);
        }
        Ok(())
    }
}

/// A name that neither the caller nor an earlier inlined call has.
fn fresh_name(taken: &mut String, callee: &Callee, wanted: &str) -> String {
    let mut name = free_name(taken, wanted);
    if name != wanted {
        name = free_name(&format!("{taken} {}", callee.site.unit.span.of(callee.site.text())), wanted);
    }
    *taken += &format!(" {name}");
    name
}
