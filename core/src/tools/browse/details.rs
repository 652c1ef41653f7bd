//! The documentation and members of a type, and the body of a method.

use super::select;
use crate::base::HashSet;
use crate::error::Halt;
use crate::ide::{self, MethodSection, TypeSection};
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::cut;

const DOCUMENTATION_CHARS: usize = 2000;
const BODY_CHARS: usize = 8000;

impl Entry for TypeSection {
    const IS_SECTION: bool = true;
}

impl Entry for MethodSection {
    const IS_SECTION: bool = true;
}

pub fn class_documentation(context: &mut Context) -> Result<Page<TypeSection>, Halt> {
    let (describer, limit) =
        (context.describer(), context.arguments.count("maxXmlChars").unwrap_or(DOCUMENTATION_CHARS));
    Ok(match select::types(context)? {
        Err(miss) => miss.into_page(context),
        Ok(types) => Page::of(context, "sections", &ide::distinct_types(context.model(), types), |id| {
            let section = describer.type_section(id);
            TypeSection { documentation: cut(section.documentation, limit), ..section }
        }),
    }?)
}

pub fn method(context: &mut Context) -> Result<Page<MethodSection>, Halt> {
    let (model, describer, limit) =
        (context.model(), context.describer(), context.arguments.count("maxBodyChars").unwrap_or(BODY_CHARS));
    let mut methods = match select::methods(context)? {
        Ok(methods) => methods,
        Err(miss) => return Ok(miss.into_page(context)?),
    };
    let mut places = HashSet::default();
    methods.retain(|&id| places.insert(ide::source_of(model, Symbol::Member(id))));
    Ok(Page::of(context, "sections", &methods, |id| {
        let section = describer.method_section(id);
        MethodSection {
            documentation: cut(section.documentation, DOCUMENTATION_CHARS),
            body: cut(section.body, limit),
            ..section
        }
    })?)
}
