//! Makes a method of some statements, or of an expression. Its signature follows from their data flow.
//!
//! ```csharp
//! var sum = 0;                        // becomes    var sum = Total(lines);
//! foreach (var line in lines)
//!     sum += line.Price;
//! ```

mod exits;
mod header;
mod method;
mod parts;
mod placement;
mod variables;

use self::exits::Exit;
use self::variables::Variables;
use super::draft::Draft;
use super::effects::is_written;
use super::site::{Site, from_expression, span_of_lines};
use super::{Refactoring, identifier, unfit};
use crate::base::{FilePath, Name, Span};
use crate::decl::Annotations;
use crate::error::Error;
use crate::ide::edit::{Plan, layout};
use crate::ide::flow::region::{self, NoRegion};
use crate::ide::region_flow::Lines;
use crate::lang::csharp::function_around;
use crate::model::Known;
use crate::model::tree::{Node, NodeKind};

pub struct Request<'a> {
    pub path: &'a FilePath,
    pub lines: Lines,
    /// If only this is meant, and not the statements of the lines.
    pub expression: Option<&'a str>,
    pub column: Option<u32>,
    pub name: &'a str,
}

/// The code to extract, as one compilation reads it.
pub struct Region<'s, 'a> {
    site: &'s Site<'a>,
    /// Statements in a row, or one expression.
    nodes: Vec<Node<'s>>,
    span: Span,
}

pub fn plan(refactoring: Refactoring, request: &Request) -> Result<Plan, Error> {
    let name = identifier(request.name)?;
    let document = refactoring.document(request.path)?;
    let lines = span_of_lines(document, request.lines.first, request.lines.last)?;
    let code = request.expression.map_or(lines, |expression| from_expression(document, lines, expression));
    let sites = refactoring.sites_in(request.path, code)?;
    let mut regions = Vec::new();
    for site in &sites {
        regions.push(match request.expression {
            Some(code) => Region::of_expression(site, site.find_expression(lines, code, request.column)?)?,
            None => Region::of_lines(site, lines)?,
        });
    }
    let mut draft = Draft::about(vec![Name::new(name.trim_start_matches('@'))]);
    let exit = Exit::of(&regions)?;
    let variables = Variables::of(&regions, &exit)?;
    let moved = if request.expression.is_some() { regions[0].span } else { with_comments(&regions, lines)? };
    regions[0].site.doubt_caller_names(&mut draft, moved);
    regions[0].add_doubts(&mut draft, &variables);
    method::write(&mut draft, &regions, &method::Outline { name: &name, moved, exit, variables })?;
    refactoring.prove(draft, format!("extract the method {name}"), "choose other lines or another name")
}

impl<'s, 'a> Region<'s, 'a> {
    fn of_expression(site: &'s Site<'a>, node: Node<'s>) -> Result<Region<'s, 'a>, Error> {
        match site.why_not_a_value(node) {
            Some(obstacle) if !site.is_void(&site.body.type_of(node)) => {
                Err(unfit(format!("the expression at {} {obstacle}", site.place(node.start()))))
            }
            _ => Ok(Region { site, nodes: vec![node], span: node.span() }),
        }
    }

    fn of_lines(site: &'s Site<'a>, lines: Span) -> Result<Region<'s, 'a>, Error> {
        let next = "pass the lines of whole statements of one block, or an expression";
        let span = region::within(site.root(), lines).map_err(|reason| match reason {
            NoRegion::Empty => Error::invalid("the lines hold no whole statement", next),
            NoRegion::Scattered => Error::invalid("the lines hold statements of different blocks", next),
        })?;
        let starts_it = |node: &Node| node.start() == span.start && region::covers(span, node.span());
        let first = site
            .root()
            .descendants()
            .skip(1)
            .filter(starts_it)
            .find(|it| it.is_statement() || it.kind() == NodeKind::Arrow);
        let Some((first, parent)) = first.and_then(|first| Some((first, first.parent()?))) else {
            return Err(Error::invalid("the lines hold no whole statement", next));
        };
        if first.kind() == NodeKind::Arrow {
            return Region::of_expression(site, first.first());
        }
        let mut nodes = Vec::from_iter(parent.children().filter(|node| region::covers(span, node.span())));
        // The braces stay where they are.
        if let [block] = nodes[..]
            && block.kind() == NodeKind::Block
        {
            nodes = block.children().collect();
        }
        let (Some(first), Some(last)) = (nodes.first(), nodes.last()) else {
            return Err(Error::invalid("the lines hold no whole statement", next));
        };
        let span = Span::new(first.start(), last.span().end);
        let is_cut = |node: Node| node.is_statement() && lines.holds(node.start()) != lines.holds(node.span().end - 1);
        if let Some(cut) = parent.children().find(|&node| is_cut(node)) {
            return Err(Error::invalid(
                format!("the lines cut through the statement at {}", site.place(cut.start())),
                next,
            ));
        }
        Ok(Region { site, nodes, span })
    }

