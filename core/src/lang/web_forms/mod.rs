//! The front end of Web Forms: pages, user controls and master pages.
//!
//! A file declares nothing that code could name. It is compiled into a class that derives from the one that `Inherits`
//! names, so its handlers, its IDs and its inline code are bound inside that class.

mod bind;
mod syntax;

use std::sync::Arc;

use self::syntax::Page;
use super::{csharp, markup};
use crate::base::{Code, FilePath, Name, SourceText, Span, TextEdit};
use crate::model::frontend::{Checking, Declaring, Searching};
use crate::model::index::{DocumentId, TypeId};
use crate::model::summary::Summary;
use crate::model::synthesized::Synthesized;
use crate::model::tree::Tree;
use crate::model::{
    BoundBody, Budget, Checked, Checker, Detail, Extent, Frontend, Language, MemberId, Model, Owner, Position, Scope,
    Shape, Unit,
};

static LANGUAGE: Language =
    Language::markup("Web Forms", "aspx", "HTML", &["aspx", "ascx", "master", "asax"], &csharp::LANGUAGE);

/// Those that the machine's `web.config` imports into every page.
const DEFAULT_IMPORTS: [&str; 8] = [
    "System",
    "System.Collections",
    "System.Collections.Generic",
    "System.Linq",
    "System.Text",
    "System.Web",
    "System.Web.UI",
    "System.Web.UI.WebControls",
];

pub struct WebForms;

fn page_of(summary: &Summary) -> &Page {
    summary.details.as_ref().and_then(|details| details.downcast_ref()).expect("a page's summary has its syntax")
}

impl Frontend for WebForms {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, _: &FilePath, text: Arc<SourceText>, _: &[String]) -> Summary {
        let page = Page::parse(text.as_str());
        let imported = page.directive_values(text.as_str(), "Import", "Namespace").map(|name| name.of(text.as_str()));
        let mut usings = Vec::new();
        for namespace in DEFAULT_IMPORTS.into_iter().chain(imported) {
            let directive = format!("using {namespace};");
            let parsed = csharp::syntax::parse_using(Code::plain(&directive), Span::new(0, directive.len() as u32));
            usings.extend(parsed.map(|using| crate::decl::Using { span: Span::default(), ..using }));
        }
        let mut summary = Summary::empty(&WebForms, text);
        summary.namespaces[0].usings = usings.into();
        summary.details = Some(Box::new(page));
        summary
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        let summary = &model.document(document).summary;
        let text = summary.text.as_str();
        let mut scope = Scope { document, namespace: 0, ty: None, member: None, position: Position::Inside };
        scope.ty = page_of(summary).inherits(text).and_then(|name| bind::type_named(model, scope, name).id());
        vec![Unit::new(Owner::Statements, Shape::Surrounding, scope, 0, Span::new(0, text.len() as u32), budget)]
    }

    fn parse<'a>(&self, model: &'a Model, unit: &Unit) -> Tree<'a> {
        bind::Lowered::new(model, unit).tokens.parse(unit.shape, unit.span)
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        csharp::bind_with_islands(model, unit, tree, detail, &bind::Lowered::new(model, unit))
    }
}

impl Declaring for WebForms {
    fn attributes(&self, _: &Summary, _: &Extent) -> Vec<String> {
        Vec::new()
    }

    fn documentation(&self, _: Code, _: Span) -> String {
        String::new()
    }

    fn synthesize(&self, _: &Model, _: TypeId, _: &dyn Fn(Name) -> bool) -> Vec<Synthesized> {
        Vec::new()
    }
}

impl Searching for WebForms {
    fn name_start(&self, summary: &Summary, offset: u32) -> u32 {
        markup::word_start(summary.text.as_str(), offset)
    }

    fn occurrences(&self, code: Code, span: Span, name: &str) -> Vec<u32> {
        markup::occurrences(code.text, span, name)
    }

    fn is_name_on_line(&self, _: &Summary, _: u32) -> bool {
        true
    }

    fn signs(&self, _: &Model, _: MemberId) -> &'static [&'static str] {
        &[]
    }

    fn may_use_unspelled(&self, _: &Model, _: DocumentId, name: Name) -> bool {
        bind::is_wired_by_name(&name)
    }

    fn respell(&self, summary: &Summary, at: u32, old: Name, new: Name) -> Option<Vec<TextEdit>> {
        let word = markup::word_at(summary.text.as_str(), at);
        let is_code = page_of(summary).code.iter().any(|block| block.span.holds(at));
        if is_code || word.of(summary.text.as_str()) != old.as_str() {
            return None;
        }
        Some(vec![TextEdit::new(word, new.as_str())])
    }
}

/// The server compiles a page when it is first asked for, with imports that we do not read. So nothing is reported.
impl Checking for WebForms {
    fn check_file(&self, _: &Checker, document: DocumentId) -> Checked {
        Checked::in_part(document, None, "Web Forms")
    }

    fn unread_part(&self, summary: &Summary) -> Option<String> {
        let line = summary.text.line_of(page_of(summary).unclosed?.start);
        Some(format!("on line {line}, <% has no closing %>, so the uses after that are marked ?"))
    }

    fn check_units(&self, _: &Checker, _: Vec<&Unit>) -> Checked {
        Checked::default()
    }
}
