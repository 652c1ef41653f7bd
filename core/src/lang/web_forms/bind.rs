//! The uses in a page: its class, handlers and IDs, and its inline code.

use super::page_of;
use super::syntax::{Attribute, Page};
use crate::base::{Name, Span};
use crate::decl::{MemberKind, Segment, TypePath, TypeRef};
use crate::lang::csharp::syntax::Spliced;
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::{Binder, Islands, Value};
use crate::lang::markup;
use crate::model::tree::Node;
use crate::model::{MemberId, Model, Scope, Symbol, Target, Ty, Unit, UseKind};

/// With `AutoEventWireup`, the framework calls `Page_Load` and the like. `Global.asax` has the other two.
const WIRED_PREFIXES: [&str; 3] = ["Page_", "Application_", "Session_"];
/// In lower case. Their values are the full names of types.
const TYPE_ATTRIBUTES: [&str; 4] = ["inherits", "itemtype", "typename", "dataobjecttypename"];
/// What a template's code can name, whose types only the control around it knows.
const TEMPLATE_VARIABLES: [&str; 3] = ["Item", "BindItem", "Container"];

pub fn is_wired_by_name(method: &str) -> bool {
    WIRED_PREFIXES.iter().any(|prefix| method.starts_with(prefix))
}

/// `Shop.Basket`, or `Shop.Basket, Shop` with its assembly.
fn type_ref(text: &str, written: Span) -> TypeRef {
    let length = written.of(text).find([',', '<', '[']).map_or(written.len(), |length| length as u32);
    let words = markup::words(text, Span::new(written.start, written.start + length));
    let segment = |word: Span| Segment { name: Name::new(word.of(text)), at: word.start, arguments: Box::default() };
    if words.is_empty() {
        return TypeRef::Unreadable;
    }
    TypeRef::Path(TypePath { qualifier: None, segments: words.into_iter().map(segment).collect() }.into())
}

pub fn type_named(model: &Model, scope: Scope, written: Span) -> Ty {
    model.resolve(scope, &type_ref(model.document(scope.document).summary.text.as_str(), written))
}

/// The inline code as one body, in which each expression is an island.
pub struct Lowered<'m> {
    model: &'m Model,
    scope: Scope,
    page: &'m Page,
    text: &'m str,
    pub tokens: Spliced<'m>,
}

impl<'m> Lowered<'m> {
    pub fn new(model: &'m Model, unit: &Unit) -> Lowered<'m> {
        let summary = &model.document(unit.scope.document).summary;
        let page = page_of(summary);
        let mut tokens = Spliced::new(summary.code());
        for block in &page.code {
            if block.is_expression {
                tokens.open_island(block.span.start - 1);
                tokens.copy(block.span);
                tokens.close_island();
                tokens.append(&[";"]);
            } else {
                tokens.copy(block.span);
            }
        }
        Lowered { model, scope: unit.scope, page, text: summary.text.as_str(), tokens }
    }

    /// Those of the page's class and of its bases, nearest first.
    fn members(&self) -> impl Iterator<Item = MemberId> {
        let model = self.model;
        let bases = self.scope.ty.into_iter().flat_map(|id| &model.ancestry(id).classes).filter_map(Ty::id);
        let classes = self.scope.ty.into_iter().chain(bases).filter(|&id| model.index.ty(id).in_library.is_none());
        classes.flat_map(|id| model.members_of(id))
    }

    fn member(&self, binder: &mut Binder, word: Span, kind: MemberKind) {
        let model = self.model;
        let name = word.of(self.text);
        match self.members().find(|&id| model.member_name(id) == name && model.member_kind(id) == kind) {
            Some(id) => {
                binder.add_use(Ident::new(name, word.start), Target::Symbol(Symbol::Member(id)), UseKind::Other)
            }
            None if kind == MemberKind::Method => self.unknown(binder, word),
            None => {}
        }
    }

    fn unknown(&self, binder: &mut Binder, span: Span) {
        for word in markup::words(self.text, span) {
            binder.add_use(Ident::new(word.of(self.text), word.start), Target::Unknown, UseKind::Other);
        }
    }

    fn attribute(&self, binder: &mut Binder, Attribute { name, value }: Attribute) {
        let name = name.of(self.text).to_ascii_lowercase();
        if !markup::is_identifier(&value.of(self.text).replace(['.', ',', ' '], "")) {
            return;
        }
        if TYPE_ATTRIBUTES.contains(&&*name) || name == "namespace" {
            binder.written_type(&type_ref(self.text, value));
        } else if name.starts_with("on") && !name.starts_with("onclient")
            || name.ends_with("method") && name != "method"
        {
            self.member(binder, value, MemberKind::Method);
        } else if name.ends_with("id") || name.starts_with("controlto") || name == "defaultbutton" {
            self.member(binder, value, MemberKind::Field);
        } else if name.ends_with("field") || name == "sortexpression" || name == "datakeynames" {
            self.unknown(binder, value);
        }
    }

    fn wired_methods(&self, binder: &mut Binder) {
        let is_off = |value: Span| value.of(self.text).eq_ignore_ascii_case("false");
        let Some(class) = self.page.inherits(self.text) else { return };
        if self.page.directives.iter().any(|it| it.value(self.text, "AutoEventWireup").is_some_and(is_off)) {
            return;
        }
        for id in self.members().filter(|&id| self.model.member_kind(id) == MemberKind::Method) {
            let name = self.model.member_name(id);
            if is_wired_by_name(&name) {
                binder.add_use(Ident { name, at: class.start }, Target::Symbol(Symbol::Member(id)), UseKind::Implicit);
            }
        }
    }
}

impl Islands for Lowered<'_> {
    fn enter(&self, binder: &mut Binder, _: &Unit) {
        self.wired_methods(binder);
        for tag in self.page.directives.iter().chain(&self.page.controls) {
            // We do not read which class a registered prefix stands for.
            let is_custom =
                tag.name.of(self.text).split_once(':').is_some_and(|(prefix, _)| !prefix.eq_ignore_ascii_case("asp"));
            if is_custom {
                self.unknown(binder, tag.name);
            }
            for &attribute in &tag.attributes {
                if is_custom {
                    self.unknown(binder, attribute.name);
                }
                self.attribute(binder, attribute);
            }
        }
        for &span in self.page.scripts.iter().chain(&self.page.unclosed) {
            self.unknown(binder, span);
        }
        for name in TEMPLATE_VARIABLES {
            binder.add_variable(Ident::new(name, Ident::NONE.at), Ty::Unknown);
        }
    }

    fn bind<'a>(&self, binder: &mut Binder<'a>, island: Node<'a>) -> Value<'a> {
        // `Eval("Owner.Name")` finds its members when it runs.
        for call in
            island.descendants().filter(|node| ["Eval(\"", "Bind(\""].iter().any(|it| node.text().starts_with(it)))
        {
            if let Some(path) = ast::arguments(call).next() {
                self.unknown(binder, path.value.span());
            }
        }
        for argument in ast::arguments(island) {
            let value = binder.expression(argument.value);
            binder.pass_unchecked(value, &Ty::Unknown);
        }
        Value::default()
    }

    fn words(&self) -> Vec<Span> {
        self.tokens.words()
    }
}
