using System.Diagnostics;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.Text;

/// <summary>The `grammar` command: lists the members that Roslyn parses, and that sharpscope rejects or reads otherwise.</summary>
static class Grammar
{
    /// <summary>`MustCompile` is set for a test program, which counts only if it is valid C#.</summary>
    sealed record Source(string Name, string Text, bool MustCompile);

    sealed record Fault(string Kind, TextSpan Span);

    public static bool Compare(Options options, TextWriter output)
    {
        using var reader = new GrammarReader(options.Reader!, options.Defines);
        var parseOptions = new CSharpParseOptions(LanguageVersion.Latest, DocumentationMode.None, preprocessorSymbols: options.Defines);
        var examples = new List<(string Kind, string Text)>();
        int sources = 0, members = 0;
        foreach (var source in Sources(options).DistinctBy(source => source.Text))
        {
            reader.Send(source.Text);
            var tree = CSharpSyntaxTree.ParseText(source.Text, parseOptions);
            var reading = reader.Receive(source.Name);
            if (Input.Errors(tree.GetDiagnostics()).Any()) continue;
            var units = Units(tree.GetCompilationUnitRoot()).ToList();
            sources++;
            members += units.Count;
            var faults = Faults(units, reading).ToList();
            if (faults.Count > 0 && source.MustCompile && !Compiles(tree)) continue;
            examples.AddRange(faults.Select(fault => (fault.Kind, Example(source, tree.GetText(), fault.Span))));
        }
        foreach (var kind in examples.GroupBy(example => example.Kind, example => example.Text).OrderByDescending(kind => kind.Count()))
        {
            output.WriteLine($"{kind.Count(),6} {kind.Key}");
            foreach (var example in kind.Take(options.Show)) output.WriteLine($"         {example}");
        }
        var totals = examples.CountBy(example => example.Kind.Split(':')[0]).Select(total => $"; {total.Value} {total.Key}");
        output.WriteLine($"{members} members in {sources} sources{string.Concat(totals)}");
        return members > 0 && examples.Count == 0;
    }

    static IEnumerable<Source> Sources(Options options)
    {
        if (File.Exists(options.Target)) return File.ReadLines(options.Target).SelectMany(ValidProgram);
        if (!Directory.Exists(options.Target)) throw new InputException($"no such file or folder: {options.Target}");
        var paths = Directory.EnumerateFiles(options.Target, "*", SearchOption.AllDirectories).Order(StringComparer.Ordinal);
        string Name(string path) => Path.GetRelativePath(options.Target, path);
        if (!options.Programs) return paths.Where(path => path.EndsWith(".cs")).Select(path => new Source(Name(path), File.ReadAllText(path), false));
        return paths.SelectMany(path => Programs(path).Select(text => new Source(Name(path), text, true)));
    }

    static IEnumerable<Source> ValidProgram(string line)
    {
        var verdict = JsonDocument.Parse(line).RootElement;
        if (verdict.GetProperty("errors").GetArrayLength() == 0)
            yield return new(verdict.GetProperty("id").GetString()!, verdict.GetProperty("text").GetString()!, false);
    }

    /// <summary>The string literals of a C# file, or the code blocks of a Markdown file, that may be programs.</summary>
    static IEnumerable<string> Programs(string path)
    {
        var texts = Path.GetExtension(path) switch
        {
            ".cs" => SyntaxFactory.ParseTokens(File.ReadAllText(path)).Select(token => token.Value).OfType<string>(),
            ".md" => Regex.Replace(File.ReadAllText(path), "(?m)^> ?", "").Split("```csharp").Skip(1).Select(block => block.Split("```")[0]),
            _ => [],
        };
        // A lone surrogate cannot be sent as UTF-8.
        return texts.Where(text => text.Contains('{') && text.Contains('}') && !text.EnumerateRunes().Contains(System.Text.Rune.ReplacementChar));
    }

    static bool Compiles(SyntaxTree tree)
    {
        var kind = tree.GetCompilationUnitRoot().Members.Any(SyntaxKind.GlobalStatement) ? OutputKind.ConsoleApplication : OutputKind.DynamicallyLinkedLibrary;
        var compilation = CSharpCompilation.Create("P", [tree], RefPacks.All, new CSharpCompilationOptions(kind, allowUnsafe: true));
        return !Input.Errors(compilation.GetDiagnostics()).Any();
    }

