/// <summary>Places to refactor, in a seeded order. The parts of this class say for each kind where it is legal.</summary>
sealed partial class Candidates
{
    /// <param name="Moves">A file to move first, and where to.</param>
    public sealed record Pick(string Tool, Dictionary<string, object> Arguments, bool IsLegal, string[]? Moves = null);

    readonly Input input;
    readonly List<Build> builds;
    readonly Build main;
    readonly Random random;
    readonly Dictionary<string, IEnumerator<Pick>> queues = [];
    readonly Lazy<ILookup<string, SimpleNameSyntax>> names;

    public Candidates(Input input, List<Build> builds, Random random)
    {
        (this.input, this.random) = (input, random);
        main = builds.Where(build => build.IsMain).MaxBy(build => build.Trees.Count)!;
        this.builds = [.. builds.Where(build => build.Project.Path == main.Project.Path)];
        names = new(() => Nodes<SimpleNameSyntax>().ToLookup(name => name.Identifier.ValueText));
    }

    /// <summary>Null once every place of that kind has been given.</summary>
    public Pick? Next(string kind)
    {
        if (!queues.TryGetValue(kind, out var queue))
            queues[kind] = queue = (kind switch
            {
                "change_signature" => Each<BaseMethodDeclarationSyntax>(ChangeSignature),
                "extract_method" => Each<StatementSyntax>(ExtractMethod),
                "extract_interface" => Each<TypeDeclarationSyntax>(ExtractInterface),
                "introduce_variable" => Each<ExpressionSyntax>(IntroduceVariable),
                "inline_variable" => Each<VariableDeclaratorSyntax>(InlineVariable),
                "inline_method" => Each<MethodDeclarationSyntax>(InlineMethod),
                "safe_delete" => Each<MemberDeclarationSyntax>(SafeDelete),
                "move_member" => Each<MemberDeclarationSyntax>(MoveMember),
                "move_type" => Each<BaseTypeDeclarationSyntax>(MoveToProject),
                "sync_namespace" => Each<CompilationUnitSyntax>(SyncNamespace),
                "make_async" => Each<MethodDeclarationSyntax>(MakeAsync),
                _ => throw new InputException($"no refactoring is called {kind}"),
            }).GetEnumerator();
        return queue.MoveNext() ? queue.Current : null;
    }

    IEnumerable<T> Nodes<T>() => main.Trees.Values.SelectMany(tree => tree.GetRoot().DescendantNodesAndSelf()).OfType<T>();

    IEnumerable<Pick> Each<T>(Func<T, Pick?> pick) where T : SyntaxNode
    {
        // A file that is linked from elsewhere belongs to other projects too.
        var nodes = Nodes<T>().Where(node => !input.Relative(node.SyntaxTree.FilePath).StartsWith("..")).ToArray();
        random.Shuffle(nodes);
        return nodes.Select(pick).OfType<Pick>();
    }

    SemanticModel Model(SyntaxNode node) => main.Model(node.SyntaxTree.FilePath);

    ISymbol? Meaning(SyntaxNode node) => Model(node).GetSymbolInfo(node).Symbol is { } symbol ? Symbols.Definition(symbol) : null;

    List<SimpleNameSyntax> Uses(ISymbol symbol) => [.. names.Value[symbol.Name].Where(name => Same(Meaning(name), symbol))];

    static bool Same(ISymbol? a, ISymbol? b) => SymbolEqualityComparer.Default.Equals(a, b);

    static int Line(SyntaxTree tree, int at) => tree.GetText().Lines.GetLinePosition(at).Line + 1;

    static int Column(SyntaxTree tree, int at) => tree.GetText().Lines.GetLinePosition(at).Character + 1;

    string PathOf(SyntaxNode node) => input.Relative(node.SyntaxTree.FilePath);

    string Selector(Location name) => $"{input.Relative(name.SourceTree!.FilePath)}:{Line(name.SourceTree, name.SourceSpan.Start)}:{Column(name.SourceTree, name.SourceSpan.Start)}";

    Dictionary<string, object> About(ISymbol symbol) => new() { ["symbol"] = Selector(symbol.Locations[0]) };

    string NewName(string start) => $"{start}{random.Next(100_000)}";

    /// <summary>The member with all that it overrides or implements, and the reverse.</summary>
    List<ISymbol> Family(ISymbol member)
    {
        var ties = RenameJudge.Ties(main, [member.Name]).Select(tie => new[] { Symbols.Definition(tie.Member), Symbols.Definition(tie.Base) }).ToList();
        List<ISymbol> family = [member];
        if (member is IMethodSymbol method) family.AddRange(method.ExplicitInterfaceImplementations.Select(Symbols.Definition));
        for (var next = 0; next < family.Count; next++)
            foreach (var tied in ties.Where(tie => tie.Any(it => Same(it, family[next]))).SelectMany(tie => tie).ToList())
                if (!family.Any(known => Same(known, tied))) family.Add(tied);
        return family;
    }

    bool IsWritten(ISymbol symbol) => symbol.Locations.All(place => place.IsInSource && input.IsAuthored(place.SourceTree.FilePath));

    /// <summary>The compiler finds these by their names.</summary>
    static bool IsPolyfill(ISymbol symbol) => symbol.ContainingNamespace.ToDisplayString().StartsWith("System");

    /// <summary>What the main build does not bind may use it in any way.</summary>
    bool IsNamedInOtherBuilds(string name) => main.Trees.Values.Any(tree =>
        Build.SwitchedOff(tree).Any(span => Rewrite.Word().Matches(tree.GetText().ToString(span)).Any(word => word.Value == name)));
}
