using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.Text;

/// <summary>A project under one framework and one configuration.</summary>
sealed class Build(Compiled project, string configuration, Func<string, bool> isAuthored)
{
    static readonly System.Runtime.CompilerServices.ConditionalWeakTable<SyntaxTree, TextSpan[]> Inactive = [];
    readonly Dictionary<string, SemanticModel> models = [];
    readonly Dictionary<string, SyntaxTree> trees =
        project.Written.SyntaxTrees.Where(t => isAuthored(t.FilePath)).OrderBy(t => t.FilePath, StringComparer.Ordinal).ToDictionary(t => t.FilePath);

    public string Name => $"{project.Title} {configuration}";
    public Compiled Project => project;
    public Compilation Compilation => project.Compilation;
    /// <summary>The project's newest framework, in Debug.</summary>
    public bool IsMain => project.IsMain && configuration == "Debug";
    /// <summary>The authored files, by full path.</summary>
    public Dictionary<string, SyntaxTree> Trees => trees;

    public SemanticModel Model(string path) =>
        models.TryGetValue(path, out var model) ? model : models[path] = Compilation.GetSemanticModel(trees[path]);

    public static TextSpan[] SwitchedOff(SyntaxTree tree) => Inactive.GetValue(tree, t =>
        [.. t.GetRoot().DescendantTrivia(node => node.ContainsDirectives).Where(v => v.IsKind(SyntaxKind.DisabledTextTrivia)).Select(v => v.Span)]);

    public bool Compiles(string path, int at) => trees.TryGetValue(path, out var tree) && !SwitchedOff(tree).Any(span => span.Contains(at));

    /// <summary>Null in a string, in a comment's prose and in code that is switched off.</summary>
    public SyntaxToken? IdentifierAt(string path, int at) =>
        trees.GetValueOrDefault(path)?.GetRoot().FindToken(at, findInsideTrivia: true) is { } token
        && token.IsKind(SyntaxKind.IdentifierToken) && token.SpanStart == at && token.Parent is not XmlNameSyntax ? token : null;

    public Build With(Compiled edited, Func<string, bool> isOnDisk) => new(edited, configuration, isOnDisk);

    public Build With(Rewrite rewrite) => new(rewrite.Apply(project), configuration, trees.ContainsKey);

    /// <summary>Debug comes first. Another configuration counts where it compiles other code.</summary>
    public static async Task<List<Build>> All(Input debug, Options options)
    {
        var builds = debug.Projects.Select(project => new Build(project, "Debug", debug.IsAuthored)).ToList();
        var listed = Regex.Match(File.ReadAllText(options.Target), "<Configurations>(.*?)<").Groups[1].Value.Split(';', StringSplitOptions.TrimEntries);
        foreach (var configuration in listed.Prepend("Release").Except(["", "Debug", "$(Configurations)"]))
            foreach (var project in (await Input.Load(options, configuration)).Projects)
            {
                var build = new Build(project, configuration, debug.IsAuthored);
                if (!builds.Any(build.HasSameCodeAs)) builds.Add(build);
            }
        return builds;
    }

    bool HasSameCodeAs(Build other) =>
        Project.Title == other.Project.Title && trees.Keys.SequenceEqual(other.trees.Keys)
        && trees.All(file => SwitchedOff(file.Value).SequenceEqual(SwitchedOff(other.trees[file.Key])));
}

/// <summary>Words replaced in files, and how places move with them.</summary>
sealed partial class Rewrite
{
    readonly Dictionary<string, List<TextChange>> changes = [];
    readonly Dictionary<Compilation, Compiled> applied = [];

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

    public Compiled Apply(Compiled project) => project.Edited(
        tree => changes.TryGetValue(tree.FilePath, out var words) ? tree.WithChangedText(tree.GetText().WithChanges(words)) : tree, applied);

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
