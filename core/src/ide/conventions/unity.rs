//! Unity: scenes, prefabs and animations hold the values of fields, and call methods, by name.
//!
//! They are YAML of a fixed shape, one key to a line. An object names its script by the GUID in that file's `.meta`.

use super::support::{has_attribute, with_bases};
use super::{Application, Asset, Consequences, Convention, Files, Link, Renamed};
use crate::base::{FilePath, HashMap, Name, TextEdit};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::name_of;
use crate::ide::structure::frameworks::type_attribute_names;
use crate::model::index::{Part, TypeId};
use crate::model::{MemberId, Model, Symbol, copies_of};
use crate::workspace::Snapshot;

const EXTENSIONS: [&str; 6] = ["unity", "prefab", "asset", "anim", "controller", "playable"];

pub struct Unity;

/// `  key: value`
struct Line<'t> {
    indent: usize,
    key: &'t str,
    key_at: u32,
    value: &'t str,
    value_at: u32,
}

impl Convention for Unity {
    fn name(&self) -> &'static str {
        "Unity"
    }

    fn files(&self, snapshot: &Snapshot, symbols: Option<&[Symbol]>) -> Vec<Files> {
        let model = &snapshot.model;
        let Some(project) = snapshot.unity_project.map(|id| snapshot.project(id)) else {
            return Vec::new();
        };
        let signs = match symbols {
            None => vec!["m_MethodName:".to_owned(), "functionName:".to_owned()],
            Some(symbols) if symbols.iter().all(|&it| model.place(it).is_none()) => return Vec::new(),
            // A script is attached by its GUID, which is not known yet.
            Some(symbols) if symbols.iter().any(|it| matches!(it, Symbol::Type(_))) => vec!["m_Script:".to_owned()],
            Some(symbols) => symbols.iter().map(|&symbol| name_of(model, symbol).to_string()).collect(),
        };
        let scenes = Files {
            folder: project.path.clone(),
            marker: Some("ProjectSettings/ProjectVersion.txt"),
            enters: |path| matches!(path.split('/').next(), Some("Assets" | "Packages")),
            is_wanted: is_scene,
            signs,
        };
        vec![Files { is_wanted: is_script_meta, signs: Vec::new(), ..scenes.clone() }, scenes]
    }

    fn links_in_assets<'a>(&self, app: &Application<'a>, symbols: &[Symbol]) -> Vec<(&'a Asset, Link)> {
        let mut by_name: HashMap<&str, Vec<Symbol>> = HashMap::default();
        for &symbol in symbols {
            by_name.entry(name_of(app.model, symbol).as_str()).or_default().push(symbol);
        }
        let scripts = scripts(app);
        let scenes = app.assets.iter().filter(|asset| is_scene(&asset.path));
        scenes
            .flat_map(|scene| {
                self.links_in_scene(app.model, scene, &scripts, &by_name).into_iter().map(move |link| (scene, link))
            })
            .collect()
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let links = self.links_in_assets(app, &renamed.symbols);
        let field = renamed.members().find(|&id| !links.is_empty() && is_serialized(model, id));
        let Some((field, place)) = field.and_then(|id| Some((id, model.member_place(id)?))) else {
            return consequences.follow_in_assets(renamed, links);
        };
        // Scenes on other branches hold the value too, so the old name is preserved in Unity's own way.
        let (old, (scene, link)) = (renamed.old, &links[0]);
        let held_at = consequences.place(&scene.path, &scene.text, link.at);
        let target = if model.member_kind(field) == MemberKind::Property { "field: " } else { "" };
        let former = if target.is_empty() { old.to_string() } else { format!("<{old}>k__BackingField") };
        let attribute = format!("[{target}UnityEngine.Serialization.FormerlySerializedAs(\"{former}\")] ");
        // On `float width, height;` the attribute would hold for both.
        let declared = model.part(place.part).members.iter().filter(|it| it.outline.extent.span == place.extent.span);
        if declared.count() == 1 {
            consequences.edit_code(
                model,
                place.part.document,
                TextEdit::insert(place.extent.after_attributes, attribute),
            );
            consequences.kept(format!("{held_at} holds a value for {old}, so it gets FormerlySerializedAs"));
        } else {
            consequences
                .warn(format!("{held_at} holds a value for {old}; declare it alone, with FormerlySerializedAs"));
        }
    }
}

