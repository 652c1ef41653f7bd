using Microsoft.CodeAnalysis.Text;

/// <summary>The `nullable` command: takes every `!` out of a project's files, and lists the nullable warnings that follow.</summary>
static class NullableWarnings
{
    public static void Run(Input input, Action<object> emit)
    {
        var frameworks = input.LargestProject();
        var texts = new Dictionary<string, SourceText>();
        foreach (var copies in frameworks.SelectMany(it => it.Written.SyntaxTrees).Where(t => input.IsAuthored(t.FilePath)).GroupBy(t => t.FilePath))
        {
            var operators = copies.SelectMany(t => t.GetRoot().DescendantNodes().OfType<PostfixUnaryExpressionSyntax>()).Select(it => it.OperatorToken);
            var changes = operators.Where(it => it.Text == "!").Select(it => it.Span).Distinct().Order().Select(span => new TextChange(span, ""));
            texts[copies.Key] = copies.First().GetText().WithChanges(changes);
            File.WriteAllText(copies.Key, texts[copies.Key].ToString());
        }
        var edited = frameworks.Select(it => it.Edited(tree => texts.TryGetValue(tree.FilePath, out var text) ? tree.WithChangedText(text) : tree, []));
        var warnings = edited.SelectMany(it => it.Compilation.GetDiagnostics()).Where(d => d.Severity >= DiagnosticSeverity.Warning && IsOfNullability(d.Id));
        foreach (var warning in warnings.Select(d => (d.Id, Place: d.Location.GetLineSpan())).Where(it => texts.ContainsKey(it.Place.Path)).Distinct())
            emit(new { path = input.Relative(warning.Place.Path), line = warning.Place.StartLinePosition.Line + 1, id = warning.Id });
    }

    static bool IsOfNullability(string id) => id.StartsWith("CS86") || id.StartsWith("CS876") || id.StartsWith("CS877") || id is "CS8597" or "CS8714" or "CS8825";
}
