//! A commit, after the files have changed behind the transaction's back.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::store::{Commit, Store};
use crate::tests::editing::Editor;
use crate::tests::fixture::Fixture;
use crate::{Error, ErrorCode, Need, Options, StagedFile, Supply};

/// Files in memory, which a commit reads and writes.
struct Disk(Mutex<Fixture>);

impl Store for Disk {
    fn begin_commit(&self, _root: &str) -> Result<Box<dyn Commit + '_>, Error> {
        Ok(Box::new(self))
    }

    fn check_settled(&self, _root: &str) -> Result<(), Error> {
        Ok(())
    }

    fn settle(&self, _root: &str) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    fn recoveries(&self, _root: &str) -> Vec<String> {
        Vec::new()
    }

    fn instances(&self, _root: &str) -> Vec<String> {
        Vec::new()
    }
}

impl Commit for &Disk {
    fn verify(&self, files: &[StagedFile]) -> Result<(), Error> {
        let disk = self.0.lock().unwrap();
        match files.iter().find(|file| disk.files.get(&file.path).map(Vec::as_slice) != file.before.as_deref()) {
            Some(file) => Err(Error::new(ErrorCode::Conflict, format!("{} has changed", file.path), "")),
            None => Ok(()),
        }
    }

    fn supply(&self, needs: &[Need]) -> Vec<Supply> {
        let disk = self.0.lock().unwrap();
        needs.iter().map(|need| disk.supply(need)).collect()
    }

    fn write(&self, files: &[StagedFile]) -> Result<(), Error> {
        let mut disk = self.0.lock().unwrap();
        for file in files {
            match &file.after {
                Some(bytes) => disk.files.insert(file.path.clone(), bytes.to_vec()),
                None => disk.files.remove(&file.path),
            };
        }
        Ok(())
    }
}

/// A transaction in a host that can commit.
struct Scene {
    editor: Editor,
}

impl Scene {
    fn new(text: &str) -> Scene {
        Scene { editor: Editor::new(text) }
    }

    /// The answer, and the files that it leaves.
    fn call(&self, tool: &str, mut arguments: Value) -> (String, BTreeMap<String, Vec<u8>>) {
        let fixture = &self.editor.fixture;
        if arguments.get("symbol").is_some() {
            arguments["expectedSnapshot"] = self.editor.snapshot().into();
        }
        let disk = Arc::new(Disk(Mutex::new(Fixture::unloaded(fixture.files.clone(), Options::default()))));
        let mut job = fixture.session.call(tool, &arguments);
        job.store_in(disk.clone());
        let answer = fixture.finish(job).map_or_else(|error| error.to_string(), |answer| answer.blocks().join("\n"));
        let files = disk.0.lock().unwrap().files.clone();
        (answer, files)
    }

    #[track_caller]
    fn stage(self, tool: &str, arguments: Value) -> Scene {
        let (answer, _) = self.call(tool, arguments);
        assert!(answer.starts_with("staged : ") && !answer.starts_with("staged : nothing"), "{answer}");
        self
    }

    #[track_caller]
    fn rename(self, symbol: &str, new_name: &str) -> Scene {
        self.stage("rename_symbol", json!({ "symbol": symbol, "newName": new_name }))
    }

    #[track_caller]
    fn create(self, path: &str, content: &str) -> Scene {
        self.stage("edit_file", json!({ "path": path, "action": "create", "content": content }))
    }

    #[track_caller]
    fn delete_member(self, symbol: &str) -> Scene {
        self.stage("edit_member", json!({ "symbol": symbol, "action": "delete" }))
    }

    fn meanwhile(mut self, path: &str, text: &str) -> Scene {
        self.editor.fixture.set(path, Some(text));
        self
    }

    fn meanwhile_deleted(mut self, path: &str) -> Scene {
        self.editor.fixture.set(path, None);
        self
    }

    /// It must lose nothing: neither the disk nor the transaction changes.
    #[track_caller]
    fn refused(self, reason: &str) -> Scene {
        let history = self.editor.call("transaction_history", json!({}));
        let staged = self.editor.changed();
        let (answer, files) = self.call("transaction_commit", json!({}));
        assert!(answer.starts_with("conflict: ") && answer.contains(reason), "{answer}");
        assert_eq!(files, self.editor.fixture.files);
        assert_eq!(self.editor.call("transaction_history", json!({})), history);
        assert_eq!(self.editor.changed(), staged);
        self
    }