    /// <summary>What sharpscope parses on its own: members, the headers of types, directives, and all top-level statements as one.</summary>
    static IEnumerable<SyntaxNode[]> Units(CompilationUnitSyntax root)
    {
        var nodes = root.DescendantNodes(node => node is CompilationUnitSyntax or BaseNamespaceDeclarationSyntax or BaseTypeDeclarationSyntax).ToList();
        var units = nodes
            .Where(node => node is UsingDirectiveSyntax or AttributeListSyntax { Parent: CompilationUnitSyntax }
                or MemberDeclarationSyntax and not (BaseNamespaceDeclarationSyntax or GlobalStatementSyntax))
            .Select(node => new[] { node });
        return units.Append([.. nodes.OfType<GlobalStatementSyntax>()]).Where(unit => unit.Length > 0);
    }

    /// <summary>At most one for each unit.</summary>
    static IEnumerable<Fault> Faults(List<SyntaxNode[]> units, Reading reading)
    {
        if (reading.TokenError is { } at) yield return new("rejected: an error in the tokens", new(at, 0));
        var byStart = reading.Units.ToLookup(unit => unit.Start);
        foreach (var unit in units)
        {
            var ours = byStart[unit[0].SpanStart].FirstOrDefault();
            var fault = ours == null ? new($"not found: {unit[0].Kind()}", unit[0].Span) : FaultIn(unit, ours);
            if (fault != null) yield return fault;
        }
    }

    static Fault? FaultIn(SyntaxNode[] unit, ReadUnit ours)
    {
        var first = unit[0];
        var span = TextSpan.FromBounds(first.SpanStart, unit[^1].Span.End);
        // A type's unit ends with its header, and a delegate's before its semicolon.
        if (first is not (BaseTypeDeclarationSyntax or DelegateDeclarationSyntax) && ours.End != span.End)
            return new($"not found: the end of {first.Kind()}", new(Math.Min(ours.End, span.End), 0));
        if (ours.Error is { } at)
        {
            var around = first.SyntaxTree.GetRoot().FindToken(at).Parent!.FirstAncestorOrSelf<StatementSyntax>() ?? first;
            return new($"rejected: {around.Kind()}", around.Span);
        }
        if (NodeKinds.Header(first) is { } header && header != ours.Header) return new($"misread: the header of {first.Kind()}", span);

        var kindsAt = ours.Nodes().ToLookup(node => node.Span, node => node.Kind);
        var nodes = unit.SelectMany(root => root.DescendantNodesAndSelf(node => node == root || node is not MemberDeclarationSyntax));
        var misread = nodes.Where(node => NodeKinds.Of(node) is { } kinds && !kindsAt[node.Span].Any(kinds.Contains)).MinBy(node => node.Span.Length);
        return misread == null ? null : new($"misread: {misread.Kind()} as {kindsAt[misread.Span].FirstOrDefault() ?? "no node"}", misread.Span);
    }

    static string Example(Source source, SourceText text, TextSpan span)
    {
        const int Margin = 50, Longest = 120;
        var line = text.Lines.GetLineFromPosition(span.Start);
        var end = Math.Min(span.End, span.Start + Longest);
        string Piece(int from, int to) => Regex.Replace(text.ToString(TextSpan.FromBounds(from, to)), @"\s+", " ");
        var before = Piece(Math.Max(line.Start, span.Start - Margin), span.Start);
        var after = Piece(end, Math.Min(text.Lines.GetLineFromPosition(end).End, end + Margin));
        return $"{source.Name}:{line.LineNumber + 1}: {before}«{Piece(span.Start, end)}»{after}";
    }
}

/// <summary>What `core/examples/grammar.rs` says of one source. Offsets count UTF-16 units.</summary>
sealed record Reading(int? TokenError, ReadUnit[] Units);

/// <summary>`Spans` has a start and an end for each of `Kinds`.</summary>
sealed record ReadUnit(int Start, int End, int? Error, string? Header, string[] Kinds, int[] Spans)
{
    public IEnumerable<(string Kind, TextSpan Span)> Nodes() =>
        Kinds.Select((kind, index) => (kind, TextSpan.FromBounds(Spans[2 * index], Math.Max(Spans[2 * index], Spans[2 * index + 1]))));
}

sealed class GrammarReader(string program, List<string> defines) : IDisposable
{
    readonly Process process = File.Exists(program)
        ? Process.Start(new ProcessStartInfo(program, defines) { RedirectStandardInput = true, RedirectStandardOutput = true })!
        : throw new InputException($"no such program: {program}");

    public void Send(string text) => process.StandardInput.WriteLine(JsonSerializer.Serialize(text));

    public Reading Receive(string name) =>
        JsonSerializer.Deserialize<Reading>(process.StandardOutput.ReadLine() ?? throw new InputException($"the reader ended on {name}"), JsonSerializerOptions.Web)!;

    public void Dispose()
    {
        process.StandardInput.Close();
        process.WaitForExit();
    }
}
