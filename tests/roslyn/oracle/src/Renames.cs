using System.Text.Json.Nodes;
using Microsoft.CodeAnalysis.Text;

/// <summary>The `renames` command: picks seeded renames, then judges each as it is told on stdin.</summary>
static class Renames
{
    public sealed record Pick(string Kind, Build Build, SyntaxToken Token, string NewName, bool IsFresh)
    {
        public string Path => Token.SyntaxTree!.FilePath;
        public string Name => Token.ValueText;
    }

    static readonly string[] Kinds = ["type", "method", "property", "field", "parameter", "local"];

    public static async Task Run(Input input, Options options, Action<object> emit)
    {
        var builds = await Build.All(input, options);
        var (judge, picks) = (new RenameJudge(input, builds, options.Whole), Picks(builds, options.Count, options.Seed).ToList());
        string Selector(Pick pick, SourceText text, int at) =>
            text.Lines.GetLinePosition(at) is var place ? $"{input.Relative(pick.Path)}:{place.Line + 1}:{place.Character + 1}" : "";
        emit(new
        {
            builds = builds.Select(b => b.Project.Errors().Count == 0 ? b.Name : $"{b.Name} (in part)"),
            leftOut = input.LeftOut.Select(call => $"{Path.GetFileNameWithoutExtension(call.Project)} ({call.Framework})"),
            picks = picks.Select(p => new
            {
                kind = p.Kind, symbol = Selector(p, p.Token.SyntaxTree!.GetText(), p.Token.SpanStart), name = p.Token.Text, newName = p.NewName, fresh = p.IsFresh,
            }),
        });
        while (Console.ReadLine() is { } line)
        {
            var request = JsonNode.Parse(line)!;
            var pick = picks[(int)request["pick"]!];
            if ((string?)request["refusal"] is { } reason)
            {
                var (isTrue, why) = new Refusals(input, builds, judge, pick).Judge(reason);
                emit(new { isTrue, why });
                continue;
            }
            var (rewrite, faults) = judge.OnDisk(pick);
            var symbol = faults.Text.Count > 0 ? null : Selector(pick, Rewrite.Read(pick.Path), rewrite.Forward(pick.Path, pick.Token.SpanStart));
            emit(new { symbol, text = faults.Text, errors = faults.Errors, warnings = faults.Warnings, bindings = faults.Bindings, builds = faults.Builds });
        }
    }

    static IEnumerable<Pick> Picks(List<Build> builds, int count, int seed)
    {
        // A declaration belongs to the first build that compiles it, so a polyfill is picked too.
        var owners = builds.SelectMany(build => build.Trees.Values.Select(tree => (tree, build))).ToDictionary();
        var declared = builds.SelectMany(build => build.Trees.Values).SelectMany(t => t.GetRoot().DescendantNodes()).Select(Declared)
            .Where(d => d.Kind != null && d.Name.IsKind(SyntaxKind.IdentifierToken) && d.Name.ValueText is not ("" or "_"))
            .DistinctBy(d => d.Kind == "namespace" ? d.Name.Parent!.FirstAncestorOrSelf<BaseNamespaceDeclarationSyntax>()!.Name.ToString() : (object)(d.Name.SyntaxTree!.FilePath, d.Name.SpanStart))
            .ToLookup(d => d.Kind!, d => d.Name);
        var (kinds, random) = (Kinds.Where(declared.Contains).ToList(), new Random(seed));
        if (kinds.Count == 0) throw new InputException("the project declares nothing");
        for (int i = 0, turn = 0; i < count; i++)
        {
            var kind = i % 40 == 19 && declared.Contains("namespace") ? "namespace" : kinds[turn++ % kinds.Count];
            var token = declared[kind].ElementAt(random.Next(declared[kind].Count()));
            var build = owners[token.SyntaxTree!];
            var nearby = random.Next(10) == 0 ? Nearby(build, token, random.Next(3) == 0) : [];
            // A prefix keeps the suffix of an attribute.
            yield return new(kind, build, token, nearby.Count > 0 ? nearby[random.Next(nearby.Count)] : "Zq" + token.ValueText, nearby.Count == 0);
        }
    }

    static (string? Kind, SyntaxToken Name) Declared(SyntaxNode node) => node switch
    {
        BaseNamespaceDeclarationSyntax it => ("namespace", it.Name.GetLastToken()),
        BaseTypeDeclarationSyntax it => ("type", it.Identifier),
        DelegateDeclarationSyntax it => ("type", it.Identifier),
        MethodDeclarationSyntax it => ("method", it.Identifier),
        PropertyDeclarationSyntax it => ("property", it.Identifier),
        EventDeclarationSyntax it => ("field", it.Identifier),
        EnumMemberDeclarationSyntax it => ("field", it.Identifier),
        VariableDeclaratorSyntax it => (it.Parent!.Parent is BaseFieldDeclarationSyntax ? "field" : "local", it.Identifier),
        ParameterSyntax it => ("parameter", it.Identifier),
        SingleVariableDesignationSyntax it => ("local", it.Identifier),
        ForEachStatementSyntax it => ("local", it.Identifier),
        CatchDeclarationSyntax it => ("local", it.Identifier),
        LocalFunctionStatementSyntax it => ("local", it.Identifier),
        _ => (null, default),
    };

    /// <summary>The names of its siblings, or else all that the project declares and that are in scope.</summary>
    static List<string> Nearby(Build build, SyntaxToken token, bool isWide)
    {
        var model = build.Model(token.SyntaxTree!.FilePath);
        var symbol = RenameJudge.Meaning(model, token).FirstOrDefault();
        var names = isWide ? model.LookupSymbols(token.SpanStart).Where(s => s.Locations.Any(l => l.IsInSource)).Select(s => s.Name)
            : symbol?.ContainingSymbol is INamespaceOrTypeSymbol container ? container.GetMembers().Where(s => s.CanBeReferencedByName).Select(s => s.Name)
            : token.Parent!.FirstAncestorOrSelf<MemberDeclarationSyntax>()!.DescendantTokens().Where(t => t.IsKind(SyntaxKind.IdentifierToken)).Select(t => t.ValueText);
        bool IsPlain(string name) => SyntaxFacts.IsValidIdentifier(name) && name is not ("_" or "var" or "nameof") && SyntaxFacts.GetKeywordKind(name) == SyntaxKind.None;
        return [.. names.Where(name => name != token.ValueText && IsPlain(name)).Distinct().Order(StringComparer.Ordinal)];
    }
}
