using Microsoft.CodeAnalysis.Text;

/// <summary>Compares a renamed project with the original: its text, diagnostics, bindings and overrides.</summary>
sealed class RenameJudge
{
    public sealed class Faults
    {
        public readonly HashSet<string> Text = [], Errors = [], Warnings = [], Bindings = [];
        public int Builds;
        public string? First => Text.Concat(Errors).Concat(Bindings).Concat(Warnings).FirstOrDefault();
    }

    sealed record Unit(string Path, TextSpan Span);

    static readonly HashSet<string> Documentation =
        ["CS0419", "CS1570", "CS1571", "CS1572", "CS1573", "CS1574", "CS1580", "CS1581", "CS1584", "CS1710", "CS1711", "CS1712", "CS1723", "CS1734", "CS1735"];
    /// <summary>Code can use these without spelling them.</summary>
    public static readonly HashSet<string> CalledByPattern =
    [
        "GetEnumerator", "GetAsyncEnumerator", "MoveNext", "MoveNextAsync", "Current", "Dispose", "DisposeAsync", "Add", "Deconstruct",
        "GetAwaiter", "GetResult", "IsCompleted", "Length", "Count", "Slice", "GetPinnableReference", "AppendLiteral", "AppendFormatted",
        "Select", "SelectMany", "Where", "Join", "GroupJoin", "GroupBy", "OrderBy", "OrderByDescending", "ThenBy", "ThenByDescending", "Cast",
    ];

    readonly Input input;
    readonly List<Build> builds;
    readonly bool compilesWhole;
    readonly Dictionary<string, SourceText> texts;
    readonly ILookup<string, (string Path, int At)> words;
    readonly Dictionary<(Build, Unit?), HashSet<string>> knownDiagnostics = [];
    readonly Dictionary<(Build, Unit), List<(int At, string Target)>> knownBindings = [];
    readonly Rewrite unchanged = new();

    public RenameJudge(Input input, List<Build> builds, bool compilesWhole)
    {
        (this.input, this.builds, this.compilesWhole) = (input, builds, compilesWhole);
        texts = builds.SelectMany(b => b.Trees).DistinctBy(file => file.Key).ToDictionary(file => file.Key, file => file.Value.GetText());
        words = texts.SelectMany(file => Rewrite.Word().Matches(file.Value.ToString()).Select(word => (Text: word.Value.TrimStart('@'), Place: (file.Key, word.Index))))
            .ToLookup(word => word.Text, word => word.Place);
    }

    public static string[] Spellings(string name) => name.EndsWith("Attribute") ? [name, name[..^"Attribute".Length]] : [name];

    public IEnumerable<(string Path, int At)> Mentions(string name) => Spellings(name).SelectMany(word => words[word]);

    public int? Offset(string path, int line, int column) =>
        texts.TryGetValue(path, out var text) && line <= text.Lines.Count ? text.Lines[line - 1].Start + column - 1 : null;

    string Show(string path, int at) => texts.GetValueOrDefault(path)?.Lines.GetLinePosition(at) is { } place
        ? $"{input.Relative(path)}:{place.Line + 1}:{place.Character + 1}" : $"{path}@{at}";

    /// <summary>What a name declares or uses; the candidates where Roslyn cannot decide.</summary>
    public static IEnumerable<ISymbol> Meaning(SemanticModel model, SyntaxToken name) =>
        name.Parent is SimpleNameSyntax ? Targets(model.GetSymbolInfo(name.Parent)) : model.GetDeclaredSymbol(name.Parent!) is { } declared ? [declared] : [];

    static IEnumerable<ISymbol> Targets(SymbolInfo info) => info.Symbol is { } symbol ? [symbol] : info.CandidateSymbols;

