using System.Text.Json.Nodes;

/// <summary>
/// `renames --markup`: seeded renames of the components, parameters and members that Razor files use. After each, the
/// Razor generator runs again on the files as they are on disk, and the whole project is compiled.
/// </summary>
sealed class MarkupRenames(Input input, Compiled project)
{
    sealed record Pick(string Kind, string Path, int Line, int Column, string Name)
    {
        public string NewName => (char.IsUpper(Name[0]) ? "Zq" : "zq") + Name;
    }

    static readonly string[] Kinds = ["component", "parameter", "member"];

    readonly Dictionary<string, string> originals = project.AdditionalFiles.Select(file => file.Path).Concat(project.Written.SyntaxTrees.Select(tree => tree.FilePath))
        .Where(input.IsAuthored).Distinct().ToDictionary(path => path, File.ReadAllText);
    readonly Dictionary<string, List<string>> knownBindings = [];

    public static void Run(Input input, Options options, Action<object> emit)
    {
        var project = input.Projects.FirstOrDefault(p => p.Path == options.Target && p.Generators != null) ?? throw new InputException("--markup needs a project with Razor files");
        var judge = new MarkupRenames(input, project);
        var picks = judge.Picks(options.Count, options.Seed).ToList();
        emit(new
        {
            builds = new[] { project.Errors().Count == 0 ? project.Title : $"{project.Title} (in part)" },
            leftOut = Array.Empty<string>(),
            picks = picks.Select(p => new { kind = p.Kind, symbol = judge.Selector(p, p.Name), name = p.Name, newName = p.NewName, fresh = true }),
        });
        while (Console.ReadLine() is { } line)
        {
            var request = JsonNode.Parse(line)!;
            emit(request["refusal"] is null ? judge.Judge(picks[(int)request["pick"]!]) : new { isTrue = (bool?)null, why = "refusals in markup are not judged" });
        }
    }

    string Selector(Pick pick, string name) => pick.Kind == "component"
        ? $"{input.Relative(Path.Combine(Path.GetDirectoryName(pick.Path)!, name + ".razor"))}:1:1"
        : $"{input.Relative(pick.Path)}:{pick.Line}:{(name == pick.Name ? pick.Column : name)}";

    /// <summary>The kinds take turns, and nothing is picked twice.</summary>
    IEnumerable<Pick> Picks(int count, int seed)
    {
        var used = new HashSet<ISymbol>(SymbolEqualityComparer.Default);
        foreach (var tree in project.Compilation.SyntaxTrees)
        {
            if (RazorFile.PathOf(tree) is not { } path) continue;
            var model = project.Compilation.GetSemanticModel(tree);
            var file = new RazorFile(model, path);
            var names = tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>().Where(name => file.Place(name.Identifier) != null);
            used.UnionWith(names.Select(name => model.GetSymbolInfo(name).Symbol).Concat(file.Unmapped().Select(use => use.Symbol)).OfType<ISymbol>().Select(Symbols.Definition));
        }
        var random = new Random(seed);
        var all = used.Select(PickOf).OfType<Pick>().Distinct().OrderBy(p => p.Path, StringComparer.Ordinal).ThenBy(p => p.Line).ThenBy(p => p.Name, StringComparer.Ordinal);
        var turns = all.GroupBy(p => p.Kind).SelectMany(kind => kind.OrderBy(_ => random.Next()).Select((pick, turn) => (pick, turn)));
        return turns.OrderBy(it => it.turn).ThenBy(it => Array.IndexOf(Kinds, it.pick.Kind)).Select(it => it.pick).Take(count);
    }