    #[track_caller]
    fn committed(self) {
        let staged = self.editor.fixture.session.staged_files().unwrap();
        let (answer, files) = self.call("transaction_commit", json!({}));
        assert!(answer.starts_with("committed : "), "{answer}");
        for file in staged {
            assert_eq!(files.get(&file.path).map(Vec::as_slice), file.after.as_deref());
        }
    }
}

const TAX: &str =
    "//- a.cs\npublic partial class Tax\n{\n    public static int Rate() => 1;\n}\n//- c.cs\nclass C { }\n";
const USE: &str = "class Bill { int Sum() => Tax.Rate(); }";
const UNRELATED: &str = "class Other { int Rate() => Missing; string Text => \"Rate\"; }";

fn project(properties: &str, items: &str) -> String {
    format!(
        "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net10.0</TargetFramework>{properties}\
         </PropertyGroup>{items}</Project>"
    )
}

#[test]
fn a_rename_is_refused_for_a_use_in_a_new_or_a_changed_file() {
    let renamed = || Scene::new(TAX).rename("Tax.Rate", "Percent");
    renamed().meanwhile("new/b.cs", USE).refused("other changes to new/b.cs");
    renamed().meanwhile("c.cs", USE).refused("step 1 (rename Rate to Percent (1 place), in 1 file) no longer holds");
    renamed().meanwhile("c.cs", &format!("#if !DEBUG\n{USE}\n#endif")).refused("other changes to c.cs");
    renamed().meanwhile("c.cs", &format!("#if false\n{USE}\n#endif")).refused("cannot be proved");
    renamed().meanwhile("c.cs", "class C { object M(dynamic d) => d.Rate(); }").refused("cannot be proved");
}

#[test]
fn a_refused_transaction_commits_once_the_cause_is_gone_or_the_step_is_staged_again() {
    let refused = || Scene::new(TAX).rename("Tax.Rate", "Percent").meanwhile("b.cs", USE).refused("b.cs");
    refused().meanwhile_deleted("b.cs").committed();
    let scene = refused();
    scene.call("transaction_history", json!({ "action": "undo" }));
    scene.rename("Tax.Rate", "Percent").committed();
}

#[test]
fn a_change_that_no_watcher_reported_counts_too() {
    let mut scene = Scene::new(TAX).rename("Tax.Rate", "Percent");
    scene.editor.fixture.files.insert("/w/b.cs".to_owned(), USE.into());
    scene.refused("other changes to b.cs");
}

#[test]
fn an_unrelated_change_lets_every_kind_of_step_through() {
    let files = format!("{TAX}//- u.cs\nusing System.Text;\nclass U {{ int M(int x) {{ var y = x; return y; }} }}\n");
    let scene = Scene::new(&files)
        .rename("Rate", "Percent")
        .rename("u.cs:2:y", "z")
        .stage("organize_usings", json!({ "path": "." }))
        .stage("move_type", json!({ "symbol": "Tax", "toNamespace": "Money", "toFile": "Money/Tax.cs" }))
        .stage("edit_member", json!({ "symbol": "U", "action": "add", "code": "int N() => Money.Tax.Percent();" }))
        .create("d.cs", "class D { }");
    scene.meanwhile("b.cs", &format!("using System.Linq;\n{UNRELATED}")).meanwhile_deleted("c.cs").committed();
}

#[test]
fn a_rename_is_refused_for_a_new_declaration_that_collides_captures_or_overrides() {
    let renamed = || Scene::new(TAX).rename("Tax.Rate", "Percent");
    renamed().meanwhile("b.cs", "partial class Tax { static int Percent() => 2; }").refused("Percent");
    Scene::new(TAX).rename("C", "Fee").meanwhile("b.cs", "class Fee { }").refused("Fee");

    let files =
        "//- a.cs\nclass A { public virtual void Run() { } }\n//- b.cs\npartial class B : A { void M() => Run(); }";
    let renamed = || Scene::new(files).rename("A.Run", "Go");
    renamed().meanwhile("c.cs", "partial class B { void Go(int times = 1) { } }").refused("Go");
    renamed().meanwhile("c.cs", "class D : A { public override void Run() { } }").refused("other changes to c.cs");
}

