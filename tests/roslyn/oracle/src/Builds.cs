using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.Text;

/// <summary>A project's files under one framework's and one configuration's symbols, on the newest build's references.</summary>
sealed partial class Build(string name, Compilation compilation, Dictionary<string, SyntaxTree> trees)
{
    static readonly System.Runtime.CompilerServices.ConditionalWeakTable<SyntaxTree, TextSpan[]> Inactive = [];
    readonly Dictionary<string, SemanticModel> models = [];

    public string Name => name;
    public Compilation Compilation => compilation;
    /// <summary>The authored files, by full path.</summary>
    public Dictionary<string, SyntaxTree> Trees => trees;

    public SemanticModel Model(string path) =>
        models.TryGetValue(path, out var model) ? model : models[path] = compilation.GetSemanticModel(trees[path]);

    public static TextSpan[] SwitchedOff(SyntaxTree tree) => Inactive.GetValue(tree, t =>
        [.. t.GetRoot().DescendantTrivia(node => node.ContainsDirectives).Where(v => v.IsKind(SyntaxKind.DisabledTextTrivia)).Select(v => v.Span)]);

    public bool Compiles(string path, int at) => trees.TryGetValue(path, out var tree) && !SwitchedOff(tree).Any(span => span.Contains(at));

    /// <summary>Null in a string, in a comment's prose and in code that is switched off.</summary>
    public SyntaxToken? IdentifierAt(string path, int at) =>
        trees.GetValueOrDefault(path)?.GetRoot().FindToken(at, findInsideTrivia: true) is { } token
        && token.IsKind(SyntaxKind.IdentifierToken) && token.SpanStart == at && token.Parent is not XmlNameSyntax ? token : null;

    public Build With(Rewrite rewrite)
    {
        var (edited, editedTrees) = (compilation, new Dictionary<string, SyntaxTree>(trees));
        foreach (var path in rewrite.Paths.Where(trees.ContainsKey))
            edited = edited.ReplaceSyntaxTree(trees[path], editedTrees[path] = rewrite.Apply(trees[path]));
        return new(name, edited, editedTrees);
    }

    /// <summary>The newest framework in Debug comes first. Builds that compile the same code count once.</summary>
    public static async Task<List<Build>> All(Input debug, Options options)
    {
        IEnumerable<Project> Own(Solution solution) => solution.Projects.Where(p => p.FilePath == options.Target && p.HasDocuments);
        var newest = Own(Frameworks.KeepOne(debug.Solution, null)).SingleOrDefault() ?? throw new InputException("renames needs a .csproj");
        var main = (await newest.GetCompilationAsync())!;
        var parse = (CSharpParseOptions)newest.ParseOptions!.WithDocumentationMode(DocumentationMode.Diagnose);
        var generated = main.SyntaxTrees.Where(t => !debug.IsAuthored(t.FilePath)).ToList();
        // The project's NoWarn would hide documentation that a rename breaks.
        var empty = main.RemoveAllSyntaxTrees().WithOptions(main.Options
            .WithSpecificDiagnosticOptions([]).WithGeneralDiagnosticOption(ReportDiagnostic.Default).WithSyntaxTreeOptionsProvider(null));

        // Builds share a file's tree where they agree on the symbols that it tests.
        var (texts, parsed) = (new Dictionary<string, SourceText>(), new Dictionary<(string, string), SyntaxTree>());
        SyntaxTree Parse(string path, IEnumerable<string> defines)
        {
            var text = texts[path] = texts.GetValueOrDefault(path) ?? Rewrite.Read(path);
            var tested = Condition().Matches(text.ToString()).SelectMany(line => Regex.Split(line.Value, @"\W+")).Intersect(defines).ToList();
            var key = (path, string.Join(';', tested));
            return parsed[key] = parsed.GetValueOrDefault(key) ?? CSharpSyntaxTree.ParseText(text, parse.WithPreprocessorSymbols(tested), path);
        }

        var builds = new List<Build>();
        var projects = Own(debug.Solution).OrderBy(p => p.Id != newest.Id).Select(p => (p, "Debug")).ToList();
        var listed = Regex.Match(File.ReadAllText(options.Target), "<Configurations>(.*?)<").Groups[1].Value.Split(';', StringSplitOptions.TrimEntries);
        foreach (var other in listed.Prepend("Release").Except(["", "Debug", "$(Configurations)"]))
            projects.AddRange(Own((await Input.Load(options, other)).Solution).Select(p => (p, other)));
        foreach (var (project, configuration) in projects)
        {
            var trees = project.Documents.Select(d => d.FilePath!).Where(debug.IsAuthored).Distinct().Order(StringComparer.Ordinal)
                .ToDictionary(path => path, path => Parse(path, project.ParseOptions!.PreprocessorSymbolNames));
            if (!builds.Any(other => other.Trees.Values.SequenceEqual(trees.Values)))
                builds.Add(new($"{Frameworks.Of(project)} {configuration}".Trim(), empty.AddSyntaxTrees(trees.Values.Concat(generated)), trees));
        }
        return builds;
    }

    [GeneratedRegex(@"^\s*#\s*(el)?if\b.*", RegexOptions.Multiline)]
    private static partial Regex Condition();
}

/// <summary>Words replaced in files, and how places move with them.</summary>
sealed partial class Rewrite
{
    readonly Dictionary<string, List<TextChange>> changes = [];
    readonly Dictionary<SyntaxTree, SyntaxTree> applied = [];

    public IEnumerable<string> Paths => changes.Keys;
    public IEnumerable<(string Path, TextChange Change)> All => changes.SelectMany(file => file.Value.Select(change => (file.Key, change)));

    public static SourceText Read(string path)
    {
        using var stream = File.OpenRead(path);
        return SourceText.From(stream);
    }

    [GeneratedRegex(@"@?\w+")]
    public static partial Regex Word();

    /// <summary>A file's changes must come in order.</summary>
    public void Add(string path, TextChange change) => (changes[path] = changes.GetValueOrDefault(path) ?? []).Add(change);

    /// <summary>False if the texts differ in more than words.</summary>
    public bool AddDifference(string path, string before, string after)
    {
        if (!Word().Split(before).SequenceEqual(Word().Split(after))) return false;
        foreach (var (old, now) in Word().Matches(before).Zip(Word().Matches(after)))
            if (old.Value != now.Value) Add(path, new(new(old.Index, old.Length), now.Value));
        return true;
    }

    public SyntaxTree Apply(SyntaxTree tree) => applied[tree] = applied.GetValueOrDefault(tree)
        ?? CSharpSyntaxTree.ParseText(tree.GetText().WithChanges(changes[tree.FilePath]), (CSharpParseOptions)tree.Options, tree.FilePath);

    public int Forward(string path, int at) =>
        at + (changes.GetValueOrDefault(path)?.TakeWhile(c => c.Span.End <= at).Sum(c => c.NewText!.Length - c.Span.Length) ?? 0);

    public TextSpan Forward(string path, TextSpan span) => TextSpan.FromBounds(Forward(path, span.Start), Forward(path, span.End));

    public int Back(string path, int at)
    {
        foreach (var change in changes.GetValueOrDefault(path) ?? [])
            if (change.Span.Start + change.NewText!.Length <= at) at -= change.NewText.Length - change.Span.Length;
            else break;
        return at;
    }
}