impl Unity {
    fn links_in_scene(
        &self,
        model: &Model,
        scene: &Asset,
        scripts: &HashMap<&str, TypeId>,
        wanted: &HashMap<&str, Vec<Symbol>>,
    ) -> Vec<Link> {
        let text = scene.text.as_str();
        let script_of = |line: &Line| scripts.get(field_of(line.value, "guid")?).copied();
        // A call may name an object that comes later in the file.
        let mut objects: HashMap<&str, TypeId> = HashMap::default();
        let mut object = "";
        for line in lines(text) {
            match line.key {
                "---" => object = line.value,
                "m_Script" => objects.extend(script_of(&line).map(|class| (object, class))),
                _ => {}
            }
        }

        let mut links = Vec::new();
        // `class` is what the name is looked up in. Without it, any member of that name may be meant.
        let mut link = |name: &str, at: u32, class: Option<TypeId>, fits: &dyn Fn(MemberId) -> bool| {
            for id in wanted.get(name).into_iter().flatten().filter_map(|symbol| symbol.member()).filter(|&id| fits(id))
            {
                if class.is_none_or(|class| with_bases(model, class).any(|it| it == id.owner)) {
                    let is_only = model.members_named(id.owner, model.member_name(id)).count() == 1;
                    links.push(Link::new(self, at, Symbol::Member(id), class.is_some() && is_only));
                }
            }
        };
        let is_callable =
            |id| matches!(model.member_kind(id), MemberKind::Method | MemberKind::Property) && !model.is_static(id);
        let is_stored = |id| is_serialized(model, id);
        let is_nested_value =
            |id: MemberId| is_stored(id) && type_attribute_names(model, id.owner).contains(&"Serializable");
        let mut attached = Vec::new();
        let (mut script, mut target, mut is_foreign_target) = (None, None, false);
        for line in lines(text) {
            match line.key {
                "---" => script = objects.get(line.value).copied(),
                "m_Script" => attached.extend(script.map(|class| (class, line.key_at))),
                "m_Target" => {
                    (target, is_foreign_target) =
                        (field_of(line.value, "fileID").and_then(|id| objects.get(id)).copied(), false)
                }
                "m_TargetAssemblyTypeName" => {
                    let full_name = line.value.split(',').next().unwrap_or("");
                    let name = full_name.rsplit('.').next().unwrap_or("");
                    let is_it = |&&id: &&TypeId| {
                        model.index.ty(id).namespace.dotted(Name::new(name)) == full_name && model.is_listed(id)
                    };
                    let named = model.index.types_named(Name::new(name)).iter().find(is_it).copied();
                    attached.extend(named.map(|class| (class, line.value_at + (full_name.len() - name.len()) as u32)));
                    target = target.or(named);
                    is_foreign_target = target.is_none() && full_name.starts_with("UnityEngine.");
                }
                "m_MethodName" if !is_foreign_target => {
                    link(line.value.trim_start_matches("set_"), line.value_at, target, &is_callable)
                }
                // The event goes to every script of the animated object.
                "functionName" => link(line.value, line.value_at, None, &is_callable),
                "propertyPath" => {
                    line.value.split('.').for_each(|name| link(field_name(name), line.value_at, None, &is_stored))
                }
                key if line.indent == 2 && script.is_some() => link(field_name(key), line.key_at, script, &is_stored),
                key if script.is_some() => link(field_name(key), line.key_at, None, &is_nested_value),
                _ => {}
            }
        }
        for (class, at) in attached {
            let symbols = wanted.get(model.index.ty(class).name.as_str()).into_iter().flatten();
            links.extend(symbols.filter(|&&it| it == Symbol::Type(class)).map(|&it| Link::new(self, at, it, true)));
        }
        links
    }
}

fn is_script_meta(path: &FilePath) -> bool {
    path.name().ends_with(".cs.meta")
}

/// A model's `.meta` holds the events of the animations in it.
fn is_scene(path: &FilePath) -> bool {
    path.has_extension(&EXTENSIONS) || path.name().to_ascii_lowercase().ends_with(".fbx.meta")
}

fn is_serialized(model: &Model, id: MemberId) -> bool {
    let is_marked = has_attribute(model, id, &["SerializeField", "SerializeReference"]);
    let is_plain_field = || {
        model.member_kind(id) == MemberKind::Field
            && !model.member_decl(id).is(Modifiers::STATIC | Modifiers::CONST | Modifiers::READONLY)
    };
    is_marked
        || is_plain_field()
            && model.member_access(id) == Access::Public
            && !has_attribute(model, id, &["NonSerialized"])
}

/// An automatic property is stored under the name of its hidden field.
fn field_name(key: &str) -> &str {
    key.strip_prefix('<').and_then(|rest| rest.strip_suffix(">k__BackingField")).unwrap_or(key)
}

/// The class of each script, by its GUID. It has the file's name, or else comes first.
fn scripts<'a>(app: &Application<'a>) -> HashMap<&'a str, TypeId> {
    let model = app.model;
    let of_meta = |meta: &'a Asset| {
        let guid = lines(meta.text.as_str()).find(|line| line.key == "guid")?.value;
        let source = FilePath::verbatim(meta.path.as_str().strip_suffix(".meta")?);
        let document = copies_of(model, &source).next()?;
        let types = &model.document(document).summary.types;
        let index = types.iter().position(|ty| ty.decl.name == source.stem()).or((!types.is_empty()).then_some(0))?;
        Some((guid, model.index.type_of(Part { document, index: index as u32 })))
    };
    app.assets.iter().filter(|asset| is_script_meta(&asset.path)).filter_map(of_meta).collect()
}

/// In `{fileID: 100, guid: 1a2b, type: 3}`.
fn field_of<'t>(value: &'t str, key: &str) -> Option<&'t str> {
    value.split(['{', ',', '}']).find_map(|pair| Some(pair.trim().strip_prefix(key)?.strip_prefix(':')?.trim()))
}

/// `--- !u!114 &100` starts an object, and comes with the key `---` and the value `100`.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let at = |piece: &str| (piece.as_ptr().addr() - text.as_ptr().addr()) as u32;
    text.split(['\n', '\r']).filter_map(move |line| {
        let rest = line.trim_start_matches([' ', '-']);
        let (key, value) = match line.strip_prefix("--- ") {
            Some(header) => (&line[..3], header.split_once('&')?.1.split(' ').next()?),
            None => rest.split_once(':')?,
        };
        let value = value.trim();
        Some(Line { indent: line.len() - rest.len(), key, key_at: at(key), value, value_at: at(value) })
    })
}