#[test]
fn a_rename_is_refused_when_a_deleted_file_changes_what_a_name_means() {
    let files = "//- a.cs\nclass A { public void Run() { } }\n//- b.cs\npartial class B : A { }\n\
        //- hides.cs\npartial class B { public new void Run() { } }\n//- use.cs\nclass U { void M(B b) => b.Run(); }";
    Scene::new(files).rename("A.Run", "Go").meanwhile_deleted("hides.cs").refused("other changes to use.cs");
}

#[test]
fn a_change_between_two_steps_is_found() {
    let scene = Scene::new(TAX).rename("Tax.Rate", "Percent").meanwhile("b.cs", USE);
    let edit = json!({ "path": "b.cs", "action": "replace_text", "oldText": "Sum", "content": "Total" });
    scene.stage("edit_file", edit).refused("step 1");

    Scene::new(TAX).delete_member("Tax.Rate").meanwhile("b.cs", USE).create("d.cs", "class D { }").refused("b.cs L1");

    let scene = Scene::new(TAX).create("d.cs", "class D { }").meanwhile("e.cs", "class E { }");
    scene.create("f.cs", "class F : E { }").meanwhile_deleted("e.cs").refused("f.cs L1");

    Scene::new(TAX).create("d.cs", "class D { }").meanwhile("b.cs", USE).rename("Tax.Rate", "Percent").committed();
}

#[test]
fn a_change_to_a_project_is_found() {
    let without = "<ItemGroup><Compile Remove=\"b.cs\" /></ItemGroup>";
    let files = format!("{TAX}//- b.cs\n{USE}\n//- A.csproj\n{}", project("", without));
    let renamed = || Scene::new(&files).rename("Tax.Rate", "Percent");
    renamed().meanwhile("A.csproj", &project("", "")).refused("other changes to b.cs");
    let in_debug = without.replace("<ItemGroup>", "<ItemGroup Condition=\"'$(Configuration)' == 'Debug'\">");
    renamed().meanwhile("A.csproj", &project("", &in_debug)).refused("other changes to b.cs");
    renamed().meanwhile("A.csproj", &project("<LangVersion>12</LangVersion>", without)).committed();
    renamed().meanwhile("A.csproj", "<Project").refused("step 1");
}

#[test]
fn a_use_in_a_file_that_only_another_configuration_compiles_is_found() {
    let items = "<ItemGroup Condition=\"'$(Configuration)' == 'Debug'\"><Compile Remove=\"c.cs\" /></ItemGroup>";
    let files = format!("{TAX}//- A.csproj\n{}", project("", items));
    Scene::new(&files).rename("Tax.Rate", "Percent").meanwhile("c.cs", USE).refused("other changes to c.cs");
}

#[test]
fn new_markup_is_found_and_force_covers_only_the_doubts_that_were_shown() {
    let files = format!("{TAX}//- A.csproj\n{}", project("", ""));
    let page = "<p>@Tax.Rate()</p>";
    Scene::new(&files).rename("Tax.Rate", "Percent").meanwhile("Page.razor", page).refused("Page.razor L1");
    Scene::new(&files).delete_member("Tax.Rate").meanwhile("Page.razor", page).refused("Page.razor has come to name");
    Scene::new(&files).delete_member("Tax.Rate").meanwhile("Page.razor", "<p>Rates</p>").committed();
    let moved = Scene::new(&files).stage("move_type", json!({ "symbol": "Tax", "toNamespace": "Money" }));
    moved.meanwhile("Page.razor", page).refused("Page.razor has the type's name");

    let forced = || {
        Scene::new(&format!("{files}\n//- Old.razor\n{page}"))
            .stage("rename_symbol", json!({ "symbol": "Tax.Rate", "newName": "Percent", "force": true }))
    };
    forced().meanwhile("Old.razor", &format!("<h1>Tax</h1>\n  {page}")).committed();
    forced().meanwhile("Old.razor", &format!("{page}\n{page}")).refused("leave more as it is");
    forced().meanwhile("New.razor", page).refused("New.razor L1");
}

