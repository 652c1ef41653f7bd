//! XAML's properties: `DependencyProperty.Register("Title", …)` repeats the name of the property that it backs.

use super::renaming::inside_quotes;
use super::{Application, Consequences, Convention, Renamed};
use crate::base::{Name, TextEdit};
use crate::ide::structure::Site;
use crate::ide::structure::calls::Call;

pub struct DependencyProperties;

impl Convention for DependencyProperties {
    fn name(&self) -> &'static str {
        "XAML"
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let Renamed { old, new, .. } = renamed;
        let fields =
            renamed.members().flat_map(|id| model.members_named(id.owner, Name::new(&format!("{old}Property"))));
        for site in fields.filter_map(|field| Site::of(&app.search, model.member_place(field)?)) {
            let tree = site.unit.tree(model);
            let registers = |call: &Call| call.name.starts_with("Register") || call.name.starts_with("Create");
            let names = tree
                .root()
                .descendants()
                .filter_map(Call::of)
                .filter(registers)
                .filter_map(|it| it.arguments.first().copied());
            for name in names.map(|it| it.value).filter(|it| it.text() == format!("\"{old}\"")) {
                consequences.edit_code(model, site.document, TextEdit::new(inside_quotes(name.span()), new.as_str()));
                let place = consequences.place_in_code(model, site.document, name.start());
                consequences.kept(format!("the name that is registered at {place} follows"));
            }
        }
    }
}