    fn is_expression(&self) -> bool {
        !self.nodes[0].is_statement()
    }

    fn descendants(&self) -> impl Iterator<Item = Node<'s>> {
        self.nodes.iter().flat_map(|node| node.descendants())
    }

    fn function(&self) -> Node<'s> {
        function_around(self.nodes[0])
    }

    /// Those that are not in a further lambda or local function.
    fn own_nodes(&self) -> impl Iterator<Item = Node<'s>> {
        let function = self.function();
        self.descendants().filter(move |&node| function_around(node) == function)
    }

    fn add_doubts(&self, draft: &mut Draft, variables: &Variables) {
        let (site, place) = (self.site, self.site.place(self.span.start));
        let is_tree = |outer: Node| {
            let is_queryable = outer.kind() == NodeKind::Query
                && site.model.last_name(&site.body.type_of(outer)).ends_with("Queryable");
            is_queryable
                || outer.kind() == NodeKind::Lambda && site.model.is_known(&site.body.type_of(outer), Known::Expression)
        };
        if self.nodes[0].ancestors().any(is_tree) {
            draft.doubt(format!("{place} is in an expression tree, whose reader may not know the new method"));
        }
        let promises = |member| site.model.member_decl(member).annotations.contains(Annotations::SETS_MEMBERS);
        let sets_member = |node: Node| is_written(node) && site.body.member(node).is_some();
        if site.body.own_member().is_some_and(promises) && self.descendants().any(sets_member) {
            draft.doubt(format!(
                "{place} may set what a MemberNotNull attribute names, which the compiler would no longer see"
            ));
        }
        for &at in &variables.dormant_uses {
            draft.doubt(format!("{}, which no build compiles, may use a variable that is not passed", site.place(at)));
        }
        let is_in_struct = site.unit.scope.ty.is_some_and(|id| site.model.index.ty(id).kind.is_value_type());
        if is_in_struct && variables.uses_this && self.awaits() {
            draft.doubt(format!("{place} would work on a copy of its struct, as an async method does"));
        }
    }

    fn awaits(&self) -> bool {
        self.own_nodes().any(|node| node.has_token("await"))
    }
}

/// The statements with the comments and directives that the lines hold around them.
fn with_comments(regions: &[Region], lines: Span) -> Result<Span, Error> {
    let site = regions[0].site;
    let text = site.text();
    let mut moved = regions[0].span;
    for region in regions {
        moved = Span::new(moved.start.min(region.span.start), moved.end.max(region.span.end));
    }
    let has_no_code =
        |span: Span| regions.iter().all(|it| it.site.document.summary.code().lexer_in(span).next().is_none());
    let (before, after) = (Span::new(lines.start, moved.start), Span::new(moved.end, lines.end));
    if has_no_code(before) {
        moved.start -= before.of(text).trim_start().len() as u32;
    }
    if has_no_code(after) {
        moved.end += after.of(text).trim_end().len() as u32;
    }
    if !layout::has_whole_directives(moved.of(text)) {
        return Err(unfit("an #if or a #region begins or ends within the lines"));
    }
    Ok(moved)
}

impl Site<'_> {
    /// Code that leaves its member passes another name for `[CallerMemberName]`.
    pub(super) fn doubt_caller_names(&self, draft: &mut Draft, moved: Span) {
        let is_call = |node: &Node| matches!(node.kind(), NodeKind::Call | NodeKind::New);
        for call in self.root().descendants().filter(is_call).filter(|call| moved.holds(call.start())) {
            let Some(callee) = self.body.member(call) else { continue };
            let given = self.arguments_of(call, callee);
            let source = self
                .model
                .member_place(callee)
                .map(|place| place.extent.header.of(self.model.document(place.part.document).summary.text.as_str()));
            for (position, parameter) in self.model.member_decl(callee).parameters.iter().enumerate() {
                // We do not read that attribute from assemblies, so there the usual names have to tell.
                let is_usual = matches!(parameter.name.as_str(), "propertyName" | "memberName")
                    || parameter.name.starts_with("caller")
                    || parameter.name == "name" && self.model.member_name(callee) == "StartActivity";
                let takes_name = source.map_or(is_usual, |header| header.contains("CallerMemberName"));
                if takes_name && parameter.default.is_some() && !given.iter().any(|(_, it)| *it == Some(position)) {
                    draft.doubt(format!("{} may pass the name of the member that it is in", self.place(call.start())));
                }
            }
        }
    }
}
