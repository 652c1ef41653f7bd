//! `list_members`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{counted, folded};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::members::{self, Availability, NoSubject, Offer, Viewpoint};
use crate::ide::{self, NotSelected};
use crate::model::{Symbol, Ty};
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::tools::{scope, selector};

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "list_members", run).paged()
}

/// Lists what C# can call on a value or type: own, inherited and extension members, with the using that each needs.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A type such as ILogger or List<int>, a member for its result, or a variable as path:line:word.
    symbol: selector::Selector,
    /// Only names that contain this, with every overload.
    name: Option<String>,
    /// The file that the call would be in.
    path: Option<String>,
    /// The project that the call would be in.
    project: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<MemberList, Halt> {
    let text = selector::without_comment(arguments.symbol.text()?);
    let file = scope::subtree(context, &arguments.path)?;
    let projects = scope::projects(context, &arguments.project)?;
    let viewpoint = match (&file, projects) {
        (Some(file), _) => Viewpoint::File(&file.path),
        (None, Some(projects)) => Viewpoint::Project(projects[0]),
        (None, None) => Viewpoint::Widest,
    };
    let subject = members::subject(context.view, text, viewpoint).map_err(|reason| explain(context, text, reason))?;

    let mut offers = members::offers(context.snapshot(), &subject);

    let wanted = given(&arguments.name).map(|name| folded(name.trim()));
    if let Some(wanted) = &wanted {
        offers.all.retain(|offer| folded(&offer.name).contains(wanted));
    }
    let is_overload = |a: &Offer, b: &Offer| (a.name, &a.owner, a.namespace) == (b.name, &b.owner, b.namespace);
    let groups = Vec::from_iter(offers.all.chunk_by(|a, b| wanted.is_none() && is_overload(a, b)));
    let mut members = Page::new(context, "members", &groups, |overloads| UsableMember::new(overloads))?;
    let model = context.model();
    let ty = model.show(&subject.ty);
    if subject.is_uncertain {
        members.notes.push(format!("... [possible: the use at {text} is not proved to have this type]"));
    }
    if offers.is_incomplete {
        members.notes.push(format!("... [not all of {ty} is known, so more may apply; sharpscope doctor says why]"));
    }
    let document = model.document(subject.scope.document);
    let seen_from = match subject.is_in_file {
        true => document.path.relative_to(&context.view.base),
        false => context.snapshot().project(document.assembly).name.clone(),
    };
    Ok(MemberList { ty, seen_from, members })
}

fn explain(context: &Context, text: &str, reason: NoSubject) -> Error {
    let model = context.model();
    match reason {
        NoSubject::NotSelected(part, reason) => selector::explain(context, &part, reason),
        NoSubject::Overloaded(overloads) => {
            selector::explain(context, text, NotSelected::Ambiguous(overloads.into_iter().map(|it| vec![it]).collect()))
        }
        NoSubject::IsNamespace => Error::invalid(format!("{text} is a namespace"), "pass a type, or call get_symbol"),
        NoSubject::ReturnsNothing => Error::invalid(format!("{text} is void"), "pass a type or a value"),
        NoSubject::Untyped(Ty::Dynamic) => {
            Error::invalid(format!("{text} is dynamic, so only the running program knows its members"), "pass a type")
        }
        NoSubject::Untyped(_) => Error::new(
            ErrorCode::NotFound,
            format!("the type of {text} is not known"),
            "sharpscope doctor lists missing packages; or pass the type by name",
        ),
        NoSubject::NotCSharp => Error::invalid(
            "the place of the call has no C#, and list_members reads only that",
            "pass a type by name, with a C# file as path or a C# project; get_symbol shows any type's own members",
        ),
        NoSubject::Unseen(id) => Error::invalid(
            format!("{} is not referenced there", ide::short_name(model, Symbol::Type(id))),
            "pass another project or path, or neither",
        ),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct MemberList {
    #[serde(rename = "type")]
    ty: String,
    /// A file or a project.
    seen_from: String,
    members: Page<UsableMember>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct UsableMember {
    name: String,
    kind: String,
    /// Without the receiver, and with the type arguments that the receiver fixes.
    signature: String,
    /// Those that are not shown.
    more_overloads: usize,
    declared_by: String,
    /// For an extension, the namespace of its class.
    namespace: Option<String>,
    /// That namespace is not imported there.
    needs_using: bool,
}

impl UsableMember {
    fn new(overloads: &[Offer]) -> UsableMember {
        let first = &overloads[0];
        UsableMember {
            name: first.name.to_string(),
            kind: first.kind.to_owned(),
            signature: first.signature.clone(),
            more_overloads: overloads.len() - 1,
            declared_by: first.owner.clone(),
            namespace: first.namespace.map(|namespace| namespace.to_string()),
            needs_using: first.availability == Availability::Extension,
        }
    }

    fn heading(&self) -> String {
        let owner = &self.declared_by;
        match self.namespace.as_deref() {
            None => format!("from {owner} :"),
            Some(namespace) if self.needs_using => format!("extensions of {owner}, after using {namespace}; :"),
            Some("") => format!("extensions of {owner}, in scope :"),
            Some(namespace) => format!("extensions of {owner}, in scope from {namespace} :"),
        }
    }
}

impl Entry for UsableMember {}

impl Display for UsableMember {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "  {}", self.signature)?;
        if self.more_overloads > 0 {
            write!(f, "  // and {}", counted(self.more_overloads, "overload"))?;
        }
        Ok(())
    }
}

impl Output for MemberList {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![format!("{}, as {} sees it", self.ty, self.seen_from)];
        for group in self.members.entries.chunk_by(|a, b| a.heading() == b.heading()) {
            lines.push(group[0].heading());
            lines.extend(group.iter().map(UsableMember::to_string));
        }
        if self.members.entries.is_empty() {
            lines.push("(no match)".to_owned());
        }
        [vec![lines.join("\n")], self.members.closing_blocks()].concat()
    }
}
