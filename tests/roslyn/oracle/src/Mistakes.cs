using Microsoft.CodeAnalysis.Text;

/// <param name="Kind">Starts with `harmless:` if it is meant to break nothing.</param>
sealed record Mistake(string Kind, SyntaxNode Node, TextSpan Span, string Text)
{
    /// <summary>Such an edit changes nothing that another file can see.</summary>
    public bool IsInBody => Node.Ancestors().Any(it => it is BlockSyntax or ArrowExpressionClauseSyntax) || Node is UsingDirectiveSyntax { GlobalKeyword.RawKind: 0 };
}

/// <summary>The edits that `break` picks from: mistakes that people make, and changes that are harmless.</summary>
static class Mistakes
{
    public static IEnumerable<Mistake> At(SyntaxNode node) => InExpression(node).Concat(InStatement(node)).Concat(InDeclaration(node))
        .Select(edit => new Mistake(edit.Kind, node, edit.Span, edit.Text));

    static TextSpan Before(SyntaxNodeOrToken place) => new(place.SpanStart, 0);

    static TextSpan After(SyntaxNodeOrToken place) => new(place.Span.End, 0);

    static IEnumerable<(string Kind, TextSpan Span, string Text)> InExpression(SyntaxNode node)
    {
        switch (node)
        {
            case SimpleNameSyntax { IsVar: false, Identifier: var name }:
                yield return ("rename a use", name.Span, name.Text + "Zq");
                if (char.IsUpper(name.Text[0])) yield return ("write a name in lower case", name.Span, name.Text.ToLowerInvariant());
                if (node is GenericNameSyntax generic) yield return ("drop type arguments", generic.TypeArgumentList.Span, "");
                break;
            case ArgumentListSyntax { Arguments: var arguments } list:
                yield return ("add an argument", Before(list.CloseParenToken), arguments.Count > 0 ? ", 1" : "1");
                yield return ("drop a parenthesis", list.CloseParenToken.Span, "");
                if (arguments is [.., var last]) yield return ("drop an argument", TextSpan.FromBounds(arguments.Count > 1 ? arguments[^2].Span.End : last.SpanStart, last.Span.End), "");
                if (arguments is [var a, var b, ..]) yield return ("swap arguments", TextSpan.FromBounds(a.SpanStart, b.Span.End), $"{b}, {a}");
                if (list is { Arguments: [], Parent: InvocationExpressionSyntax }) yield return ("forget to call", list.Span, "");
                break;
            case ArgumentSyntax { RefKindKeyword: { RawKind: not 0 } keyword }:
                yield return ("drop ref or out", keyword.Span, "");
                break;
            case MemberAccessExpressionSyntax { Parent: ArgumentSyntax or EqualsValueClauseSyntax or BinaryExpressionSyntax }:
                yield return ("call a property", After(node), "()");
                break;
            case AwaitExpressionSyntax awaited:
                yield return ("drop await", awaited.AwaitKeyword.Span, "");
                break;
            case CastExpressionSyntax cast:
                yield return ("drop a cast", TextSpan.FromBounds(cast.SpanStart, cast.CloseParenToken.Span.End), "");
                break;
            case ObjectCreationExpressionSyntax creation:
                yield return ("drop new", creation.NewKeyword.Span, "");
                break;
            case BinaryExpressionSyntax { OperatorToken: { Text: "==" } equals }:
                yield return ("assign instead of comparing", equals.Span, "=");
                yield return ("harmless: parenthesize", node.Span, $"({node})");
                break;
            case LiteralExpressionSyntax { Token.Value: int }:
                yield return ("quote a number", node.Span, $"\"{node}\"");
                break;
            case LiteralExpressionSyntax { Token.Value: string }:
                yield return ("pass null", node.Span, "null");
                break;
        }
    }

    static IEnumerable<(string Kind, TextSpan Span, string Text)> InStatement(SyntaxNode node)
    {
        if (node.ContainsDirectives) yield break;
        switch (node)
        {
            case ExpressionStatementSyntax { Parent: BlockSyntax } statement:
                yield return ("drop a semicolon", statement.SemicolonToken.Span, "");
                yield return ("harmless: add lines above", Before(node), "// Why.\n\n");
                if (!node.DescendantNodes().Any(it => it is VariableDesignationSyntax)) yield return ("harmless: repeat a statement", After(node), $"\n{node}");
                break;
            case BlockSyntax block:
                yield return ("drop a brace", block.CloseBraceToken.Span, "");
                break;
            case ReturnStatementSyntax { Expression: not null, Parent: BlockSyntax }:
                yield return ("drop a return", node.Span, "");
                break;
            case BreakStatementSyntax { Parent: SwitchSectionSyntax }:
                yield return ("drop a break", node.Span, "");
                break;
            case LocalDeclarationStatementSyntax { Declaration.Variables: [var variable], Parent: { ContainsDirectives: false } scope }:
                yield return ("declare a local twice", After(node), $"\n{node}");
                yield return ("drop a local", node.Span, "");
                if (variable.Initializer is { } initializer) yield return ("drop an initializer", initializer.Span, "");
                var uses = scope.DescendantTokens().Where(it => it.IsKind(SyntaxKind.IdentifierToken) && it.Text == variable.Identifier.Text);
                yield return ("harmless: rename a local", scope.Span, scope.ReplaceTokens(uses, (it, _) => SyntaxFactory.Identifier(it.Text + "Zq").WithTriviaFrom(it)).ToString());
                break;
        }
    }

    static IEnumerable<(string Kind, TextSpan Span, string Text)> InDeclaration(SyntaxNode node)
    {
        var type = node switch
        {
            VariableDeclarationSyntax variables => variables.Type,
            ParameterSyntax parameter => parameter.Type,
            PropertyDeclarationSyntax property => property.Type,
            MethodDeclarationSyntax method => method.ReturnType,
            _ => null,
        };
        if (type is { IsVar: false }) yield return ("change a type", type.Span, type.ToString().StartsWith("string") ? "int" : "string");
        if (type?.ToString() is "int" or "bool" or "long") yield return ("make a number nullable", After(type), "?");
        if (node is UsingDirectiveSyntax) yield return ("remove a using", node.Span, "");
        if (node is AccessorDeclarationSyntax { Keyword.Text: "set", ContainsDirectives: false }) yield return ("drop a setter", node.Span, "");
        if (node is not MemberDeclarationSyntax { Parent: TypeDeclarationSyntax owner, ContainsDirectives: false } member || node is BaseTypeDeclarationSyntax) yield break;

        yield return ("remove a member", node.Span, "");
        foreach (var modifier in member.Modifiers)
        {
            if (modifier.Text is "async" or "override" or "static") yield return ($"drop {modifier.Text}", modifier.Span, "");
            if (modifier.Text == "public") yield return ("make a member private", modifier.Span, "private");
        }
        if (member is FieldDeclarationSyntax { Modifiers.Count: < 2 } field) yield return ("make a field readonly", Before(field.Declaration), "readonly ");
        if (member is not MethodDeclarationSyntax { ParameterList: var parameters } declared) yield break;

        yield return ("add a parameter", After(parameters.OpenParenToken), parameters.Parameters.Count > 0 ? "int added, " : "int added");
        if (member.Modifiers.Count == 1) yield return ("make a method static", Before(declared.ReturnType), "static ");
        if (owner is InterfaceDeclarationSyntax) yield return ("add to an interface", After(node), "\n/// <summary>Added.</summary>\nvoid Added();");
        else yield return ("harmless: add a method", After(node), "\nprivate static int Added(int number) => number + 1;");
    }
}