    public (Rewrite, Faults) OnDisk(Renames.Pick pick)
    {
        var (rewrite, faults) = (new Rewrite(), new Faults());
        foreach (var (path, text) in texts)
        {
            var now = File.Exists(path) ? Rewrite.Read(path) : SourceText.From("");
            if (!now.ContentEquals(text) && !rewrite.AddDifference(path, text.ToString(), now.ToString()))
                faults.Text.Add($"{input.Relative(path)} differs in more than words");
        }
        foreach (var (path, change) in rewrite.All)
        {
            var (at, old) = (change.Span.Start, texts[path].ToString(change.Span));
            if (NamesGeneratedCode(path, at) && old.Contains(pick.Name, StringComparison.OrdinalIgnoreCase)) continue;
            if (!Spellings(pick.Name).Contains(old.TrimStart('@')) || !Spellings(pick.NewName).Contains(change.NewText!.TrimStart('@')))
                faults.Text.Add($"{old} became {change.NewText} at {Show(path, at)}");
            else if (!builds.Any(b => b.IdentifierAt(path, at) != null) && !IsDormantIdentifier(path, at))
                faults.Text.Add($"{Show(path, at)} changed, but is an identifier in no build");
        }
        if (!rewrite.All.Any(it => it.Path == pick.Path && it.Change.Span == pick.Token.Span)) faults.Text.Add("the declaration keeps its name");
        return (rewrite, Compare(pick, rewrite, faults));
    }

    /// <summary>In code that no build compiles, as far as its line alone shows. What it means there is not judged.</summary>
    bool IsDormantIdentifier(string path, int at)
    {
        var line = texts[path].Lines.GetLineFromPosition(at);
        var token = CSharpSyntaxTree.ParseText(line.ToString()).GetRoot().FindToken(at - line.Start, findInsideTrivia: true);
        return !builds.Any(b => b.Compiles(path, at)) && token.IsKind(SyntaxKind.IdentifierToken) && token.SpanStart == at - line.Start;
    }

    /// <summary>A generator may derive a name from the one that is renamed, as `ListOrder` from `Order`.</summary>
    bool NamesGeneratedCode(string path, int at) => builds.Any(build =>
        build.IdentifierAt(path, at) is { } name && Meaning(build.Model(path), name).Any(IsGenerated));

    bool IsGenerated(ISymbol symbol) => symbol.Locations.Length > 0 && symbol.Locations.All(l => l.IsInSource && !texts.ContainsKey(l.SourceTree.FilePath));

    /// <summary>Errors in generated code, or with `--whole` in any code. Those that a build had before are known by their number.</summary>
    void CompileAgain(Build before, Rewrite rewrite, Faults faults)
    {
        if (!compilesWhole && before.Project.Generators is null) return;
        var after = rewrite.Apply(before.Project);
        var generated = after.Compilation.SyntaxTrees.Except(after.Written.SyntaxTrees);
        var errors = compilesWhole ? after.Errors()
            : Input.Errors(after.GeneratorDiagnostics.Concat(generated.SelectMany(tree => after.Compilation.GetSemanticModel(tree).GetDiagnostics())));
        var known = before.Project.Errors().CountBy(error => error.Id).ToDictionary();
        foreach (var kind in errors.GroupBy(error => error.Id).Where(kind => kind.Count() > known.GetValueOrDefault(kind.Key)))
            faults.Errors.Add($"{kind.First()} under {before.Name}");
    }

