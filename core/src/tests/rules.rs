//! Each rule's examples, its page, and the look-alikes that it must tell apart.

use expect_test::expect_file;
use serde_json::json;

use super::fixture::Fixture;
use crate::Options;
use crate::ide::rules::{self, Group};

pub fn analyzing(text: &str) -> Fixture {
    let options = Options { workspace: "/w".to_owned(), toolsets: vec!["all".to_owned()], ..Options::default() };
    Fixture::opened(Fixture::files(text), options)
}

/// The rule finds something on the lines that end in `// !`, and nowhere else.
fn assert_marked(rule: &str, code: &str) {
    let answer = analyzing(code).call("detect_antipatterns", json!({ "rules": rule, "limit": 0 }));
    let lines = answer.lines().filter(|line| !line.starts_with("  fix: "));
    let found: Vec<&str> = lines.map(|line| line.split(':').next().unwrap()).collect();
    let marked = code.trim_start().lines().enumerate().filter(|(_, line)| line.ends_with("// !"));
    assert_eq!(found, marked.map(|(at, _)| format!("a.cs L{}", at + 1)).collect::<Vec<_>>(), "{answer}");
}

#[test]
fn each_bad_example_gives_its_finding_and_each_good_one_none() {
    let mut wrong = Vec::new();
    for about in rules::all().map(|rule| rule.about()) {
        let run = |code| analyzing(code).call("detect_antipatterns", json!({ "rules": about.name }));
        let (bad, good) = (run(about.bad), run(about.good));
        let is_found = bad.contains(&format!(" {} {}: ", about.severity.name(), about.id));
        if !is_found || bad.lines().skip(1).ne([format!("  fix: {}", about.fix)]) || good != "(no match)" {
            wrong.push(format!("{}\nbad: {bad}\ngood: {good}", about.name));
        }
    }
    assert_eq!(wrong.join("\n\n"), "");
}

#[test]
fn ids_and_names_are_distinct() {
    let words: std::collections::BTreeSet<_> = rules::all().flat_map(|it| [it.about().id, it.about().name]).collect();
    assert_eq!(words.len(), 2 * rules::all().count());
}

/// `UPDATE_EXPECT=1` rewrites the page from its first list of rules on.
#[test]
fn the_page_describes_each_rule_as_it_is() {
    let written = include_str!("../../../docs/rules.md").split("\n## The `standard` rules").next().unwrap();
    let mut page = written.to_owned();
    for group in Group::ALL {
        page += &format!("\n## The `{}` rules\n", group.name());
        for about in group.rules().iter().map(|rule| rule.about()) {
            let mut facts = vec![format!("Severity: {}", about.severity.name())];
            facts.extend((!about.aliases.is_empty()).then(|| format!("Aliases: {}", about.aliases.join(", "))));
            facts.extend((!about.applies_to_tests).then(|| "Not run in test projects".to_owned()));
            page += &format!("\n### {} {}\n\n{}\n\n{}.\n", about.id, about.name, about.summary, facts.join(". "));
            page += &format!("\n```csharp\n{}\n```\n", about.bad);
            page += &format!("\nFix: {}.\n\n```csharp\n{}\n```\n", about.fix.replace('<', "\\<"), about.good);
        }
    }
    expect_file!["../../../docs/rules.md"].assert_eq(&page);
}

