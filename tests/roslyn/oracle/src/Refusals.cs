using System.Text.RegularExpressions;

/// <summary>Whether the reason for refusing a rename is true; null where Roslyn cannot tell.</summary>
sealed class Refusals(Input input, List<Build> builds, RenameJudge judge, Renames.Pick pick)
{
    readonly ISymbol symbol = RenameJudge.Meaning(pick.Build.Model(pick.Path), pick.Token).First();

    public (bool? IsTrue, string Why) Judge(string reason)
    {
        if (reason.Contains("cannot be proved")) return Doubts(reason);
        if (reason.Contains("outside the solution"))
            return Family().FirstOrDefault(IsExternal) is { } external ? (true, $"it is tied to {external}")
                : symbol.IsOverride && Family().Count == 1 ? (true, "it overrides a member of a missing library")
                : (false, "it overrides and implements nothing external");
        if (reason.Contains("is declared by the library"))
            return (symbol is INamespaceSymbol space && pick.Build.Compilation.GetCompilationNamespace(space)!.Locations.Any(l => l.IsInMetadata), "by the references' namespaces");
        if (reason.Contains("stands in for a type"))
        {
            var type = symbol as INamedTypeSymbol ?? symbol.ContainingType;
            var namesakes = builds.SelectMany(b => b.Compilation.GetTypesByMetadataName($"{type.ContainingNamespace}.{type.MetadataName}"));
            return (namesakes.Any(IsExternal), "by the references' types");
        }

        if (Naive(pick).First is not { } fault)
            return Places(reason).Any(p => builds.Any(b => b.IdentifierAt(p.Path, p.At) is { Parent: not SimpleNameSyntax } other && other.ValueText == pick.NewName))
                ? (true, "the other declaration exists, though a plain rename is harmless")
                : (reason.StartsWith("conflict") && !reason.Contains("anonymous type") ? false : null, "a plain rename is harmless");
        // A fault that any name would cause says nothing about this one.
        return !pick.IsFresh && Naive(pick with { NewName = "Zq" + pick.Name }).First == fault
            ? (null, $"a plain rename to any name gives {fault}")
            : (true, $"a plain rename gives {fault}");
    }

    static bool IsExternal(ISymbol symbol) => symbol.Locations.All(l => l.IsInMetadata);

    IEnumerable<(string Path, int At, string Text)> Places(string reason) =>
        from Match place in Regex.Matches(reason, @"(\S+\.cs)(?: L|:)(\d+):(\d+)(\? [^:]*)?")
        let path = Path.GetFullPath(place.Groups[1].Value, input.Root)
        let at = judge.Offset(path, int.Parse(place.Groups[2].Value), int.Parse(place.Groups[3].Value))
        where at != null
        select (path, at.Value, place.Value);

    /// <summary>One true doubt is reason enough.</summary>
    (bool?, string) Doubts(string reason)
    {
        bool IsUncertain(Build build, string path, int at) =>
            build.IdentifierAt(path, at)?.Parent is SimpleNameSyntax name && build.Model(path).GetSymbolInfo(name).Symbol is null or IErrorTypeSymbol;
        var verdicts = Places(reason).Select(p => (p.Text, IsTrue:
            p.Text.Contains("no framework") ? !builds.Any(b => b.Compiles(p.Path, p.At))
            : p.Text.Contains("not bound") ? builds.Any(b => IsUncertain(b, p.Path, p.At))
            : (bool?)null)).ToList();
        var (right, wrong) = (verdicts.Count(v => v.IsTrue == true), verdicts.Where(v => v.IsTrue == false).Select(v => v.Text).ToList());
        var why = $"{right} of {verdicts.Count} places confirmed{string.Concat(wrong.Take(3).Select(text => $"; untrue: {text}"))}";
        return (right > 0 ? true : wrong.Count > 0 && wrong.Count == verdicts.Count ? false : null, why);
    }

    /// <summary>The same in every build. A constructor goes by its type's name.</summary>
    static string Identity(ISymbol symbol) => Symbols.Definition(symbol) switch
    {
        IMethodSymbol { MethodKind: MethodKind.Constructor or MethodKind.StaticConstructor or MethodKind.Destructor } method => Identity(method.ContainingType),
        var it and (ILocalSymbol or IParameterSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction }) => $"{it.Locations.FirstOrDefault()?.GetLineSpan()}",
        var it => it.GetDocumentationCommentId() ?? "",
    };

    /// <summary>The symbol, and all that overrides and implementations tie to it in any build.</summary>
    List<ISymbol> Family()
    {
        var ties = builds.SelectMany(b => RenameJudge.Ties(b, [pick.Name]))
            .SelectMany(tie => new[] { (From: tie.Member, To: tie.Base), (From: tie.Base, To: tie.Member) }).ToLookup(tie => Identity(tie.From), tie => tie.To);
        var (family, seen) = (new List<ISymbol> { symbol }, new HashSet<string> { Identity(symbol) });
        for (var i = 0; i < family.Count; i++) family.AddRange(ties[Identity(family[i])].Where(other => seen.Add(Identity(other))));
        return family;
    }

    /// <summary>What goes wrong when every name of the family is replaced without a check.</summary>
    RenameJudge.Faults Naive(Renames.Pick rename)
    {
        var (family, rewrite) = (Family().Select(Identity).ToHashSet(), new Rewrite());
        // A parameter's named arguments can be anywhere; its other uses, and a local's, are in its file.
        bool MayMean(SyntaxToken token) =>
            symbol is not (ILocalSymbol or IParameterSymbol) || token.SyntaxTree!.FilePath == pick.Path || token.Parent!.Parent is NameColonSyntax;
        foreach (var (path, at) in judge.Mentions(pick.Name).OrderBy(place => place.At))
        {
            var readings = builds.Where(b => b.IdentifierAt(path, at) is { } token && MayMean(token)).DistinctBy(b => b.Trees[path]);
            if (readings.FirstOrDefault(b => RenameJudge.Meaning(b.Model(path), b.IdentifierAt(path, at)!.Value).Select(Identity).Any(family.Contains)) is { } build)
                rewrite.Add(path, new(build.IdentifierAt(path, at)!.Value.Span, rename.NewName));
        }
        return judge.Compare(rename, rewrite, new());
    }
}