    public Faults Compare(Renames.Pick pick, Rewrite rewrite, Faults faults)
    {
        var judged = new HashSet<string>();
        var declaresWidely = rewrite.All.Any(it => builds.Any(b => b.IdentifierAt(it.Path, it.Change.Span.Start) is { } name && DeclaresWidely(name)));
        foreach (var before in builds)
        {
            CompileAgain(before, rewrite, faults);
            var isMain = before.IsMain;
            List<SyntaxToken> In(IEnumerable<(string Path, int At)> places) => [.. places.Select(p => before.IdentifierAt(p.Path, p.At)).OfType<SyntaxToken>()];
            var changed = In(rewrite.All.Select(it => (it.Path, it.Change.Span.Start)));
            var mentions = In(Mentions(pick.Name).Concat(Mentions(pick.NewName)));
            // While only locals and parameters are declared anew, other members can notice it only in a named argument.
            var isLocal = !declaresWidely;
            if (isLocal) mentions.RemoveAll(t => t.Parent!.Parent is not NameColonSyntax);
            var tokens = changed.Union(mentions).ToList();
            var units = tokens.Select(t => UnitOf(t.Parent!)).Distinct().ToList();
            var headers = isLocal ? [] : tokens.SelectMany(t => t.Parent!.Ancestors().OfType<TypeDeclarationSyntax>()).Distinct().Select(UnitOf);
            var preprocessing = units.Union(headers).Select(u => $"{u}{string.Concat(Build.SwitchedOff(before.Trees[u.Path]).Where(u.Span.OverlapsWith))}");
            // Each framework has references of its own, so only its other configurations can repeat it.
            if (units.Count == 0 || !judged.Add(before.Project.Title + string.Concat(preprocessing))) continue;

            Unit Whole(string path) => new(path, new(0, texts[path].Length));
            if (isMain && !isLocal && pick.Kind is "method" or "property" or "field" && CalledByPattern.Overlaps([pick.Name, pick.NewName]))
                units = [.. before.Trees.Keys.Select(Whole)];
            else if (isMain && pick.Kind == "namespace")
                units = [.. units.Select(u => Whole(u.Path)).Distinct()];

            faults.Builds++;
            var (after, under) = (before.With(rewrite), $" under {before.Name}");
            var results = units.Select(unit => (unit, model: after.Model(unit.Path), span: rewrite.Forward(unit.Path, unit.Span))).ToList().AsParallel().AsOrdered()
                .Select(it => (it.unit, diagnostics: it.model.GetDiagnostics(it.span), bindings: Bindings(it.model, it.span, rewrite))).ToList();
            foreach (var (unit, diagnostics, bindings) in results)
            {
                AddNew(diagnostics, unit, () => before.Model(unit.Path).GetDiagnostics(unit.Span));
                var known = knownBindings[(before, unit)] = knownBindings.GetValueOrDefault((before, unit)) ?? Bindings(before.Model(unit.Path), unit.Span, unchanged);
                if (known.Count != bindings.Count) faults.Bindings.Add($"the code at {Show(unit.Path, unit.Span.Start)} parses differently{under}");
                else faults.Bindings.UnionWith(known.Zip(bindings).Where(it => it.First != it.Second)
                    .Select(it => $"{Show(unit.Path, it.First.At)} meant [{it.First.Target}], now [{it.Second.Target}]{under}"));
            }
            if (isLocal) continue;
            if (isMain) AddNew(after.Compilation.GetDeclarationDiagnostics(), null, () => before.Compilation.GetDeclarationDiagnostics());
            var (oldLinks, newLinks) = (Links(before, unchanged), Links(after, rewrite));
            faults.Bindings.UnionWith(oldLinks.Except(newLinks).Select(link => $"lost: {link}{under}").Concat(newLinks.Except(oldLinks).Select(link => $"gained: {link}{under}")));

            List<string> Links(Build build, Rewrite moves) =>
                [.. Ties(build, [pick.Name, pick.NewName]).Select(tie => $"{Key(tie.Member, moves)} overrides or implements {Key(tie.Base, moves)}")];

            void AddNew(IEnumerable<Diagnostic> diagnostics, Unit? unit, Func<IEnumerable<Diagnostic>> baseline)
            {
                foreach (var diagnostic in diagnostics.Where(d => d.Severity >= DiagnosticSeverity.Warning))
                {
                    var known = knownDiagnostics[(before, unit)] = knownDiagnostics.GetValueOrDefault((before, unit)) ?? [.. baseline().Select(d => Key(d, unchanged))];
                    if (known.Contains(Key(diagnostic, rewrite))) continue;
                    var isError = diagnostic.DefaultSeverity == DiagnosticSeverity.Error || Documentation.Contains(diagnostic.Id);
                    (isError ? faults.Errors : faults.Warnings).Add($"{Key(diagnostic, rewrite)}{under}: {diagnostic.GetMessage()}");
                }
            }
        }
        return faults;
    }

    static bool DeclaresWidely(SyntaxToken name) => name.Parent switch
    {
        MemberDeclarationSyntax or TypeParameterSyntax => true,
        VariableDeclaratorSyntax variable => variable.Parent!.Parent is BaseFieldDeclarationSyntax,
        ParameterSyntax parameter => parameter.Parent!.Parent is TypeDeclarationSyntax,
        var node => node!.FirstAncestorOrSelf<MemberDeclarationSyntax>() is null or BaseNamespaceDeclarationSyntax,
    };

