//! What scope says of a name that it could not resolve.

use crate::decl::MemberKind;
use crate::decl::fsharp::Form;
use crate::model::index::DocumentId;
use crate::model::{MemberId, Model, Symbol};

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

impl Model {
    /// Text that is there wherever F# uses this member of its own without its name.
    pub fn fsharp_signs(&self, id: MemberId) -> Option<&'static [&'static str]> {
        let name = self.member_name(id);
        match self.form(Symbol::Member(id))? {
            _ if name == "Item" || name == "GetSlice" => Some(&["["]),
            // These are written without their first or last marks.
            _ if name.starts_with('~') || name == "?<-" => Some(&[""]),
            Form::Method if BUILDER_METHODS.iter().any(|it| it.1.contains(&name.as_str())) => Some(&["{"]),
            _ => None,
        }
    }

    /// False if F#'s scope rules say that the unresolved name at a place is not `symbol`. Unless `is_any`, the name is a
    /// type's, or follows a value whose type was not known.
    pub fn may_mean(&self, document: DocumentId, at: u32, symbol: Symbol, is_any: bool) -> bool {
        if self.document(document).summary.fsharp().is_none() {
            return true;
        }
        let here = self.environment(document, at);
        let Symbol::Member(id) = symbol else { return here.sees(symbol) };
        let (decl, owner) = (self.member_decl(id), Symbol::Type(id.owner));
        if decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this) {
            return here.extensions(decl.name).contains(&id) || is_any && here.sees(symbol);
        }
        let is_reached = match self.form(symbol) {
            Some(Form::Binding) => false,
            _ if decl.explicit_interface.is_some() => false,
            _ => is_any || !self.is_static(id) || decl.kind == MemberKind::Operator,
        };
        is_reached && here.sees(symbol) && (here.sees(owner) || self.form(owner) == Some(Form::Module))
    }
}
