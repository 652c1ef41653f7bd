using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.Text;

/// <summary>
/// The records of one Razor file. Roslyn binds the class that the SDK generates of it, and its `#line` directives lead
/// back. A token counts only if the file really has that name at the place.
/// </summary>
sealed partial class RazorFile(SemanticModel model, string path)
{
    readonly SourceText text = Rewrite.Read(path);

    public string Path => path;

    /// <summary>Null for any other tree.</summary>
    public static string? PathOf(SyntaxTree tree) =>
        tree.FilePath.EndsWith("_razor.g.cs") || tree.FilePath.EndsWith("_cshtml.g.cs")
            ? (tree.GetCompilationUnitRoot().GetFirstDirective() as PragmaChecksumDirectiveTriviaSyntax)?.File.ValueText
            : null;

    /// <summary>Where the file has this token. Markup may write a name in another case, or with dashes.</summary>
    public (int Line, int Col)? Place(SyntaxToken token) => Mapped(token) ?? InModelDirective(token);

    (int Line, int Col)? Mapped(SyntaxToken token)
    {
        var tree = model.SyntaxTree;
        var mapped = tree.GetMappedLineSpan(token.Span);
        var (line, column) = (mapped.StartLinePosition.Line, mapped.StartLinePosition.Character);
        if (!mapped.HasMappedPath || mapped.Path != path || tree.GetLineVisibility(token.SpanStart) == LineVisibility.Hidden || line >= text.Lines.Count) return null;
        var start = text.Lines[line].Start + column;
        if (start >= text.Length) return null;
        var rest = text.ToString(new TextSpan(start, Math.Min(2 * token.Span.Length + 1, text.Length - start)));
        var isThere = Name().Match(rest).Value == token.Text
            || AttributeName().Match(rest).Value.Replace("-", "").Equals(token.ValueText, StringComparison.OrdinalIgnoreCase);
        return isThere ? (line + 1, column + 1) : null;
    }

    /// <summary>Before Razor 9, no directive leads from the type of a page's `Model` to its `@model`.</summary>
    (int Line, int Col)? InModelDirective(SyntaxToken token)
    {
        var property = token.Parent?.FirstAncestorOrSelf<PropertyDeclarationSyntax>();
        if (property?.Identifier.Text != "Model" || !property.Type.Span.Contains(token.Span)) return null;
        var written = Regex.Match(text.ToString(), $@"(?<=@model\s[^\n]*)\b{token.ValueText}\b");
        return written.Success ? At(written.Index) : null;
    }

    public int Line(int offset) => model.SyntaxTree.GetMappedLineSpan(new TextSpan(offset, 0)).StartLinePosition.Line + 1;

    public int Lines => text.Lines.Count;

    /// <summary>The class of a component. Its name is the file's, so it stands at the first character.</summary>
    public bool IsComponent(SyntaxNode node) =>
        path.EndsWith(".razor") && node is ClassDeclarationSyntax { Parent: not TypeDeclarationSyntax } type
        && type.Identifier.Text is not ("TypeInference" or "_Imports");

    /// <summary>
    /// No directive leads back from the use of a tag's class, of a child that fills a parameter, or of a tag helper's
    /// property. So these are found by their text, and count if they are as many as the generated code has. Otherwise
    /// the symbol is null, and nothing is judged there.
    /// </summary>
    public IEnumerable<((int Line, int Col) Place, string Name, ISymbol? Symbol)> Unmapped()
    {
        var withoutComments = Comment().Replace(text.ToString(), comment => new string(' ', comment.Length));
        var nodes = model.SyntaxTree.GetRoot().DescendantNodes().ToList();
        var calls = nodes.OfType<InvocationExpressionSyntax>().ToList();
        var tags = calls.Select(Opened).OfType<ISymbol>().Concat(calls.Select(Filled).OfType<ISymbol>()).ToLookup(symbol => symbol.Name);
        var attributes = nodes.OfType<AssignmentExpressionSyntax>().Select(SetOnTagHelper).OfType<ISymbol>().ToLookup(AttributeFor);
        foreach (var (pattern, generated) in new[] { (Tag(), tags), (Attribute(), attributes) })
            foreach (var written in pattern.Matches(withoutComments).GroupBy(match => match.Groups["name"].Value))
            {
                var symbols = generated[written.Key].ToList();
                // After a word, `<` may start type arguments as well as a tag.
                var plain = written.Where(match => !match.Groups["word"].Success).ToList();
                var names = (plain.Count == symbols.Count ? plain : [.. written]).Select(match => match.Groups["name"]).ToList();
                // A tag helper's class applies by rules of its own, which the text does not show.
                if (symbols.Count == 0 && (path.EndsWith(".razor") || generated == attributes)) continue;
                var isCertain = symbols.Count == names.Count && symbols.Distinct(SymbolEqualityComparer.Default).Count() == 1;
                foreach (var name in names) yield return (At(name.Index), name.Value, isCertain ? symbols[0] : null);
            }
    }

