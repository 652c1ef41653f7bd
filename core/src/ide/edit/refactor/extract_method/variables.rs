//! How each variable that the extracted code shares with the rest gets in and out.

use super::Region;
use super::exits::Exit;
use crate::base::Span;
use crate::decl::MemberKind;
use crate::error::Error;
use crate::ide::edit::refactor::effects::{is_closure, is_loop, is_written};
use crate::ide::edit::refactor::mentions::home_of;
use crate::ide::edit::refactor::site::Site;
use crate::ide::edit::refactor::snippet::{Snippet, snippet};
use crate::ide::edit::refactor::{escaped, unfit};
use crate::ide::flow::{Facts, Variable};
use crate::lang::csharp::{Annotation, NullFacts, function_around};
use crate::model::flow::Access;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Symbol, Target, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    In,
    Ref,
    Out,
    /// The method's result, or an element of it.
    Result,
    InAndResult,
    /// No value passes, so each side declares it for itself.
    Separate,
    /// A local constant, whose declaration is repeated.
    Constant,
}

pub struct Shared<'s, 'a> {
    pub site: &'s Site<'a>,
    /// Its declaration's name. `None` for the `value` of a setter.
    pub declaration: Option<Node<'s>>,
    pub name: Snippet<'a>,
    pub ty: Ty,
    pub passing: Passing,
    pub is_declared_inside: bool,
    /// Whether every way out of the code assigns it.
    pub is_always_assigned: bool,
    /// As it enters the method, and as it leaves. They differ in whether it may be null.
    pub type_in: Option<Snippet<'a>>,
    pub type_out: Option<Snippet<'a>>,
}

pub struct Variables<'s, 'a> {
    /// In the order of their declarations.
    pub shared: Vec<Shared<'s, 'a>>,
    pub uses_this: bool,
    /// Where code that no build compiles may use a variable that would be out of its reach.
    pub dormant_uses: Vec<u32>,
}

/// What all compilations together say of one variable.
struct Merged<'r, 's, 'a> {
    region: &'r Region<'s, 'a>,
    variable: Variable,
    facts: Facts,
}

fn merge(facts: &mut Facts, other: Facts) {
    facts.is_read_inside |= other.is_read_inside;
    facts.is_written_inside |= other.is_written_inside;
    facts.is_read_outside |= other.is_read_outside;
    facts.is_written_outside |= other.is_written_outside;
    facts.flows_in |= other.flows_in;
    facts.flows_out |= other.flows_out;
    facts.is_always_assigned &= other.is_always_assigned;
    facts.is_assigned_before &= other.is_assigned_before;
}

impl<'s, 'a> Variables<'s, 'a> {
    pub fn of(regions: &[Region<'s, 'a>], exit: &Exit) -> Result<Variables<'s, 'a>, Error> {
        let mut merged: Vec<Merged> = Vec::new();
        for region in regions {
            for (variable, mut facts) in region.flow()?.variables {
                region.complete(&variable, &mut facts)?;
                let is_same = |it: &&mut Merged| {
                    (it.variable.declared_at, it.variable.name) == (variable.declared_at, variable.name)
                };
                match merged.iter_mut().find(is_same) {
                    Some(known) => merge(&mut known.facts, facts),
                    None => merged.push(Merged { region, variable, facts }),
                }
            }
        }
        let mut variables = Variables { shared: Vec::new(), uses_this: false, dormant_uses: Vec::new() };
        let nulls = Vec::from_iter(regions.iter().map(|region| region.site.null_facts()));
        for Merged { region, variable, facts } in merged {
            let is_used = facts.is_read_inside || facts.is_written_inside;
            let declaration = variable.declared_at.and_then(|at| region.site.name_at(at));
            let is_of_type = variable.declared_at.is_some() && declaration.is_none();
            if variable.name == "this" && variable.declared_at.is_none() || is_of_type {
                variables.uses_this |= is_used;
            } else {
                let is_touched = is_used || facts.is_declared_inside;
                let passing = if is_touched { region.passing(&variable, facts, declaration)? } else { None };
                variables.dormant_uses.extend(region.dormant_use(&variable, facts, passing));
                let Some(passing) = passing else { continue };
                let index = regions.iter().position(|it| std::ptr::eq(it, region)).unwrap_or(0);
                let [type_in, type_out] = region.types_of(&variable, facts, passing, &nulls[index]);
                let spelled = escaped(&variable.name);
                let name = declaration.map_or(snippet![spelled], |it| Snippet::of(region.site.document, it.span()));
                let Facts { is_declared_inside, is_always_assigned, .. } = facts;
                let (site, ty) = (region.site, variable.ty);
                let shared = Shared {
                    site,
                    declaration,
                    name,
                    ty,
                    passing,
                    is_declared_inside,
                    is_always_assigned,
                    type_in,
                    type_out,
                };
                variables.shared.push(shared);
            }
        }
        variables.choose_results(regions.iter().any(Region::awaits), exit)?;
        Ok(variables)
    }

