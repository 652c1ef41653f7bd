//! Where F# may use a name or a member, and what scope says of a name that could not be resolved.

use super::FSharp;
use super::items::Form;
use super::syntax::{Kind, Tokens, name_start};
use crate::base::{Code, Name, Span, word_start};
use crate::decl::MemberKind;
use crate::model::frontend::Searching;
use crate::model::index::{DocumentId, TypeId};
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, Symbol, Use, UseKind};

/// The methods that a computation expression calls on its builder, by what stands in it.
pub const BUILDER_METHODS: [(&str, &[&str]); 14] = [
    ("{", &["Delay", "Run", "Zero", "Combine", "Quote"]),
    ("let!", &["Bind", "BindReturn", "Source"]),
    ("match!", &["Bind", "BindReturn", "Source"]),
    ("do!", &["Bind", "Return", "Source"]),
    ("use!", &["Bind", "Using", "Source"]),
    ("and!", &["MergeSources", "MergeSources3", "Bind2", "Bind3", "Bind2Return", "Bind3Return", "Source"]),
    ("return", &["Return"]),
    ("return!", &["ReturnFrom", "Source"]),
    ("yield", &["Yield"]),
    ("yield!", &["YieldFrom", "Source"]),
    ("use", &["Using"]),
    ("for", &["For", "Source"]),
    ("while", &["While"]),
    ("try", &["TryWith", "TryFinally"]),
];

fn start_of_name(summary: &Summary, offset: u32) -> Option<u32> {
    let text = &summary.text;
    name_start(text.as_str(), text.line_span(text.line_of(offset))?, offset)
}

impl Searching for FSharp {
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        start_of_name(summary, offset).unwrap_or_else(|| word_start(summary.text.as_str(), offset))
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        let tokens = Tokens::of(code, span);
        let named = tokens.all().filter(|&at| tokens.kind(at) == Kind::Name && tokens.word(at) == name);
        named.map(|at| tokens.start(at)).collect()
    }

    fn is_name_on_line(&self, summary: &Summary, at: u32) -> bool {
        start_of_name(summary, at).is_some()
    }

    /// The binder finds nameless uses only of members that are written in F#.
    fn signs(&self, model: &Model, id: MemberId) -> &'static [&'static str] {
        let Some(form) = model.form(Symbol::Member(id)) else { return &[] };
        let name = model.member_name(id);
        let is_of_builder = || BUILDER_METHODS.iter().any(|(_, methods)| methods.contains(&name.as_str()));
        if name == "Item" || name == "GetSlice" {
            &["["]
        } else if name.starts_with('~') || name == "?<-" {
            // These are written without their first or last marks.
            &[""]
        } else if form == Form::Method && is_of_builder() {
            &["{"]
        } else {
            &[]
        }
    }

    /// `{ Leaves = "sencha" }` makes a record, and names only its fields.
    fn type_signs(&self, model: &Model, ty: TypeId) -> Vec<&'static str> {
        if model.form(Symbol::Type(ty)) != Some(Form::Record) {
            return Vec::new();
        }
        let fields = model.members_of(ty).filter(|&id| model.form(Symbol::Member(id)) == Some(Form::RecordField));
        fields.map(|id| model.member_name(id).as_str()).collect()
    }

    /// The keyword that a `CustomOperation` has in a computation expression.
    fn other_name(&self, model: &Model, member: MemberId) -> Option<Name> {
        model.item(Symbol::Member(member))?.operation
    }

    fn may_mean(&self, model: &Model, document: DocumentId, unbound: &Use, symbol: Symbol) -> bool {
        // With any other kind, the name is a type's, or follows a value whose type was not known.
        let may_be_anything = unbound.kind == UseKind::Other;
        let here = model.environment(document, unbound.at);
        let Symbol::Member(id) = symbol else { return here.sees(symbol) };
        let decl = model.member_decl(id);
        if decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this) {
            return here.extensions(decl.name).contains(&id) || may_be_anything && here.sees(symbol);
        }
        if model.form(symbol) == Some(Form::Binding) || decl.explicit_interface.is_some() {
            return false;
        }
        let is_reached = may_be_anything || !model.is_static(id) || decl.kind == MemberKind::Operator;
        let owner = Symbol::Type(id.owner);
        is_reached && here.sees(symbol) && (here.sees(owner) || model.form(owner) == Some(Form::Module))
    }

    /// The body of `(|Even|Odd|)` gives `Even` or `Odd`.
    fn is_result_of(&self, model: &Model, case: MemberId, pattern: MemberId) -> bool {
        let place = |id| model.member_place(id).map(|place| (place.part, place.extent.span));
        model.form(Symbol::Member(case)) == Some(Form::ActivePattern) && place(case) == place(pattern)
    }
}
