//! Where in a file annotations count, and where warnings are given: by its project, unless `#nullable` says otherwise.

use std::sync::OnceLock;

use crate::lang::csharp::{LANGUAGE, is_csharp, looks_generated, syntax};
use crate::model::Model;
use crate::model::index::DocumentId;

pub struct Contexts {
    has_annotations: bool,
    has_warnings: bool,
    directives: Vec<syntax::NullableDirective>,
}

impl Contexts {
    pub fn of(model: &Model, id: DocumentId) -> &Contexts {
        static NONE: Contexts = Contexts { has_annotations: false, has_warnings: false, directives: Vec::new() };
        let document = model.document(id);
        let cells = || Vec::from_iter(model.documents.iter().map(|_| OnceLock::<Contexts>::new()));
        let Some(all) = model.tables_of(&LANGUAGE, cells).filter(|_| is_csharp(&document.summary)) else {
            return &NONE;
        };
        all[id.index()].get_or_init(|| {
            let settings = model.index.assembly(document.assembly).settings;
            // The project's setting does not reach generated code.
            let is_written = !document.is_generated && !looks_generated(document);
            Contexts {
                has_annotations: settings.has_nullable_annotations && is_written,
                has_warnings: settings.has_nullable_warnings && is_written,
                directives: syntax::nullable_directives(document.summary.code()),
            }
        })
    }

    fn before(&self, at: u32) -> impl Iterator<Item = &syntax::NullableDirective> {
        self.directives.iter().rev().filter(move |it| it.at < at)
    }

    pub fn annotates_at(&self, at: u32) -> bool {
        self.before(at).find_map(|it| it.annotations).flatten().unwrap_or(self.has_annotations)
    }

    pub fn warns_at(&self, at: u32) -> bool {
        self.before(at).find_map(|it| it.warnings).flatten().unwrap_or(self.has_warnings)
    }

    pub fn may_warn(&self) -> bool {
        self.has_warnings || !self.directives.is_empty()
    }
}