    /// One variable is returned if it can be. An async method can have no `ref` or `out`, so it returns them all.
    fn choose_results(&mut self, is_async: bool, exit: &Exit) -> Result<(), Error> {
        let is_result = |it: &Shared| matches!(it.passing, Passing::Result | Passing::InAndResult);
        let count = self.shared.iter().filter(|it| is_result(it)).count();
        let declared = self.shared.iter().rposition(|it| is_result(it) && it.is_declared_inside);
        for (index, shared) in self.shared.iter_mut().enumerate() {
            let stays = exit.leaves_result_free() && (is_async || count == 1 || declared == Some(index));
            shared.passing = match shared.passing {
                Passing::Result if !stays => Passing::Out,
                Passing::InAndResult if !stays => Passing::Ref,
                passing => passing,
            };
            if is_async && matches!(shared.passing, Passing::Ref | Passing::Out) {
                let name = shared.name.text();
                return Err(unfit(format!(
                    "{name} would have to be passed by reference, which an async method cannot take"
                )));
            }
        }
        Ok(())
    }
}

impl<'s, 'a> Region<'s, 'a> {
    fn names_of(&self, variable: &Variable) -> Vec<Node<'s>> {
        variable.declared_at.map(|at| self.site.names_of(at)).unwrap_or_default()
    }

    fn names_inside(&self, variable: &Variable) -> Vec<Node<'s>> {
        self.names_of(variable).into_iter().filter(|name| self.span.holds(name.start())).collect()
    }

    /// Whether what stands at `at` can run after the code: further down, or in the next round of a loop that keeps the variable.
    fn runs_later(&self, at: u32, variable: &Variable) -> bool {
        let repeats_it = |outer: Node| {
            let is_fresh = variable.declared_at.is_some_and(|it| it == at || outer.part(Role::Body).span().holds(it));
            is_loop(outer) && outer.span().holds(at) && !is_fresh
        };
        at >= self.span.end || self.nodes[0].ancestors().any(repeats_it)
    }

    /// Many a method that is not marked `readonly` changes nothing. Of a library's structs, an enumerator is known to change.
    fn does_change_struct(&self, name: Node) -> bool {
        let site = self.site;
        let Some(member) = name.parent().and_then(|access| site.body.member(access)) else { return true };
        let home = home_of(site.model, Symbol::Member(member)).filter(|_| site.model.role(member).is_none());
        match home.and_then(|(path, at)| site.refactoring.site(&path, at).ok()) {
            _ if site.model.member_kind(member) == MemberKind::Field => true,
            Some(callee) => callee.effects_of(callee.declaration()).acts,
            None => site.model.index.ty(member.owner).name.ends_with("Enumerator"),
        }
    }

    /// Whether a `catch` or a `finally` around the code reads the variable, or lets what follows its `try` do so.
    fn is_read_after_exception(&self, variable: &Variable) -> bool {
        let leaves = |clause: Node| matches!(clause.last().last().kind(), NodeKind::Return | NodeKind::Throw);
        self.nodes[0].ancestors().filter(|outer| outer.kind() == NodeKind::Try).any(|guard| {
            let handlers = Span::new(guard.first().span().end, guard.span().end);
            let goes_on = !guard.children_of_kind(NodeKind::Catch).all(leaves);
            let mut reads = variable.touches.iter().filter(|touch| touch.access == Access::Read);
            reads.any(|read| {
                handlers.holds(read.at) || goes_on && self.runs_later(read.at, variable) && !guard.span().holds(read.at)
            })
        })
    }

    /// Whether the last statement is all that assigns the variable, so that nothing can throw afterwards.
    fn assigns_last(&self, variable: &Variable) -> bool {
        let last = self.nodes[self.nodes.len() - 1];
        let mut writes = variable.touches.iter().filter(|it| it.access != Access::Read && self.span.holds(it.at));
        last.kind() == NodeKind::ExpressionStatement && writes.all(|it| last.span().holds(it.at))
    }

    fn dormant_use(&self, variable: &Variable, facts: Facts, passing: Option<Passing>) -> Option<u32> {
        let comes_in = matches!(passing, Some(Passing::In | Passing::InAndResult | Passing::Ref | Passing::Constant));
        let comes_out = passing.is_some_and(|it| !matches!(it, Passing::In | Passing::Separate));
        let is_cut_off = |&at: &u32| match self.span.holds(at) {
            true => !facts.is_declared_inside && !comes_in,
            false => at >= self.span.end && (facts.is_declared_inside || facts.is_written_inside) && !comes_out,
        };
        self.site.dormant_mentions(&variable.name).into_iter().find(is_cut_off)
    }

    /// Adds what the flow graph does not see.
    fn complete(&self, variable: &Variable, facts: &mut Facts) -> Result<(), Error> {
        let names = self.names_inside(variable);
        if self.is_expression() {
            // The graph has no entry there.
            if facts.is_written_inside && (facts.is_read_outside || !facts.is_declared_inside) {
                return Err(unfit(format!("the expression assigns {}; extract its statement", variable.name)));
            }
            facts.flows_in = facts.is_read_inside && !facts.is_declared_inside;
            facts.is_assigned_before = true;
        }
        if !names.is_empty() && !facts.is_declared_inside && !facts.is_read_inside && !facts.is_written_inside {
            // Only `nameof` has it.
            facts.is_read_inside = true;
            facts.flows_in = facts.is_assigned_before;
        }
        Ok(())
    }

    /// `None` if it is wholly the extracted code's own.
    fn passing(
        &self,
        variable: &Variable,
        mut facts: Facts,
        declaration: Option<Node>,
    ) -> Result<Option<Passing>, Error> {
        let name = variable.name;
        let owner = declaration.and_then(Node::parent);
        let statement = owner.filter(|it| it.kind() == NodeKind::Declarator).and_then(|it| it.ancestors().nth(1));
        let has_token = |token| statement.is_some_and(|statement| statement.has_token(token));
        let is_reference =
            owner.and_then(Node::parent).is_some_and(|it| it.part(Role::Type).text().starts_with("ref "));
        let is_used_outside = facts.is_read_outside || facts.is_written_outside;
        if has_token("const") {
            let is_needed_outside =
                || self.site.names_of(variable.declared_at.unwrap_or(0)).iter().any(|it| !self.span.holds(it.start()));
            return Ok((!facts.is_declared_inside || is_needed_outside()).then_some(Passing::Constant));
        }
        if facts.is_declared_inside {
            let is_disposed = has_token("using") && statement.is_some_and(|it| self.nodes.contains(&it));
            if is_disposed && !self.ends_its_block() || is_reference && is_used_outside {
                return Err(unfit(format!("{name} has to last until the end of its block, and the lines end sooner")));
            }
            // The closing brace reads it only to dispose of it, which the new method's will do.
            if is_disposed && self.names_inside(variable).len() == self.names_of(variable).len() {
                return Ok(None);
            }
        }
        // These cannot be assigned, nor passed by reference. A method that is called on an `in` parameter changes a copy.
        let is_disposed = has_token("using") || statement.is_some_and(|it| it.kind() == NodeKind::Using);
        let is_iterated = owner.is_some_and(|it| it.kind() == NodeKind::ForEach);
        let is_in = owner.is_some_and(|it| it.kind() == NodeKind::Parameter && it.has_token("in"));
        let is_fixed = statement.is_some_and(|it| it.kind() == NodeKind::Fixed);
        if (is_disposed || is_iterated || is_in || is_fixed) && !facts.is_declared_inside {
            let changes = |name: Node| self.site.may_change_struct(name) && self.does_change_struct(name);
            if !is_in && facts.flows_out && self.names_inside(variable).into_iter().any(changes) {
                return Err(unfit(format!("the lines may change the struct {name}, which cannot be passed back")));
            }
            facts.is_written_inside = false;
        }

        let closure_of = |at: u32| {
            let closure = self.site.name_at(at)?.ancestors().find(|&outer| is_closure(outer))?;
            let is_own = variable.declared_at.is_some_and(|declared| closure.span().holds(declared));
            (!is_own).then(|| closure.span())
        };
        let is_inside = |span: Span| self.span.start <= span.start && span.end <= self.span.end;
        let is_around = |span: Span| span.start <= self.span.start && self.span.end <= span.end && span != self.span;
        let (mut is_captured_inside, mut is_captured_outside, mut is_changed_by_closure) = (false, false, false);
        let (mut is_written_later, mut is_kept_by_closure) = (false, false);
        for touch in variable.touches.iter().filter(|_| variable.is_captured) {
            let closure = closure_of(touch.at);
            is_captured_inside |= closure.is_some_and(is_inside);
            let around = self.site.name_at(touch.at).into_iter().flat_map(Node::ancestors);
            let mut closures = around.filter(|&outer| is_closure(outer) && is_inside(outer.span()));
            is_kept_by_closure |= closure.is_some() && closures.any(|it| !self.site.is_run_at_once(it));
            is_captured_outside |= closure.is_some_and(|it| !is_inside(it));
            is_changed_by_closure |=
                touch.access != Access::Read && closure.is_some_and(|it| !is_inside(it) && !is_around(it));
            is_written_later |= touch.access != Access::Read && self.runs_later(touch.at, variable);
        }
        let would_split = is_written_later && is_kept_by_closure
            || is_changed_by_closure
            || facts.is_written_inside && facts.flows_out && !facts.is_declared_inside;
        if is_captured_inside && would_split {
            return Err(unfit(format!(
                "a lambda in the lines captures {name}, which changes, and would see only a copy"
            )));
        }
        if facts.is_declared_inside {
            let passing = if facts.flows_out || is_captured_outside { Passing::Result } else { Passing::Separate };
            return Ok(is_used_outside.then_some(passing));
        }

        // Whoever else holds the variable sees each change at once, and so does a handler of an exception.
        let is_guarded = self.nodes[0]
            .ancestors()
            .take_while(|&it| it != self.function())
            .any(|outer| outer.kind() == NodeKind::Try && variable.declared_at.is_none_or(|at| at < outer.start()));
        // A method that awaits cannot take it by reference, so there it is worth a closer look.
        let is_surely_unseen =
            self.awaits() && (self.assigns_last(variable) || !self.is_read_after_exception(variable));
        let is_seen_by_handler = is_guarded && facts.flows_out && !is_surely_unseen;
        let has_alias = variable.declared_at.is_some_and(|at| self.site.is_aliased(at));
        let is_seen_meanwhile = facts.is_written_inside && (is_captured_outside || is_seen_by_handler || has_alias);
        let is_read_only =
            owner.and_then(Node::parent).is_some_and(|it| it.part(Role::Type).text().starts_with("ref readonly"));
        let is_aliased = variable.is_shared
            || is_reference && (facts.is_written_inside || !is_read_only)
            || is_changed_by_closure
            || is_seen_meanwhile;
        let is_output = facts.is_written_inside && facts.flows_out;
        let keeps_old_value = (is_output || is_aliased) && !facts.is_always_assigned && facts.is_assigned_before;
        let is_input = facts.flows_in || keeps_old_value;
        if self
            .names_inside(variable)
            .iter()
            .any(|&it| is_written(it) && it.parent().is_some_and(|it| it.last().has_token("ref")))
        {
            return Err(unfit(format!("the lines make {name} refer to something else")));
        }
        Ok(Some(match (is_input, is_output) {
            _ if is_aliased && (is_input || facts.is_assigned_before) => Passing::Ref,
            _ if is_aliased => Passing::Out,
            (true, true) => Passing::InAndResult,
            (true, false) => Passing::In,
            (false, true) => Passing::Result,
            (false, false) => Passing::Separate,
        }))
    }

    pub(super) fn ends_its_block(&self) -> bool {
        let last = self.nodes[self.nodes.len() - 1];
        last.parent().is_some_and(|block| {
            block.children().filter(|it| it.kind() != NodeKind::LocalFunction).last() == Some(last)
        })
    }

    /// Whether nothing of its function comes after it.
    pub(super) fn ends_its_function(&self) -> bool {
        let parent = self.nodes[0].parent();
        self.ends_its_block() && parent.and_then(Node::parent).is_some_and(|it| it == function_around(self.nodes[0]))
    }

    /// A variable that may hold null is passed as not null where the compiler knows that it is not.
    fn types_of(
        &self,
        variable: &Variable,
        facts: Facts,
        passing: Passing,
        nulls: &NullFacts,
    ) -> [Option<Snippet<'a>>; 2] {
        let site = self.site;
        let declared = nulls.of_variable(variable.declared_at);
        let is_it = |node: &Node| match variable.declared_at {
            Some(at) => site.body.uses_at(node.start()).iter().any(|found| found.target == Target::Local(at)),
            None => node.name() == variable.name,
        };
        let reads = site.root().descendants().filter(|it| it.kind() == NodeKind::Identifier).filter(is_it);
        let reads = Vec::from_iter(reads.filter(|&it| nulls.is_read(it)));
        let may_be_null = |read: &Node| nulls.of_value(*read).annotation == Annotation::Annotated;
        let first_from = |at: u32| reads.iter().find(|read| read.start() >= at);
        let is_null_inside = reads.iter().filter(|it| self.span.holds(it.start())).any(may_be_null);
        let is_null_before = first_from(self.span.start).is_none_or(may_be_null);
        let may_give_null = |name: &Node| match name.parent() {
            Some(set) if set.kind() == NodeKind::Assignment => {
                nulls.of_value(set.last()).annotation == Annotation::Annotated
            }
            _ => true,
        };
        let is_given_null = self.names_inside(variable).iter().filter(|&&name| is_written(name)).any(may_give_null);
        let is_null_at_end = is_given_null || !facts.is_always_assigned || facts.is_declared_inside;
        let is_null_after = first_from(self.span.end).map_or(is_null_at_end, may_be_null);
        let spell = |is_annotated: bool| {
            let mut nullability = declared.clone();
            if !is_annotated {
                nullability.annotation = Annotation::NotAnnotated;
            }
            site.speller().spell(&variable.ty, &nullability)
        };
        let is_exact = matches!(passing, Passing::Ref | Passing::Separate) || facts.is_written_inside && is_null_inside;
        [spell(is_exact || is_null_before || facts.is_written_inside), spell(is_null_after)]
    }
}
