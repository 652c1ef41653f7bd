use crate::base::Name;
use crate::decl::{MemberKind, TypeKind};
use crate::ide::rules::support::prelude::*;
use crate::ide::rules::support::{locals, tasks};
use crate::model::Model;

const BAD: &str = "class Orders
{
    int First(string path)
    {
        var file = new FileStream(path, FileMode.Open);
        return file.ReadByte();
    }
}";

const GOOD: &str = "class Orders
{
    int First(string path)
    {
        using var file = new FileStream(path, FileMode.Open);
        return file.ReadByte();
    }
}";

const DISPOSABLE: &[&str] = &["System.IDisposable", "System.IAsyncDisposable"];
/// They hold nothing but memory.
const HARMLESS: &[&str] = &[
    "System.IO.MemoryStream",
    "System.IO.StringReader",
    "System.IO.StringWriter",
    "System.Threading.Tasks.Task",
    "System.Threading.SemaphoreSlim",
    "System.Data.DataTable",
    "System.Data.DataSet",
];
/// They go on working after the function that made them, until they are disposed.
const IN_BACKGROUND: &[&str] = &["System.Threading.Timer", "System.Timers.Timer", "System.IO.FileSystemWatcher"];
/// The version of C# that brought `using var`.
const USING_DECLARATIONS: u8 = 8;
const OPENERS: &[&str] = &["Open", "OpenRead", "OpenWrite", "OpenText", "Create", "CreateText", "AppendText"];
const CLOSERS: &[&str] = &["Dispose", "DisposeAsync", "Close", "CloseAsync", "ConfigureAwait"];

pub struct UndisposedLocal;

impl Rule for UndisposedLocal {
    fn about(&self) -> About {
        About {
            id: "SSC1011",
            name: "undisposed-local",
            severity: Severity::Warning,
            aliases: &["CA2000", "IDISP001", "S2930"],
            applies_to_tests: false,
            summary: "A local that gets a new disposable object, and neither disposes it nor hands it on.",
            fix: "declare it with using",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        let is_owning = |word: &&str| {
            let mut types = Name::existing(word).into_iter().flat_map(|it| unit.model.index.types_named(it));
            types.any(|&id| needs_disposal(unit.model, &Ty::plain(id)))
        };
        // The type stands two words before a target-typed `new`, or after it and a short namespace.
        let creations = unit.words.iter().enumerate().filter(|(_, word)| **word == "new");
        let mut nearby = creations.flat_map(|(at, _)| unit.words.iter().skip(at.saturating_sub(2)).take(7));
        unit.has("File") && unit.has_any(OPENERS) || nearby.any(is_owning)
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Declarator
            && initializer(node).is_some_and(|value| value.kind() == NodeKind::New || is_call_of(value, OPENERS))
            && !locals::is_in_using(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let value = initializer(node)?;
        let ty = body.type_of(value);
        let is_new = value.kind() == NodeKind::New || is_member_of(body, value, &["System.IO.File"]);
        // Disposing a wrapper would close what it was lent.
        let is_lent = |argument: Node| {
            matches!(argument.kind(), NodeKind::Identifier | NodeKind::Member | NodeKind::This) && {
                let ty = body.type_of(argument);
                ty.is_opaque() || is_kind_of(model, &ty, DISPOSABLE)
            }
        };
        // An extension method gets the object as an argument.
        let is_handed_on = |mention: Node| {
            let call = consumer(mention).and_then(consumer).filter(|it| it.kind() == NodeKind::Call);
            call.is_some_and(|call| body.member(call).is_none_or(|id| receiver_parameters(body, call, id) > 0))
        };
        let closes = |mention| locals::accessed_member(mention).is_some_and(|member| CLOSERS.contains(&member));
        if !is_new
            || !needs_disposal(model, &ty)
            || !locals::stays_local(body, node)
            || locals::mentions(body, node).any(|mention| closes(mention) || is_handed_on(mention))
            || argument_values(value).any(is_lent)
            || is_in_entry_point(body, node)
        {
            return None;
        }
        hit(node, format!("the {} in {} is never disposed", model.show(&ty), name(node)))
    }

    fn repair(&self, body: &BoundBody, node: Node) -> Option<Repair> {
        let statement = locals::statement_of(node)?;
        let is_alone = node.parent()?.children_of_kind(NodeKind::Declarator).count() == 1;
        let version = body.model.index.assembly(body.model.document(body.document).assembly).language_version;
        let has_dispose = is_kind_of(body.model, &body.type_of(initializer(node)?), &["System.IDisposable"]);
        if !is_alone || !has_dispose || version < USING_DECLARATIONS || statement.parent()?.kind() != NodeKind::Block {
            return None;
        }
        let is_needed_later = is_kind_of(body.model, &body.type_of(initializer(node)?), IN_BACKGROUND)
            || locals::mentions(body, node)
                .any(|mention| is_in_running_task(body, mention) || lends_beyond(body, mention));
        if is_needed_later {
            return None;
        }
        Repair::new("declare it with using", vec![TextEdit::insert(statement.start(), "using ")])
    }
}

/// As `source` is in `return Task.Delay(time, source.Token)`, where nothing waits for the task.
fn is_in_running_task(body: &BoundBody, mention: Node) -> bool {
    let expressions = mention.ancestors().take_while(|outer| !outer.is_statement());
    let Some(task) = expressions.filter(|&it| it.kind() == NodeKind::Call && tasks::is_task(body, it)).last() else {
        return false;
    };
    consumer(task).is_none_or(|it| !matches!(it.kind(), NodeKind::Await | NodeKind::Member))
}

/// Whether something that still needs it is returned, such as a stream or a lazy sequence, or its event is subscribed to.
fn lends_beyond(body: &BoundBody, mention: Node) -> bool {
    let Some(statement) = mention.ancestors().find(|outer| outer.is_statement()) else { return false };
    let Some(value) = operand(statement) else { return false };
    if value.operator() == "+=" {
        return body.member(value.first()).is_some_and(|id| body.model.member_kind(id) == MemberKind::Event);
    }
    let ty = body.type_of(value);
    let is_interface = ty.id().is_some_and(|id| body.model.index.ty(id).kind == TypeKind::Interface);
    statement.kind() == NodeKind::Return && (is_interface || needs_disposal(body.model, &ty))
}

fn needs_disposal(model: &Model, ty: &Ty) -> bool {
    let is_class = ty.id().is_some_and(|id| model.index.ty(id).kind.is_class());
    is_class && is_kind_of(model, ty, DISPOSABLE) && !is_kind_of(model, ty, HARMLESS)
}
