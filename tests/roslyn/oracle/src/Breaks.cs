using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis.Text;

/// <summary>The `break` command: seeded edits to the largest project, each with the errors that it adds.</summary>
static class Breaks
{
    public static void Run(Input input, int count, Action<object> emit)
    {
        var frameworks = Frameworks(input);
        // Where packages are missing there are errors to begin with.
        var old = frameworks.ToDictionary(it => it.Title, it => Failures(it.Compilation.GetDiagnostics()).CountBy(Key).ToDictionary());
        var trees = frameworks[0].Compilation.SyntaxTrees.Where(t => input.IsAuthored(t.FilePath)).OrderBy(t => t.FilePath, StringComparer.Ordinal);
        var kinds = trees.SelectMany(t => t.GetRoot().DescendantNodes()).SelectMany(Mistakes.At).GroupBy(e => e.Kind)
            .OrderBy(g => g.Key, StringComparer.Ordinal).Select(g => g.ToList()).ToList();
        var random = new Random(1);
        for (var i = 0; i < count; i++)
        {
            var edits = kinds[i % kinds.Count];
            var edit = edits[random.Next(edits.Count)];
            var tree = edit.Node.SyntaxTree;
            var source = tree.GetText().Replace(edit.Span, edit.Text);
            // The first framework that rejects the edit gives the verdict.
            var errors = frameworks.Select(project => Added(project, edit, source, old[project.Title])).FirstOrDefault(found => found.Count > 0) ?? [];
            var line = tree.GetText().Lines.GetLinePosition(edit.Span.Start).Line + 1;
            var places = errors.Select(d => d.Location.GetLineSpan()).Where(it => it.IsValid).Select(it => $"{input.Relative(it.Path)} L{it.StartLinePosition.Line + 1}:");
            emit(new { kind = edit.Kind, path = input.Relative(tree.FilePath), line, text = source.ToString(), errors = errors.Select(d => d.Id).Distinct(), places = places.Distinct() });
        }
    }

    /// <summary>The `errors` command: for each request, the errors of one file once some files have other texts.</summary>
    public static void Judge(Input input, Action<object> emit)
    {
        var frameworks = Frameworks(input);
        while (Console.ReadLine() is { } line)
        {
            var request = JsonNode.Parse(line)!;
            SyntaxTree Edited(SyntaxTree tree) =>
                (string?)request["texts"]![input.Relative(tree.FilePath)] is { } text ? tree.WithChangedText(SourceText.From(text)) : tree;
            var errors = from project in frameworks
                         let compilation = project.Edited(Edited, []).Compilation
                         from tree in compilation.SyntaxTrees
                         where input.Relative(tree.FilePath) == (string?)request["path"]
                         from error in Failures(compilation.GetSemanticModel(tree).GetDiagnostics())
                         select new { id = error.Id, line = error.Location.GetLineSpan().StartLinePosition.Line + 1, message = error.GetMessage() };
            emit(errors.Distinct());
        }
    }

    /// <summary>Of the largest project.</summary>
    static List<Compiled> Frameworks(Input input)
    {
        var largest = input.Projects.MaxBy(project => project.Written.SyntaxTrees.Count())!.Path;
        return [.. input.Projects.Where(project => project.Path == largest)
            .Select(project => project.With(project.Written.WithOptions(project.OwnOptions ?? project.Written.Options)))];
    }

    /// <summary>With the warnings that the project makes errors of.</summary>
    static IEnumerable<Diagnostic> Failures(IEnumerable<Diagnostic> all) => all.Where(d => d.Severity == DiagnosticSeverity.Error);

    static string Key(Diagnostic error) => $"{error.Location.SourceTree?.FilePath} {error.Id} {error.GetMessage()}";

    static List<Diagnostic> Added(Compiled project, Mistake edit, SourceText source, Dictionary<string, int> old)
    {
        List<Diagnostic> Beyond(IEnumerable<Diagnostic> all) => [.. Failures(all).GroupBy(Key).Where(alike => alike.Count() > old.GetValueOrDefault(alike.Key)).SelectMany(alike => alike)];

        if (project.Written.SyntaxTrees.FirstOrDefault(t => t.FilePath == edit.Node.SyntaxTree.FilePath) is not { } tree) return [];
        var edited = tree.WithChangedText(source);
        var changed = project.With(project.Written.ReplaceSyntaxTree(tree, edited)).Compilation;
        // The whole project is compiled only if the file alone does not settle it, and only under one framework.
        var errors = Beyond(changed.GetSemanticModel(edited).GetDiagnostics());
        return errors.Count > 0 || edit.IsInBody || !project.IsMain ? errors : Beyond(changed.GetDiagnostics());
    }
}