#[test]
fn a_namesake_of_a_library_type_is_not_blamed() {
    let code = "namespace Own;
class Thread { public static void Sleep(int ms) { } }
class Task { public int Result; public void Wait() { } }
class HttpClient { public void Get() { } }
class Regex(string pattern) { public void Match() { } }
class Db { public void SaveChanges() { } public void LogError(string text) { } }
class A { int M(Task task, Db db) {
    Thread.Sleep(5); task.Wait(); new HttpClient().Get(); new Regex(\"a\").Match();
    db.SaveChanges(); db.LogError($\"{task}\");
    return task.Result;
} }";
    assert_eq!(analyzing(code).call("detect_antipatterns", json!({ "rules": "all" })), "(no match)");
}

#[test]
fn async_void_spares_what_others_call() {
    assert_marked(
        "async-void",
        "
interface I { void Run(); }
class A : I {
    event Action Done;
    A() { Done += Finish; }
    async void Finish() => await Task.Yield();
    public async void Run() => await Task.Yield();
    async void Tick(object state) => await Task.Yield(); // !
    void M() { async void Local() => await Task.Yield(); } // !
}",
    );
}

#[test]
fn a_finished_task_does_not_block() {
    assert_marked(
        "blocking-on-task,blocking-in-async",
        "
class A {
    async Task<int> Both(Task<int> a, Task<int> b) { await Task.WhenAll(a, b); return a.Result + b.Result; }
    async Task<int> After(Task<int> a) { await a; return a.Result; }
    async Task<int> Before(Task<int> a) { var x = a.Result; await a; return x; } // !
    Task Then(Task<int> a) => a.ContinueWith(done => done.Result);
    void Maybe(Task a) => a?.Wait(); // !
    int Awaiter(Task<int> a) => a.ConfigureAwait(false).GetAwaiter().GetResult(); // !
    async Task Memory(MemoryStream a) { a.Flush(); await Task.Yield(); }
    async Task Gate(SemaphoreSlim a) { a.Wait(); await Task.Yield(); } // !
    static void Main() => Task.Delay(1).Wait();
}",
    );
}

#[test]
fn an_object_that_is_handed_on_is_not_undisposed() {
    assert_marked(
        "undisposed-local",
        "
class A {
    Stream kept;
    Stream Returned() { var s = File.OpenRead(\"a\"); return s; }
    void Kept() { var s = File.OpenRead(\"a\"); kept = s; }
    void Closed() { var s = File.OpenRead(\"a\"); s?.Dispose(); }
    void Later() { var s = File.OpenRead(\"a\"); using (s) { } }
    Action Captured() { var s = File.OpenRead(\"a\"); return () => s.Flush(); }
    void Wrapper(Stream s) { var reader = new StreamReader(s); reader.Read(); }
    void Memory() { var s = new MemoryStream(); s.Flush(); }
    async Task Awaited() { var s = File.OpenRead(\"a\"); await using (s.ConfigureAwait(false)) { } }
    void Extended() { var s = File.OpenRead(\"a\"); s.AddTo(this); }
    void Opened() { var s = File.OpenRead(\"a\"); s.Flush(); } // !
    void Typed() { StreamReader reader = new(\"a\"); reader.Read(); } // !
}",
    );
}

#[test]
fn sql_is_followed_through_locals_and_constants_are_safe() {
    assert_marked(
        "sql-from-strings",
        r#"
class A(System.Data.IDbCommand c, System.Data.IDbConnection db) {
    const string Table = "T";
    void Constant() => c.CommandText = $"SELECT * FROM {Table}";
    void Number(int id) => c.CommandText = "DELETE T WHERE Id = " + id;
    void Whole(string sql) => c.CommandText = sql;
    void Local(string name) { var sql = "SELECT "; sql += name; c.CommandText = sql; } // !
    void Cycle() { var a = "x"; a = a + a; c.CommandText = a; }
    void Format(string name) => db.Execute(string.Format("DROP TABLE {0}", name)); // !
    void Raw(DbContext context, string name) => context.Database.ExecuteSqlRaw($"DROP TABLE {name}"); // !
}"#,
    );
}

#[test]
fn a_secret_is_found_and_never_shown() {
    let code = r#"
class A {
    string ApiKey { get; } = "0123456789abcdef0123"; // !
    string Db = "Host=db;Password=0123456789abcdef"; // !
    void M() => Use(password: "0123456789abcdef"); // !
    string Template = "Host=db;Password={0}";
    string PasswordHeader = "X-Token-1", Password = "Settings:Password2", Secret = "";
    string PublicKeyToken = "0123456789abcdef";
}"#;
    assert_marked("hard-coded-secret", code);
    for format in ["text", "json", "sarif"] {
        let answer = analyzing(code).call("detect_antipatterns", json!({ "rules": "all", "format": format }));
        assert!(answer.contains("SSC1009") && !answer.contains("0123456789"), "{answer}");
    }
}

#[test]
fn a_token_is_missed_only_where_it_could_go() {
    assert_marked(
        "token-not-passed",
        "
static class A {
    static void Optional(this string s, int n = 0, CancellationToken token = default) { }
    static void Work() { }
    static void Work(CancellationToken token) => Work();
    static void M(CancellationToken token) {
        \"a\".Optional(1); // !
        A.Optional(\"a\", 1); // !
        \"a\".Optional(1, default);
        \"a\".Optional(token: CancellationToken.None);
        try { Work(token); } finally { Work(); }
        Work(); // !
    }
}",
    );
}

#[test]
fn a_dropped_task_counts_as_the_compiler_counts_it() {
    assert_marked(
        "CS4014",
        "
class A {
    async Task Real() => await Task.Yield();
    void Plain() { Task.Delay(1); _ = Real(); }
    void Calls(A a) { a?.Real(); } // !
    async Task Inside() { Task.Delay(1).ConfigureAwait(false); await Real(); } // !
}",
    );
}

#[test]
fn a_log_argument_may_be_interpolated() {
    assert_marked(
        "log-interpolation",
        r#"
class A(ILogger<A> log) {
    void Argument(int n) => log.LogError("Got {N}", $"n{n}");
    void Constant() => log.LogError($"In {nameof(A)}" + " now");
    void Joined(Exception e, int n) => log.LogError(e, "Got " + n); // !
    void Level(int n) => log.Log(LogLevel.Debug, $"Got {n}"); // !
}"#,
    );
}