    /// <summary>The `Card` of `OpenComponent&lt;Card&gt;(3)`.</summary>
    ITypeSymbol? Opened(InvocationExpressionSyntax call) =>
        call.Expression is MemberAccessExpressionSyntax { Name: GenericNameSyntax { Identifier.Text: "OpenComponent" } name } && Mapped(name.Identifier) == null
            ? model.GetTypeInfo(name.TypeArgumentList.Arguments[0]).Type?.OriginalDefinition
            : null;

    /// <summary>The parameter that `AddAttribute(4, "Header", content)` sets on the component that was opened last.</summary>
    ISymbol? Filled(InvocationExpressionSyntax call)
    {
        if (call is not { Expression: MemberAccessExpressionSyntax { Name.Identifier.Text: "AddAttribute" or "AddComponentParameter" }, Parent: StatementSyntax statement }
            || call.ArgumentList.Arguments is not [_, { Expression: LiteralExpressionSyntax name }, _]) return null;
        var earlier = statement.Parent!.ChildNodes().TakeWhile(node => node != statement).OfType<ExpressionStatementSyntax>();
        var type = earlier.Select(node => node.Expression).OfType<InvocationExpressionSyntax>().Select(Opened).LastOrDefault(type => type != null);
        for (; type != null; type = type.BaseType)
            if (type.GetMembers(name.Token.ValueText) is [IPropertySymbol { Type.Name: "RenderFragment" } property]) return property.OriginalDefinition;
        return null;
    }

    /// <summary>The `Caption` of `__Shop_TagHelper.Caption = value`.</summary>
    ISymbol? SetOnTagHelper(AssignmentExpressionSyntax assignment) =>
        assignment.Left is MemberAccessExpressionSyntax { Expression: IdentifierNameSyntax helper } property
        && helper.Identifier.Text.StartsWith("__") && Mapped(property.Name.Identifier) == null
            ? model.GetSymbolInfo(property).Symbol
            : null;

    static string AttributeFor(ISymbol property) =>
        property.GetAttributes().FirstOrDefault(it => it.AttributeClass?.Name == "HtmlAttributeNameAttribute")?.ConstructorArguments.FirstOrDefault().Value as string
        ?? Regex.Replace(property.Name, "(?<=[a-z0-9])[A-Z]", "-$0").ToLowerInvariant();

    /// <summary>Names that the framework matches when it runs, and the compiler does not: those in a route.</summary>
    public IEnumerable<(int Line, int Col)> RouteParameters() =>
        RouteParameter().Matches(text.ToString()).Select(parameter => At(parameter.Groups["name"].Index));

    (int Line, int Col) At(int offset) => text.Lines.GetLinePosition(offset) is var place ? (place.Line + 1, place.Character + 1) : default;

    [GeneratedRegex(@"^@?\w+")]
    private static partial Regex Name();

    [GeneratedRegex(@"^[\w-]+")]
    private static partial Regex AttributeName();

    [GeneratedRegex(@"@\*.*?\*@|<!--.*?-->", RegexOptions.Singleline)]
    private static partial Regex Comment();

    [GeneratedRegex(@"(?<word>(?<=\w))?<(\w+\.)*(?<name>[\w-]+)(?=[\s/>])")]
    private static partial Regex Tag();

    [GeneratedRegex(@"(?<=\s)(?<name>[\w-]+)(?=\s*=\s*[""'])")]
    private static partial Regex Attribute();

    [GeneratedRegex(@"(?<=@page\s+""[^""]*\{\**)(?<name>\w+)")]
    private static partial Regex RouteParameter();
}