    Pick? PickOf(ISymbol symbol)
    {
        if (!SymbolEqualityComparer.Default.Equals(symbol.ContainingAssembly, project.Compilation.Assembly) || !symbol.CanBeReferencedByName || symbol.ContainingType is { IsAnonymousType: true }) return null;
        var places = symbol.Locations.Where(place => place.IsInSource).ToList();
        if (symbol is INamedTypeSymbol { ContainingType: null })
            return places.Select(place => RazorFile.PathOf(place.SourceTree!)).FirstOrDefault(path => Path.GetFileName(path) == symbol.Name + ".razor") is { } file
                ? new("component", file, 1, 1, symbol.Name) : null;
        // What a library declares first cannot be renamed.
        if (symbol is not (IPropertySymbol or IFieldSymbol or IMethodSymbol { MethodKind: MethodKind.Ordinary }) || symbol.IsOverride || places is not [var declared, ..]) return null;
        var span = declared.GetMappedLineSpan();
        // What an imports file injects is declared anew in each class below it.
        if (!originals.ContainsKey(span.Path) || span.Path.EndsWith("Imports.razor") || span.Path.EndsWith("Imports.cshtml")) return null;
        var isParameter = symbol.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "ParameterAttribute");
        return new(isParameter ? "parameter" : "member", span.Path, span.StartLinePosition.Line + 1, span.StartLinePosition.Character + 1, symbol.Name);
    }

    object Judge(Pick pick)
    {
        var after = FromDisk(pick);
        var known = project.Errors().CountBy(error => error.Id).ToDictionary();
        var errors = after.Errors().GroupBy(error => error.Id).Where(kind => kind.Count() > known.GetValueOrDefault(kind.Key)).Select(kind => kind.First().ToString());

        // Only code that has one of the two names can have come to mean something else.
        var bindings = new List<string>();
        var now = after.Compilation.SyntaxTrees.ToLookup(tree => AsBefore(tree.FilePath));
        foreach (var tree in project.Compilation.SyntaxTrees.Where(tree => tree.GetText().ToString().Contains(pick.Name)))
        {
            var before = knownBindings[tree.FilePath] = knownBindings.GetValueOrDefault(tree.FilePath) ?? Bindings(project, tree);
            var renamed = now[tree.FilePath].FirstOrDefault() is { } same ? Bindings(after, same) : [];
            var (was, becomes) = before.Zip(renamed).FirstOrDefault(pair => pair.First != pair.Second);
            if (was != null) bindings.Add($"in {tree.FilePath}, {was} became {becomes}");
            else if (before.Count != renamed.Count) bindings.Add($"{tree.FilePath} had {before.Count} names, and has {renamed.Count}");
        }
        var text = originals.Keys.Where(path => !AsBefore(File.ReadAllText(Moved(pick, path))).Equals(originals[path], StringComparison.OrdinalIgnoreCase));
        return new { symbol = Selector(pick, pick.NewName), text = text.Select(path => $"{input.Relative(path)} differs in more than the name"), errors, warnings = Array.Empty<string>(), bindings };
    }

    /// <summary>A new name is the old one with a prefix that no other name has.</summary>
    static string AsBefore(string text) => text.Replace("zq-", "").Replace("Zq", "").Replace("zq", "");

    static string Moved(Pick pick, string path) =>
        File.Exists(path) ? path : Path.Combine(Path.GetDirectoryName(path)!, pick.NewName + Path.GetFileName(path)[pick.Name.Length..]);

    static List<string> Bindings(Compiled compiled, SyntaxTree tree)
    {
        var model = compiled.Compilation.GetSemanticModel(tree);
        var names = tree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>().Where(name => name.Parent is not NameEqualsSyntax { Parent: AnonymousObjectMemberDeclaratorSyntax });
        return [.. names.Select(name => model.GetSymbolInfo(name).Symbol).Select(symbol => AsBefore($"{symbol?.Kind} {symbol?.ToDisplayString()}"))];
    }

    Compiled FromDisk(Pick pick)
    {
        bool HasChanged(string path) => originals.TryGetValue(path, out var text) && (!File.Exists(path) || File.ReadAllText(path) != text);
        var written = project.Written;
        foreach (var tree in written.SyntaxTrees.Where(tree => HasChanged(tree.FilePath)))
            written = written.ReplaceSyntaxTree(tree, CSharpSyntaxTree.ParseText(Rewrite.Read(Moved(pick, tree.FilePath)), project.ParseOptions, Moved(pick, tree.FilePath)));
        var generators = project.Generators!;
        foreach (var file in project.AdditionalFiles.Where(file => HasChanged(file.Path)))
            generators = generators.ReplaceAdditionalText(file, new Compiler.AdditionalFile(Moved(pick, file.Path)) { Origin = file.Path });
        return (project with { Generators = generators }).With(written);
    }
}
