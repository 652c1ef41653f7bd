using System.Text.RegularExpressions;

/// <summary>The `confirm` command: checks the comments that the READMEs of tests/fixtures/binder and tests/fixtures/verdicts describe.</summary>
static class Expectations
{
    static readonly Regex Use = new(@"/\*(~?)(\w+)\*/"), Label = new(@"\G[^(;,{\n]*?/\*=(\w+)\*/");
    static readonly Regex Verdict = new(@"// ((?:warning )?CS\d{4})");

    public static bool Confirm(Input input)
    {
        var compilation = input.Projects.Single().Compilation;
        var verdicts = compilation.SyntaxTrees.SelectMany(tree => Verdict.Matches(tree.ToString())
            .Select(match => $"{tree.FilePath}:{tree.GetText().Lines.GetLinePosition(match.Index).Line + 1}: {match.Groups[1]}")).ToList();
        var diagnostics = compilation.GetDiagnostics().ToLookup(d => d.Severity == DiagnosticSeverity.Error, d =>
            $"{d.Location.SourceTree?.FilePath}:{d.Location.GetLineSpan().StartLinePosition.Line + 1}: {(d.Severity == DiagnosticSeverity.Error ? "" : "warning ")}{d.Id}");
        var faults = diagnostics[true].Except(verdicts).Concat(verdicts.Except(diagnostics.SelectMany(it => it)).Select(it => $"{it} is not reported")).ToList();
        var count = verdicts.Count;
        foreach (var tree in compilation.SyntaxTrees)
        {
            var file = new SourceFile(compilation.GetSemanticModel(tree), "", input.Relative(tree.FilePath));
            var nodes = file.Root.DescendantNodes(descendIntoTrivia: true).ToList();
            var named = nodes.SelectMany(node => References.Uses(node, file.Model)).ToLookup(use => use.Item1.Span.End, use => use.Item2);
            var crefs = nodes.OfType<CrefSyntax>().Select(cref => new NamelessUse("cref", file.Model.GetSymbolInfo(cref).Symbol, cref.Span));
            var nameless = new NamelessUses(file.Model).All().Concat(crefs).ToLookup(use => file.At(use.Span.Start).Line, use => use.Symbol);
            foreach (Match use in Use.Matches(tree.ToString()))
            {
                count++;
                var (line, col) = file.At(use.Index);
                var found = (use.Groups[1].Length == 0 ? named[use.Index] : nameless[line]).Select(s => LabelOf(s, tree)).OfType<string>().ToList();
                if (!found.Contains(use.Groups[2].Value)) faults.Add($"{file.Path}:{line}:{col}: expected {use.Value}, found [{string.Join(", ", found)}]");
            }
        }
        faults.ForEach(Console.Error.WriteLine);
        Console.Error.WriteLine($"oracle: {count} expectations, {faults.Count} faults");
        return count > 0 && faults.Count == 0;
    }

    static string? LabelOf(ISymbol? symbol, SyntaxTree tree) =>
        symbol != null && Symbols.Definition(symbol).Locations.FirstOrDefault(l => l.SourceTree == tree) is { } name
        && Label.Match(tree.ToString(), name.SourceSpan.Start) is { Success: true } label
            ? label.Groups[1].Value
            : null;
}
