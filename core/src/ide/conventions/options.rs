//! Options: the keys of `appsettings*.json` set the properties of the class that their section is bound to.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::support::{can_hold, has_attribute, is_public_property, properties_of};
use super::{Application, Asset, Consequences, Convention, Files, Link, Renamed};
use crate::base::{FilePath, Span, parallel};
use crate::ide::selector::is_in_source;
use crate::ide::structure::Site;
use crate::ide::structure::calls::Call;
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::sites::{sees, sites_with};
use crate::lang::markup::words;
use crate::model::index::{AssemblyId, DocumentId};
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, MemberId, Model, Symbol, Ty};
use crate::workspace::Snapshot;

const SIGNS: [&str; 5] = ["Configure<", "AddOptions", ".Get<", ".Bind(", "Section("];
const SECTION_METHODS: [&str; 3] = ["GetSection", "GetRequiredSection", "BindConfiguration"];
/// Keys within one another. No options class nests deeper.
const MOST_LEVELS: usize = 16;

pub struct Options;

/// `services.Configure<Outbox>(configuration.GetSection("Mail:Outbox"))`
struct Binding {
    document: DocumentId,
    at: u32,
    class: Ty,
    /// The keys that lead to its section. `None` if only running the code would tell.
    section: Option<Vec<String>>,
}

struct Key {
    /// From the top of the file, this key last.
    path: Vec<String>,
    at: u32,
}

impl Convention for Options {
    fn name(&self) -> &'static str {
        "configuration"
    }

    fn files(&self, snapshot: &Snapshot, symbols: Option<&[Symbol]>) -> Vec<Files> {
        let model = &snapshot.model;
        let properties = symbols.into_iter().flatten().filter_map(|symbol| symbol.member());
        let signs: Vec<String> =
            properties.filter(|&id| can_be_set(model, id)).map(|id| model.member_name(id).to_string()).collect();
        let programs =
            snapshot.set.main_projects().iter().filter(|it| !signs.is_empty() && it.options.output_type != "library");
        programs
            .map(|it| Files {
                folder: it.path.folder(),
                marker: None,
                enters: |_| false,
                is_wanted: is_settings,
                signs: signs.clone(),
            })
            .collect()
    }

    fn links_in_assets<'a>(&self, app: &Application<'a>, symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        let model = app.model;
        let files: Vec<&Asset> = app.assets.iter().filter(|asset| is_settings(&asset.path)).collect();
        let bindings = if files.is_empty() { Vec::new() } else { bindings(app) };
        let mut links = Vec::new();
        for file in files {
            let program = app.snapshot.set.main_projects().iter().position(|it| it.path.folder() == file.root);
            let reads_it = |it: &&Binding| {
                program.is_some_and(|at| sees(model, AssemblyId::new(at), model.document(it.document).assembly))
            };
            let bindings: Vec<&Binding> = bindings.iter().filter(reads_it).collect();
            let Some(keys) = keys(file.text.as_str()) else {
                links.extend(self.possible_links(model, file, &bindings, symbols).into_iter().map(|link| (file, link)));
                continue;
            };
            for key in keys {
                for binding in &bindings {
                    let property =
                        binding.property_for(model, &key.path).map(Symbol::Member).filter(|it| symbols.contains(it));
                    links.extend(property.map(|to| (file, Link::new(self, key.at, to, binding.section.is_some()))));
                }
            }
        }
        links.dedup_by_key(|(file, link)| (&file.path, link.at));
        links
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let Some(property) = renamed.members().find(|&id| can_be_set(model, id)) else { return };
        consequences.follow_in_assets(renamed, self.links_in_assets(app, &renamed.symbols));
        if let Some(binding) = bindings(app).into_iter().find(|binding| binding.holds(model, property)) {
            let (old, place) = (renamed.old, consequences.place_in_code(model, binding.document, binding.at));
            consequences.warn(format!(
                "{place} binds it to configuration, so environment variables and secrets that set {old} have to follow; \
                 [ConfigurationKeyName(\"{old}\")] would keep the old key"
            ));
        }
    }
}

impl Options {
    /// In a file that cannot be read, any word may be the key of a property that is bound.
    fn possible_links(&self, model: &Model, file: &Asset, bindings: &[&Binding], symbols: &[Symbol]) -> Vec<Link> {
        let text = file.text.as_str();
        let mut links = Vec::new();
        for property in symbols.iter().filter_map(|symbol| symbol.member()).filter(|&id| can_be_set(model, id)) {
            if bindings.iter().any(|binding| binding.holds(model, property)) {
                let mut words = words(text, Span::new(0, text.len() as u32));
                words.retain(|word| word.of(text).eq_ignore_ascii_case(&model.member_name(property)));
                links
                    .extend(words.into_iter().map(|word| Link::new(self, word.start, Symbol::Member(property), false)));
            }
        }
        links
    }
}

fn is_settings(path: &FilePath) -> bool {
    path.has_extension(&["json"]) && path.name().to_ascii_lowercase().starts_with("appsettings")
}

fn can_be_set(model: &Model, id: MemberId) -> bool {
    is_in_source(model, id.owner)
        && is_public_property(model, id)
        && !has_attribute(model, id, &["ConfigurationKeyName"])
}

impl Binding {
    fn holds(&self, model: &Model, property: MemberId) -> bool {
        can_hold(model, &self.class, property.owner, &mut Default::default())
    }

