//! Godot: a scene attaches scripts to its nodes, sets their exported members, and connects signals to methods by name.

use super::support::{has_attribute, with_bases};
use super::{Application, Asset, Convention, Files, Link};
use crate::base::{FilePath, HashMap, Name};
use crate::decl::MemberKind;
use crate::ide::name_of;
use crate::ide::selector::type_of;
use crate::model::index::{AssemblyId, Part, TypeId};
use crate::model::{Model, Symbol, copies_of};
use crate::workspace::Snapshot;

/// `[Signal] delegate void HitEventHandler()` declares the signal `Hit`.
const SIGNAL_SUFFIX: &str = "EventHandler";

pub struct Godot;

impl Convention for Godot {
    fn name(&self) -> &'static str {
        "Godot"
    }

    fn files(&self, snapshot: &Snapshot, symbols: Option<&[Symbol]>) -> Vec<Files> {
        let model = &snapshot.model;
        // Only a partial class can be a script, since Godot generates the rest of it.
        let is_in_script = |id: TypeId| {
            model.index.enclosing(id).any(|it| model.index.ty(it).modifiers.contains(crate::decl::Modifiers::PARTIAL))
        };
        let owners =
            symbols.map(|all| Vec::from_iter(all.iter().filter_map(|&it| type_of(it)).filter(|&id| is_in_script(id))));
        let stem = |&symbol: &Symbol| name_of(model, symbol).trim_end_matches(SIGNAL_SUFFIX).to_owned();
        let signs: Vec<String> = symbols.into_iter().flatten().map(stem).collect();
        let mut files = Vec::new();
        for (index, project) in snapshot.set.main_projects().iter().enumerate() {
            let assembly = AssemblyId::new(index);
            let is_asked =
                owners.as_ref().is_none_or(|owners| owners.iter().any(|&id| model.index.ty(id).assembly == assembly));
            let mut sources = model.documents.iter().filter(|document| document.assembly == assembly);
            if is_asked && sources.any(|it| it.summary.text.as_str().contains("Godot")) {
                let folder = project.path.clone();
                files.push(Files {
                    folder,
                    marker: Some("project.godot"),
                    enters: |_| true,
                    is_wanted: is_scene,
                    signs: signs.clone(),
                });
            }
        }
        files
    }

    fn links_in_assets<'a>(&self, app: &Application<'a>, symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        let mut links = Vec::new();
        for scene in app.assets.iter().filter(|asset| is_scene(&asset.path)) {
            let found = self.links_in_scene(app.model, scene, symbols);
            links.extend(found.into_iter().filter(|link| symbols.contains(&link.to)).map(|link| (scene, link)));
        }
        links
    }
}

impl Godot {
    fn links_in_scene(&self, model: &Model, scene: &Asset, symbols: &[Symbol]) -> Vec<Link> {
        let text = scene.text.as_str();
        let at = |piece: &str| (piece.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let members = |class: TypeId, name: &str| {
            let name = Name::new(name);
            with_bases(model, class).flat_map(move |id| model.members_named(id, name))
        };
        // A node that comes from another scene has its script there.
        let any_method = |name: &str| {
            let methods =
                symbols.iter().filter_map(|it| it.member()).filter(|&id| model.member_kind(id) == MemberKind::Method);
            Vec::from_iter(
                methods
                    .filter(|&id| model.member_name(id) == name)
                    .map(|id| Link::new(self, at(name), Symbol::Member(id), false)),
            )
        };
        let mut scripts: HashMap<&str, TypeId> = HashMap::default();
        let mut nodes: HashMap<String, TypeId> = HashMap::default();
        let mut node = String::new();
        let mut links = Vec::new();
        for line in text.split(['\n', '\r']) {
            let value = |key| attribute(line, key).unwrap_or("");
            if line.starts_with("[ext_resource") {
                if let Some(class) = script_at(model, &scene.root, value("path")) {
                    scripts.insert(value("id"), class);
                    links.push(Link::new(self, at(value("path")), Symbol::Type(class), true));
                }
            } else if line.starts_with("[connection") {
                let signal = Name::new(&format!("{}{SIGNAL_SUFFIX}", value("signal")));
                let declared = nodes.get(value("from")).into_iter().flat_map(|&class| with_bases(model, class));
                let declared = declared.flat_map(|class| model.index.nested_types(class, signal));
                links.extend(declared.map(|&id| Link::new(self, at(value("signal")), Symbol::Type(id), true)));
                let Some(method) = attribute(line, "method") else { continue };
                match nodes.get(value("to")) {
                    Some(&class) => links
                        .extend(members(class, method).map(|id| Link::new(self, at(method), Symbol::Member(id), true))),
                    None => links.extend(any_method(method)),
                }
            } else if line.starts_with("[node") {
                node = match attribute(line, "parent") {
                    None => ".".to_owned(),
                    Some(".") => value("name").to_owned(),
                    Some(parent) => format!("{parent}/{}", value("name")),
                };
            } else if line.starts_with("[sub_resource") || line.starts_with("[resource") {
                node = line.to_owned();
            } else if let Some(resource) = line.strip_prefix("script = ExtResource(") {
                nodes.extend(scripts.get(resource.trim_matches([' ', '"', ')'])).map(|&class| (node.clone(), class)));
            } else if let Some(method) = line.strip_prefix("\"method\": ") {
                // A track of an animation calls it.
                links.extend(any_method(method.trim_matches(['&', '"', ',', ' '])));
            } else if let (Some((key, _)), Some(&class)) = (line.split_once(" = "), nodes.get(&node)) {
                let exported = members(class, key).filter(|&id| has_attribute(model, id, &["Export"]));
                links.extend(exported.map(|id| Link::new(self, at(key), Symbol::Member(id), true)));
            }
        }
        links
    }
}

fn is_scene(path: &FilePath) -> bool {
    path.has_extension(&["tscn", "tres"])
}

/// The value of `key="value"` in a section's heading. Godot 3 writes a number without quotes.
fn attribute<'t>(heading: &'t str, key: &str) -> Option<&'t str> {
    let rest = heading.split_once(&format!(" {key}="))?.1;
    match rest.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => rest.split([' ', ']']).next(),
    }
}

/// The class that has the name of the file at `res://Actors/Buoy.cs`.
fn script_at(model: &Model, root: &FilePath, resource: &str) -> Option<TypeId> {
    let path = root.join(resource.strip_prefix("res://")?);
    let document = copies_of(model, &path).next()?;
    let index = model.document(document).summary.types.iter().position(|ty| ty.decl.name == path.stem())?;
    Some(model.index.type_of(Part { document, index: index as u32 }))
}
