//! Projects sit a round out while others wait for an import that they may share. That must lose none, and cost few rounds.

use serde_json::json;

use super::fixture::Fixture;
use crate::{Options, Step};

const GROUPS: usize = 100;
const PROJECTS_IN_A_GROUP: usize = 4;

#[test]
fn many_small_groups_with_imports_of_their_own_load_whole_in_few_rounds() {
    let mut text = String::new();
    let mut solution = String::new();
    for group in 0..GROUPS {
        text += &format!(
            "//- G{group}/Directory.Build.props\n<Project><Import Project='more.props'/></Project>\n\
             //- G{group}/more.props\n<Project><PropertyGroup><DefineConstants>G{group}</DefineConstants></PropertyGroup></Project>\n"
        );
        for project in 0..PROJECTS_IN_A_GROUP {
            let folder = format!("G{group}/P{project}");
            solution += &format!("<Project Path='{folder}/P{group}_{project}.csproj'/>");
            text += &format!(
                "//- {folder}/P{group}_{project}.csproj\n<Project Sdk='Microsoft.NET.Sdk'>\
                 <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>\n\
                 //- {folder}/A.cs\n#if G{group}\nclass A {{ }}\n#endif\n"
            );
        }
    }
    text += &format!("//- All.slnx\n<Solution>{solution}</Solution>");
    let options = Options { workspace: "/w/All.slnx".to_owned(), ..Options::default() };
    let fixture = Fixture::unloaded(Fixture::files(&text), options);
    let mut load = fixture.session.load();
    let mut rounds = 0;
    while let Step::Needs(needs) = load.step(0) {
        assert!(!needs.is_empty());
        needs.iter().for_each(|need| load.supply(need, fixture.supply(need)));
        rounds += 1;
    }
    assert!(rounds < GROUPS / 2, "{rounds}");
    let types = fixture.call("list_classes_in_namespace", json!({ "limit": 0 }));
    assert_eq!(types.matches("class A").count(), GROUPS * PROJECTS_IN_A_GROUP);
}