    fn property_for(&self, model: &Model, path: &[String]) -> Option<MemberId> {
        let Some(section) = &self.section else {
            return property_at(model, &self.class, &path[path.len() - 1..]);
        };
        let (start, rest) = path.split_at_checked(section.len())?;
        let is_in_section = start.iter().zip(section).all(|(a, b)| a.eq_ignore_ascii_case(b));
        if is_in_section { property_at(model, &self.class, rest) } else { None }
    }
}

/// An index of a list, or a key of a dictionary, is a step of its own.
fn property_at(model: &Model, class: &Ty, path: &[String]) -> Option<MemberId> {
    let mut ty = class.clone();
    let mut last = None;
    for key in path {
        while model.last_name(&ty) == "Nullable" || matches!(ty, Ty::MaybeNullable(_)) {
            ty = ty.parts().first()?.clone();
        }
        match ty.id().filter(|&id| is_in_source(model, id)) {
            Some(id) => {
                let (property, inner) =
                    properties_of(model, id).find(|(it, _)| model.member_name(*it).eq_ignore_ascii_case(key))?;
                (last, ty) = (Some(property), inner.clone());
            }
            None => (last, ty) = (None, ty.parts().last()?.clone()),
        }
    }
    last.filter(|&id| can_be_set(model, id))
}

fn bindings(app: &Application) -> Vec<Binding> {
    let of_site = |site: Site| {
        let body = site.body(app.model);
        body.tree.root().descendants().filter_map(|node| binding(app, &body, &Call::of(node)?)).collect::<Vec<_>>()
    };
    parallel::map(sites_with(&app.search, &SIGNS), of_site).into_iter().flatten().collect()
}

fn binding(app: &Application, body: &BoundBody, call: &Call) -> Option<Binding> {
    let model = app.model;
    let (class, source) = match call.name {
        "Configure" => (*call.type_arguments.first()?, call.arguments.last()?.value),
        "Get" => (*call.type_arguments.first()?, call.receiver?),
        "Bind" if call.receiver.is_some_and(|it| !it.text().contains("AddOptions")) => {
            (call.arguments.last()?.value, call.node)
        }
        name if name.starts_with("AddOptions") => {
            let is_binder = |outer: &Node| Call::of(*outer).is_some_and(|it| it.name.starts_with("Bind"));
            (*call.type_arguments.first()?, call.node.ancestors().take_while(|it| !it.is_statement()).find(is_binder)?)
        }
        _ => return None,
    };
    let class = body.type_of(class);
    if source.kind() == NodeKind::Lambda || !class.mentions(&|ty| ty.id().is_some_and(|id| is_in_source(model, id))) {
        return None;
    }
    // The section may be held in a variable.
    let declared = body.local(source).filter(|_| source.kind() == NodeKind::Identifier).and_then(|at| {
        body.tree.root().descendants().find(|node| node.kind() == NodeKind::Declarator && node.start() == at)
    });
    let mut calls: Vec<Call> = declared.unwrap_or(source).descendants().chain([source]).filter_map(Call::of).collect();
    calls.retain(|it| SECTION_METHODS.contains(&it.name) || it.name == "Bind" && it.arguments.len() == 2);
    calls.sort_by_key(|it| it.at);
    calls.dedup_by_key(|it| it.at);
    let is_configuration = |node: Node| model.last_name(&body.type_of(node)).contains("Configuration");
    if calls.is_empty() && !is_configuration(source) && !source.descendants().any(is_configuration) {
        return None;
    }
    let keys =
        calls.iter().filter_map(|it| Some(text_of(&app.search, body, it.arguments.first()?.value, &Texts::default())));
    let section: Vec<String> = keys.flat_map(|text| text.split(':').map(str::to_owned).collect::<Vec<_>>()).collect();
    // A parameter could be any section.
    let is_passed_in = calls.is_empty() && source.kind() == NodeKind::Identifier;
    let is_known = !is_passed_in && !section.iter().any(|key| key.contains('<'));
    Some(Binding { document: body.document, at: call.at, class, section: Some(section).filter(|_| is_known) })
}

/// `None` if the text is no JSON, or has an escape in a key.
fn keys(text: &str) -> Option<Vec<Key>> {
    // Comments and trailing commas become spaces, so each key stays at its place.
    let mut plain = text.to_owned();
    json_strip_comments::strip(&mut plain).ok()?;
    let mut keys = Vec::new();
    add_keys(&plain, serde_json::from_str(&plain).ok()?, &[], &mut keys)?;
    keys.sort_by_key(|key| key.at);
    Some(keys)
}

fn add_keys(whole: &str, value: &RawValue, outer: &[String], keys: &mut Vec<Key>) -> Option<()> {
    let value = value.get();
    if value.starts_with('[') && outer.len() < MOST_LEVELS {
        for (index, item) in serde_json::from_str::<Vec<&RawValue>>(value).ok()?.into_iter().enumerate() {
            add_keys(whole, item, &[outer, &[index.to_string()]].concat(), keys)?;
        }
    } else if value.starts_with('{') && outer.len() < MOST_LEVELS {
        for (written, inner) in serde_json::from_str::<BTreeMap<&str, &RawValue>>(value).ok()? {
            let mut path = outer.to_vec();
            // `"Mail:Outbox"` is two levels in one key.
            for level in written.split(':').take(MOST_LEVELS) {
                path.push(level.to_owned());
                keys.push(Key { path: path.clone(), at: (level.as_ptr().addr() - whole.as_ptr().addr()) as u32 });
            }
            add_keys(whole, inner, &path, keys)?;
        }
    }
    Some(())
}