#[test]
fn a_move_is_refused_for_a_new_use_or_a_namesake() {
    let moved = || Scene::new(TAX).stage("move_type", json!({ "symbol": "Tax", "toNamespace": "Money" }));
    moved().meanwhile("b.cs", USE).refused("other changes to b.cs");
    moved().meanwhile("b.cs", "namespace Money { class Tax { } }").refused("step 1");
    moved().meanwhile("b.cs", "partial class Tax { }").refused("step 1");
}

#[test]
fn a_dropped_using_that_has_become_necessary_is_refused() {
    let files = "//- a.cs\nusing System.Text;\nusing Parts;\nclass A { Wheel wheel; }\n\
        //- b.cs\nclass Wheel { }\n//- c.cs\nnamespace Parts { class Axle { } }";
    let organized = Scene::new(files).stage("organize_usings", json!({ "path": "a.cs" }));
    organized.meanwhile("b.cs", "namespace Parts { class Wheel { } }").refused("other changes to a.cs");
}

#[test]
fn an_edit_is_refused_for_errors_that_a_later_change_brings() {
    Scene::new(TAX).delete_member("Tax.Rate").meanwhile("b.cs", USE).refused("b.cs L1");
    let delete = json!({ "path": "a.cs", "action": "delete" });
    Scene::new(TAX).stage("edit_file", delete).meanwhile("b.cs", USE).refused("b.cs L1");
    let replace =
        json!({ "symbol": "Tax.Rate", "action": "replace", "code": "public static int Rate(int year) => 1;" });
    Scene::new(TAX).stage("edit_member", replace).meanwhile("b.cs", USE).refused("b.cs L1");
    let hide = json!({ "path": "a.cs", "action": "replace_text", "oldText": "public static", "content": "static" });
    Scene::new(TAX).stage("edit_file", hide).meanwhile("b.cs", USE).refused("b.cs L1");

    Scene::new(TAX).create("d.cs", "class D { }").meanwhile("e.cs", "class D { }").refused("CS0101");
    Scene::new(TAX).create("d.cs", "class D : C { }").meanwhile_deleted("c.cs").refused("d.cs L1");
    Scene::new(TAX).create("d.cs", USE).meanwhile("a.cs", "class Tax { }").refused("d.cs L1");
    let add = json!({ "symbol": "Tax", "action": "add", "code": "int Fee() => 2;" });
    Scene::new(TAX)
        .stage("edit_member", add)
        .meanwhile("b.cs", "partial class Tax { int Fee() => 3; }")
        .refused("CS0111");

    let add = json!({ "symbol": "I", "action": "add", "code": "void Run();" });
    Scene::new("interface I { }").stage("edit_member", add).meanwhile("b.cs", "class B : I { }").refused("CS0535");
}

#[test]
fn an_error_that_was_staged_on_purpose_commits_and_a_new_one_can_be_mended() {
    let broken = || Scene::new(&format!("{TAX}//- b.cs\n{USE}")).delete_member("Tax.Rate");
    broken().meanwhile("b.cs", &format!("// A comment.\n{USE}")).meanwhile("d.cs", UNRELATED).committed();
    broken().meanwhile("b.cs", &format!("{USE}\n{}", USE.replace("Bill", "Fee"))).refused("b.cs L2");

    let refused = Scene::new(TAX).delete_member("Tax.Rate").meanwhile("b.cs", USE).refused("b.cs L1");
    let mend = json!({ "path": "b.cs", "action": "replace_text", "oldText": "Tax.Rate()", "content": "1" });
    refused.stage("edit_file", mend).committed();
}

#[test]
fn a_step_is_proved_in_its_own_solution_and_from_its_own_base() {
    let files = format!(
        "//- one/One.csproj\n{0}\n//- one/a.cs\nclass Tax {{ public static int Rate() => 1; }}\n//- two/Two.csproj\n{0}",
        project("", "")
    );
    let staged = || {
        let scene = Scene::new(&files);
        scene.call("set_resolve_base_path", json!({ "basePath": "one" }));
        let scene = scene.rename("a.cs:1:Rate", "Percent");
        assert!(scene.call("switch_solution", json!({ "path": "/w/two/Two.csproj" })).0.starts_with("solution : "));
        scene
    };
    staged().meanwhile("one/b.cs", USE).refused("other changes to b.cs");
    staged().meanwhile("one/b.cs", UNRELATED).committed();
}
