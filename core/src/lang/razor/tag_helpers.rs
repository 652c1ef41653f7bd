//! Which tag helpers an element of a view gets, and which of their properties its attributes set.

use std::sync::{Arc, PoisonError};

use super::components::{Property, attribute_of, attributes_of, can_be_made, properties_of, tables};
use super::details_of;
use super::syntax::{DirectiveKind, Element};
use crate::base::Name;
use crate::decl::{AccessorKind, Attribute};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Scope};

const SUFFIX: &str = "TagHelper";

pub type TagHelpers = Arc<[Arc<TagHelper>]>;

pub struct TagHelper {
    pub id: TypeId,
    full_name: Name,
    rules: Vec<Rule>,
    /// Each by the name of its attribute. A name that ends in `*` stands for the entries of a dictionary.
    pub properties: Vec<(String, Property)>,
}

struct Rule {
    /// `*` for any.
    tag: String,
    /// All are required. Each may end in `*`.
    attributes: Vec<String>,
}

/// `ShowAll` is `show-all` in markup, and `HTMLText` is `html-text`.
pub fn in_markup(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut spelled = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if at > 0 && letter.is_uppercase() && letters[at - 1].is_alphanumeric() {
            let starts_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if starts_word || letters[at - 1].is_lowercase() {
                spelled.push('-');
            }
        }
        spelled.extend(letter.to_lowercase());
    }
    spelled
}

pub fn tag_of_class(name: &str) -> String {
    in_markup(name.strip_suffix(SUFFIX).unwrap_or(name))
}

fn matches(pattern: &str, name: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => {
            name.len() > start.len() && name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
        }
        None => name.eq_ignore_ascii_case(pattern),
    }
}

/// An argument that is a string, or the name of one of the class's constants.
fn text_of(model: &Model, class: TypeId, attribute: &Attribute, name: Option<&str>) -> Option<String> {
    if let Some(text) = attribute.text(name) {
        return Some(text.to_owned());
    }
    let mut text = String::new();
    for operand in attribute.argument(name)?.split('+').map(str::trim) {
        let constant = model.members_named(class, Name::new(operand.rsplit('.').next()?)).next();
        let value = constant.map_or(Some(operand), |it| model.member_decl(it).value.as_deref())?;
        text += value.strip_prefix('"')?.strip_suffix('"')?;
    }
    Some(text)
}

impl TagHelper {
    fn new(model: &Model, id: TypeId) -> TagHelper {
        let entry = model.index.ty(id);
        let mut rules = Vec::new();
        for target in attributes_of(model, id, "HtmlTargetElement") {
            let required = text_of(model, id, target, Some("Attributes")).unwrap_or_default();
            // Of a selector such as `[src^='~/']`, only the name is compared.
            let name_in = |selector: &str| {
                selector.trim_matches([' ', '[', ']']).split(['=', '^', '$']).next().map(str::to_owned)
            };
            rules.push(Rule {
                tag: text_of(model, id, target, None).unwrap_or_else(|| "*".to_owned()),
                attributes: required.split(',').filter_map(name_in).filter(|name| !name.is_empty()).collect(),
            });
        }
        if rules.is_empty() {
            rules.push(Rule { tag: tag_of_class(&entry.name), attributes: Vec::new() });
        }
        let mut properties = Vec::new();
        for property in properties_of(model, id) {
            if attribute_of(model, property.member, "HtmlAttributeNotBound").is_some() {
                continue;
            }
            let named = attribute_of(model, property.member, "HtmlAttributeName");
            let argument = |name| text_of(model, property.member.owner, named?, name);
            let name = argument(None).unwrap_or_else(|| in_markup(&property.name));
            if let ("IDictionary" | "Dictionary", [_, entry]) =
                (model.last_name(&property.ty).as_str(), property.ty.parts())
            {
                let prefix = argument(Some("DictionaryAttributePrefix")).unwrap_or_else(|| format!("{name}-"));
                properties.push((format!("{prefix}*"), Property { ty: entry.clone(), ..property.clone() }));
            }
            let accessors = &model.member_decl(property.member).accessors;
            if accessors.iter().any(|(kind, written)| *kind == AccessorKind::Set && written.flags.is_empty()) {
                properties.push((name, property));
            }
        }
        TagHelper { id, full_name: entry.namespace.dotted(entry.name), rules, properties }
    }

    pub fn property(&self, attribute: &str) -> Option<&Property> {
        let exact = self.properties.iter().find(|(name, _)| name.eq_ignore_ascii_case(attribute));
        let found = exact.or_else(|| self.properties.iter().find(|(name, _)| matches(name, attribute)));
        found.map(|(_, property)| property)
    }
}

fn helpers_in(model: &Model, user: AssemblyId, assembly: Name) -> TagHelpers {
    let known = || tables(model).tag_helpers.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(helpers) = known().get(&(user, assembly)) {
        return helpers.clone();
    }
    let mut helpers = Vec::new();
    for id in model.index.type_ids() {
        let entry = model.index.ty(id);
        if model.index.assembly(entry.assembly).name == assembly
            && entry.arity == 0
            && model.index.sees_type(user, id)
            && can_be_made(model, id, "ITagHelper")
            && (!model.ancestry(id).is_incomplete || entry.name.ends_with(SUFFIX))
        {
            helpers.push(Arc::new(TagHelper::new(model, id)));
        }
    }
    known().entry((user, assembly)).or_insert(helpers.into()).clone()
}

/// Those that a view's directives and imports add.
#[derive(Default)]
pub struct TagHelperScope {
    pub helpers: Vec<Arc<TagHelper>>,
    pub prefix: String,
}

impl TagHelperScope {
    pub fn new(model: &Model, scope: Scope) -> TagHelperScope {
        let mut found = TagHelperScope::default();
        for source in details_of(model, scope.document).sources() {
            for directive in &source.syntax.directives {
                let argument = directive.argument.of(source.text.as_str()).trim_matches('"');
                if directive.kind == DirectiveKind::TagHelperPrefix {
                    found.prefix = argument.to_owned();
                }
                if !matches!(directive.kind, DirectiveKind::AddTagHelper | DirectiveKind::RemoveTagHelper) {
                    continue;
                }
                let Some((pattern, assembly)) = argument.split_once(',') else { continue };
                for helper in helpers_in(model, model.assembly_of(scope), Name::new(assembly.trim())).iter() {
                    if matches(pattern.trim(), &helper.full_name) {
                        found.helpers.retain(|other| other.id != helper.id);
                        if directive.kind == DirectiveKind::AddTagHelper {
                            found.helpers.push(helper.clone());
                        }
                    }
                }
            }
        }
        found
    }

    pub fn of_element(&self, text: &str, element: &Element) -> Vec<Arc<TagHelper>> {
        // `<!input>` opts out.
        let Some(tag) = element.name.of(text).strip_prefix(&self.prefix).filter(|tag| !tag.starts_with('!')) else {
            return Vec::new();
        };
        let has = |required: &String| element.attributes.iter().any(|it| matches(required, it.name.of(text)));
        let applies = |rule: &Rule| matches(&rule.tag, tag) && rule.attributes.iter().all(has);
        self.helpers.iter().filter(|helper| helper.rules.iter().any(applies)).cloned().collect()
    }
}
