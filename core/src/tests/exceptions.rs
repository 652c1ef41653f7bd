//! `trace_exceptions`.

use expect_test::expect;
use serde_json::json;

use super::editing::Editor;

const EXCEPTIONS: &str = "//- Exceptions.cs
global using System; global using System.Collections.Generic; global using System.Linq; global using System.Threading.Tasks;
class NotFound : Exception { } class Gone : NotFound { } class Busy : Exception { } class Late : Exception { }
";

fn trace(code: &str, symbol: &str) -> String {
    let answer =
        Editor::new(&format!("{EXCEPTIONS}//- a.cs{code}")).call("trace_exceptions", json!({ "symbol": symbol }));
    // The built-in class library has no documentation.
    Vec::from_iter(answer.lines().filter(|line| !line.contains("libraries' members"))).join("\n")
}

#[test]
fn dispatch_clauses_filters_and_rethrows() {
    let code = "
interface IStore { void Load(); }
class Disk : IStore { public void Load() => throw new Gone(); }
class Cache : IStore { public void Load() { if (this == null) throw new Late(); throw new Busy(); } }
class Orders(IStore store, Action next) {
    public void Find() {
        try { store.Load(); next(); }
        catch (Exception e) when (e is Late or FormatException && !(e is Busy)) { throw new NotFound(); }
        catch (Busy) { Missing.Log(); throw; } } }
class Api(Orders orders) {
    void Get() { try { orders.Find(); } catch (NotFound) { } }
    void Put(bool retry) { try { Inner(); } catch (Busy) when (retry) { } catch { throw; } }
    void Inner() => orders.Find();
    Action Later() => orders.Find;
    string Name() => nameof(orders.Find); }";
    expect![[r#"
        NotFound can leave it
          thrown at a.cs L7
          caught at a.cs L10: in Api.Get, by catch (NotFound)
          rethrown at a.cs L11: in Api.Put, by catch
          not followed at a.cs L13: leaves Orders.Find, which is not called here but handed on
          not caught at a.cs L11: leaves Api.Put, which has no caller that we see
        Gone can leave it
          thrown at a.cs L2: through Disk.Load
          caught at a.cs L10: in Api.Get, by catch (NotFound)
          rethrown at a.cs L11: in Api.Put, by catch
          not followed at a.cs L13: leaves Orders.Find, which is not called here but handed on
          not caught at a.cs L11: leaves Api.Put, which has no caller that we see
        Busy can leave it
          thrown at a.cs L3: through Cache.Load
          ? caught at a.cs L11: in Api.Put, by catch (Busy) when (retry)
          ? rethrown at a.cs L11: in Api.Put, by catch
          not followed at a.cs L13: leaves Orders.Find, which is not called here but handed on
          not caught at a.cs L10: leaves Api.Get, which has no caller that we see
          ? not caught at a.cs L11: leaves Api.Put, which has no caller that we see
        Late is caught inside
          thrown at a.cs L3: through Cache.Load
          caught at a.cs L7: in Orders.Find, by catch (Exception e) when (e is Late or FormatException && !(e is Busy))
        ... [not followed, calls that are not bound: Log]
        ... [not followed, calls of delegates: next]"#]]
    .assert_eq(&trace(code, "Orders.Find"));
}

#[test]
fn a_tasks_exception_comes_out_where_it_is_awaited() {
    let code = "
class A {
    async Task Load() { await Task.Yield(); throw new Busy(); }
    Task Pass() { try { return Load(); } catch (Busy) { return null; } }
    async Task Await() { try { await Pass().ConfigureAwait(false); } catch (Busy) { } }
    async Task Keep() { var task = Load(); try { await Task.WhenAll(task); } catch (Busy) { } }
    void Block() { try { Load().Wait(); } catch (Busy) { } catch (AggregateException) { } }
    void Forget() { try { _ = Load(); } catch { } }
    async void Click() => await Load();
    void Store(List<Task> all) { try { all.Add(Load()); } catch { } } }";
    expect![[r#"
        Busy can leave it
          thrown at a.cs L2
          caught at a.cs L5: in A.Keep, by catch (Busy)
          caught at a.cs L6: in A.Block, by catch (AggregateException), inside an AggregateException
          ? caught at a.cs L9: in A.Store, by catch
          caught at a.cs L4: in A.Await, by catch (Busy)
          lost at a.cs L7: A.Forget drops the task or the sequence
          not caught at a.cs L8: leaves A.Click, which is async void
          and 1 further end; pass exception for all"#]]
    .assert_eq(&trace(code, "A.Load"));
}

#[test]
fn an_iterators_exception_comes_out_where_it_is_enumerated() {
    let code = "
class A {
    IEnumerable<int> All() { yield return 1; throw new Gone(); }
    IEnumerable<int> Some() { try { return All().Where(x => x > 0); } catch { return null; } }
    void Walk() { try { foreach (var x in Some()) { } } catch (NotFound) { } }
    void Count() { try { All().ToList(); } catch (Gone) { } } }";
    expect![[r#"
        Gone can leave it
          thrown at a.cs L2
          caught at a.cs L5: in A.Count, by catch (Gone)
          caught at a.cs L4: in A.Walk, by catch (NotFound)"#]]
    .assert_eq(&trace(code, "A.All"));
}

#[test]
fn accessors_initializers_lambdas_and_receivers() {
    let code = "
class Shape { public virtual void Draw() { } }
class Circle : Shape { public override void Draw() => base.Draw(); }
class Square : Shape { public override void Draw() => throw new NotSupportedException(); }
class Box { int size = Fail(); static int Fail() => throw new Late(); public int Size { get => throw new FormatException(); set => throw new Busy(); } }
class A { Action later;
    void Run(Circle circle, int[] ids, Exception error) {
        circle.Draw(); new Box().Size = 1; Local();
        ids.Select(id => id > 0 ? id : throw new Gone()).ToList();
        later = () => throw new TimeoutException();
        ArgumentNullException.ThrowIfNull(ids);
        try { throw error; } catch (Busy) { }
        void Local() { try { } catch { } finally { throw new NotFound(); } } } }";
    expect![[r#"
        ArgumentNullException can leave it
          thrown at a.cs L10
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        ? Exception or a subclass can leave it
          ? thrown at a.cs L11
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        Busy can leave it
          thrown at a.cs L4: through Box.Size
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        NotFound can leave it
          thrown at a.cs L12: through Local in A.Run
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        ? Gone can leave it
          ? thrown at a.cs L8: through a lambda in A.Run
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        Late can leave it
          thrown at a.cs L4: through Box.size > Box.Fail
          not caught at a.cs L6: leaves A.Run, which has no caller that we see
        ? Exception or a subclass is caught inside
          ? thrown at a.cs L11
          ? caught at a.cs L11: in A.Run, by catch (Busy)
        ... [not followed, delegates that are stored or passed to a package: lambda]"#]]
    .assert_eq(&trace(code, "A.Run"));
}

#[test]
fn documentation_stands_in_for_code_and_recursion_ends() {
    let code = "
interface IBank {
    /// <exception cref=\"Busy\">At night.</exception>
    void Pay(); }
class A { void Ping(IBank bank) { Pong(bank); } void Pong(IBank bank) { bank.Pay(); Ping(bank); }
    void Main() { try { Ping(null); } catch (Exception e) { System.Runtime.ExceptionServices.ExceptionDispatchInfo.Capture(e).Throw(); } } }";
    expect![[r#"
        Busy can leave it
          documented at a.cs L4: by IBank.Pay, through A.Pong
          caught at a.cs L5: in A.Main, by catch (Exception e), which may throw it again
          not caught at a.cs L5: leaves A.Main, which has no caller that we see
        ... [not followed, members with no body in the solution: IBank.Pay]"#]]
    .assert_eq(&trace(code, "A.Ping"));
    assert!(trace(code, "IBank").starts_with("invalid_args: IBank is not a member"));
}

#[test]
fn what_runs_later_escapes_the_handler_around_its_creation() {
    let code = "
class A {
    int Load(int id) => throw new Gone();
    async Task Save() { await Task.Yield(); throw new Busy(); }
    async Task Run(int[] ids) {
        IEnumerable<int> rows = null; Task saving = null;
        try { rows = from id in ids select Load(id); saving = Save(); } catch { }
        rows.ToList(); await saving;
        await Task.FromException(new Late()); }
    async Task Quiet() => await Save().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing); }";
    expect![[r#"
        Late can leave it
          thrown at a.cs L8: through FromException in A.Run
          not caught at a.cs L4: leaves A.Run, which has no caller that we see
        ? Busy can leave it
          ? thrown at a.cs L3: through A.Save
          not caught at a.cs L4: leaves A.Run, which has no caller that we see
        ? Gone can leave it
          ? thrown at a.cs L2: through a lambda in A.Run > A.Load
          not caught at a.cs L4: leaves A.Run, which has no caller that we see
        ? Busy is caught inside
          ? thrown at a.cs L3: through A.Save
          ? caught at a.cs L6: in A.Run, by catch
        ? Gone is caught inside
          ? thrown at a.cs L2: through a lambda in A.Run > A.Load
          ? caught at a.cs L6: in A.Run, by catch
        ... [not followed, tasks that come from elsewhere: saving]"#]]
    .assert_eq(&trace(code, "A.Run"));
    assert!(trace(code, "A.Quiet").contains("no exception is known to leave it"));
}