    /// <summary>The member around a node, with its documentation; of a type or a namespace, only the header.</summary>
    static Unit UnitOf(SyntaxNode node)
    {
        var unit = node.AncestorsAndSelf().First(n => n is MemberDeclarationSyntax or UsingDirectiveSyntax or CompilationUnitSyntax or AttributeListSyntax { Parent: CompilationUnitSyntax });
        var end = unit switch
        {
            BaseTypeDeclarationSyntax { OpenBraceToken.RawKind: not 0 } type => type.OpenBraceToken.SpanStart,
            BaseNamespaceDeclarationSyntax space => space.Name.Span.End,
            _ => unit.Span.End,
        };
        return new(node.SyntaxTree.FilePath, TextSpan.FromBounds(unit.FullSpan.Start, end));
    }

    List<(int At, string Target)> Bindings(SemanticModel model, TextSpan span, Rewrite moves)
    {
        IEnumerable<ISymbol?>? Used(SyntaxNode node) => node switch
        {
            SimpleNameSyntax or BaseObjectCreationExpressionSyntax or ConstructorInitializerSyntax or ElementAccessExpressionSyntax => Targets(model.GetSymbolInfo(node)),
            CommonForEachStatementSyntax loop when model.GetForEachStatementInfo(loop) is var info => [info.GetEnumeratorMethod, info.MoveNextMethod, info.CurrentProperty, info.DisposeMethod],
            InitializerExpressionSyntax list when list.IsKind(SyntaxKind.CollectionInitializerExpression) => list.Expressions.Select(e => model.GetCollectionInitializerSymbolInfo(e).Symbol),
            _ => null,
        };
        return [.. from node in model.SyntaxTree.GetRoot().DescendantNodes(span, descendIntoTrivia: true)
                   where span.Contains(node.Span) && !node.Ancestors().Any(n => n is DirectiveTriviaSyntax)
                   let used = Used(node)
                   where used != null
                   select (moves.Back(model.SyntaxTree.FilePath, node.SpanStart), string.Join(", ", used.OfType<ISymbol>().Select(s => Key(s, moves)).Order(StringComparer.Ordinal)))];
    }

    /// <summary>Every override and implementation in the project of a member with one of these names.</summary>
    public static IEnumerable<(ISymbol Member, ISymbol Base)> Ties(Build build, string[] names)
    {
        foreach (var type in Symbols.TypesIn(build.Compilation.Assembly.GlobalNamespace))
        {
            foreach (var member in names.Where(type.MemberNames.Contains).SelectMany(name => type.GetMembers(name)))
                if (((member as IMethodSymbol)?.OverriddenMethod ?? (member as IPropertySymbol)?.OverriddenProperty ?? (ISymbol?)(member as IEventSymbol)?.OverriddenEvent) is { } overridden)
                    yield return (member, overridden);
            foreach (var member in type.AllInterfaces.SelectMany(it => names.SelectMany(name => it.GetMembers(name))))
                if (type.FindImplementationForInterfaceMember(member) is { } implementation)
                    yield return (implementation, member);
        }
    }

    string Key(Diagnostic diagnostic, Rewrite moves) => $"{diagnostic.Id} at {Key(diagnostic.Location, moves)}";

    string Key(Location place, Rewrite moves) => place.SourceTree?.FilePath is { } path ? Show(path, moves.Back(path, place.SourceSpan.Start)) : "no place";

    /// <summary>Where a symbol was declared before the rename, or a library symbol's id.</summary>
    string Key(ISymbol symbol, Rewrite moves)
    {
        symbol = Symbols.Definition(symbol);
        if (symbol is IErrorTypeSymbol) return "unknown type";
        // Generated code has other places and names once the generators have run again.
        if (symbol is not INamespaceSymbol && IsGenerated(symbol)) return $"generated {symbol.Kind}{(symbol.ContainingType is { } type ? $" of {Key(type, moves)}" : "")}";
        if (symbol.Locations.FirstOrDefault(l => l.IsInSource && texts.ContainsKey(l.SourceTree.FilePath)) is { } place) return $"{symbol.Kind} {Key(place, moves)}";
        return symbol switch
        {
            IParameterSymbol parameter => $"{Key(parameter.ContainingSymbol, moves)} #{parameter.Ordinal}",
            IArrayTypeSymbol array => $"{Key(array.ElementType, moves)}[]",
            IPointerTypeSymbol pointer => $"{Key(pointer.PointedAtType, moves)}*",
            { ContainingType.IsTupleType: true } => symbol.Name,
            _ => symbol.GetDocumentationCommentId() ?? symbol.Kind.ToString(),
        };
    }
}
