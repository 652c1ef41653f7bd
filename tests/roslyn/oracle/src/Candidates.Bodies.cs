// The refactorings within one member. Legal means that the result can compile, and do what the code did.
sealed partial class Candidates
{
    static bool IsFunction(SyntaxNode node) => node is AnonymousFunctionExpressionSyntax or LocalFunctionStatementSyntax or QueryExpressionSyntax;

    static bool Acts(SyntaxNode node) =>
        node is InvocationExpressionSyntax { Expression: not IdentifierNameSyntax { Identifier.Text: "nameof" } }
            or BaseObjectCreationExpressionSyntax or AssignmentExpressionSyntax or AwaitExpressionSyntax or ThrowExpressionSyntax or ThrowStatementSyntax
            or CommonForEachStatementSyntax or UsingStatementSyntax or LockStatementSyntax or YieldStatementSyntax
        || node.Kind() is SyntaxKind.PreIncrementExpression or SyntaxKind.PreDecrementExpression or SyntaxKind.PostIncrementExpression or SyntaxKind.PostDecrementExpression;

    static bool Creates(SyntaxNode node) => IsFunction(node)
        || node is ArrayCreationExpressionSyntax or ImplicitArrayCreationExpressionSyntax or InitializerExpressionSyntax or CollectionExpressionSyntax
            or AnonymousObjectCreationExpressionSyntax or WithExpressionSyntax;

    bool ReadsState(SyntaxNode node) => node is ElementAccessExpressionSyntax
        || node is IdentifierNameSyntax && Meaning(node) is IFieldSymbol { IsConst: false } or IPropertySymbol or IEventSymbol or IParameterSymbol { RefKind: not RefKind.None };

    /// <summary>Whether the order of two pieces of code could matter.</summary>
    bool Conflict(IEnumerable<SyntaxNode> a, IEnumerable<SyntaxNode> b) =>
        a.Any(Acts) && b.Any(it => Acts(it) || ReadsState(it)) || b.Any(Acts) && a.Any(ReadsState) || b.Any(WritesLocal) && a.Any(it => it is IdentifierNameSyntax);

    static bool WritesLocal(SyntaxNode node) =>
        node is SingleVariableDesignationSyntax or VariableDeclaratorSyntax or ArgumentSyntax { RefKindKeyword.RawKind: not 0 } || Acts(node) && node is not InvocationExpressionSyntax;

    /// <summary>The statement or expression body around it, if it runs exactly once with that.</summary>
    static SyntaxNode? Host(SyntaxNode node)
    {
        for (var (inner, outer) = (node, node.Parent); outer != null; (inner, outer) = (outer, outer.Parent))
        {
            var isConditional = outer switch
            {
                BinaryExpressionSyntax it => it.Right == inner && it.OperatorToken.Text is "&&" or "||" or "??",
                AssignmentExpressionSyntax it => it.Right == inner && it.OperatorToken.Text == "??=",
                ConditionalExpressionSyntax it => it.Condition != inner,
                ConditionalAccessExpressionSyntax it => it.Expression != inner,
                ForStatementSyntax it => it.Declaration != inner,
                _ => IsFunction(outer) || outer is WhileStatementSyntax or DoStatementSyntax or SwitchExpressionArmSyntax or SwitchLabelSyntax or CatchClauseSyntax or PatternSyntax,
            };
            if (isConditional) return null;
            if (outer is StatementSyntax or ArrowExpressionClauseSyntax) return outer;
        }
        return null;
    }

    static List<SyntaxNode> Before(SyntaxNode node, SyntaxNode host) =>
        [.. host.DescendantNodes().Where(it => it.Span.End <= node.SpanStart && !(it.Parent is AssignmentExpressionSyntax { OperatorToken.Text: "=" } set && set.Left == it))];

    static bool IsAssigned(SyntaxNode node) => node.Parent is AssignmentExpressionSyntax set && set.Left == node
        || node.Parent is ArgumentSyntax { RefKindKeyword.RawKind: not 0 } or RefExpressionSyntax || node.Parent is PrefixUnaryExpressionSyntax or PostfixUnaryExpressionSyntax && Acts(node.Parent);

    static bool IsInNameOf(SyntaxNode node) => node.Ancestors().Any(it => it is InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } });

    bool IsMutableStructInPlace(SyntaxNode node) => node.Parent is MemberAccessExpressionSyntax or ElementAccessExpressionSyntax
        && Model(node).GetTypeInfo(node).Type is { TypeKind: TypeKind.Struct, IsReadOnly: false, SpecialType: SpecialType.None };

    static bool HasName(ITypeSymbol? type) => type switch
    {
        null or { IsAnonymousType: true } or IErrorTypeSymbol => false,
        IArrayTypeSymbol array => HasName(array.ElementType),
        INamedTypeSymbol named => named.TypeArguments.All(HasName),
        _ => true,
    };

    Pick? ExtractMethod(StatementSyntax first)
    {
        var siblings = first.Parent switch { BlockSyntax it => it.Statements, SwitchSectionSyntax it => it.Statements, _ => [] };
        var run = siblings.SkipWhile(it => it != first).Take(1 + random.Next(4)).ToList();
        if (run.Count == 0) return null;
        var (tree, last, model) = (first.SyntaxTree, run[^1], Model(first));
        var (start, end) = (Line(tree, first.SpanStart), Line(tree, last.Span.End));
        if (Line(tree, first.GetFirstToken().GetPreviousToken().SpanStart) == start || Line(tree, last.GetLastToken().GetNextToken().SpanStart) == end) return null;
        var (data, control) = (model.AnalyzeDataFlow(first, last)!, model.AnalyzeControlFlow(first, last)!);
        var nodes = run.SelectMany(it => it.DescendantNodesAndSelf()).ToList();
        var lines = tree.GetText().ToString(Microsoft.CodeAnalysis.Text.TextSpan.FromBounds(first.SpanStart, last.Span.End));
        var isInConstructor = first.Ancestors().Any(it => it is ConstructorDeclarationSyntax);
        var isLegal = data.Succeeded && control.EntryPoints.IsEmpty
            && control.ExitPoints.Select(exit => exit is GotoStatementSyntax ? exit.ToString() : exit.Kind().ToString()).Distinct().Count() < 2
            && !nodes.Any(it => it is YieldStatementSyntax or LocalFunctionStatementSyntax or LabeledStatementSyntax)
            && !nodes.Any(it => it is ThrowStatementSyntax { Expression: null } && !nodes.Contains(it.FirstAncestorOrSelf<CatchClauseSyntax>()!))
            && !(last != siblings[^1] && run.Any(it => it is LocalDeclarationStatementSyntax { UsingKeyword.RawKind: not 0 }))
            // Only a constructor can set what is read-only, and the compiler sees only there what has been set.
            && !(isInConstructor && nodes.OfType<AssignmentExpressionSyntax>().Any(it => Meaning(it.Left) is IFieldSymbol or IPropertySymbol))
            && data.DataFlowsIn.Concat(data.DataFlowsOut).All(it => HasName((it as ILocalSymbol)?.Type ?? (it as IParameterSymbol)?.Type))
            && !lines.Contains('#');
        return new("extract_method", new() { ["path"] = PathOf(first), ["startLine"] = start, ["endLine"] = end, ["name"] = NewName("Extracted") }, isLegal);
    }

    Pick? IntroduceVariable(ExpressionSyntax node)
    {
        var isValue = node is InvocationExpressionSyntax or MemberAccessExpressionSyntax or BinaryExpressionSyntax or BaseObjectCreationExpressionSyntax
            or LiteralExpressionSyntax or ElementAccessExpressionSyntax or CastExpressionSyntax or ConditionalExpressionSyntax or InterpolatedStringExpressionSyntax;
        if (!isValue || Model(node).GetTypeInfo(node).Type is null or { SpecialType: SpecialType.System_Void } || Meaning(node) is ITypeSymbol || node.ContainsDirectives) return null;
        var isLegal = Host(node) is { } host && !IsAssigned(node) && !IsInNameOf(node) && !IsMutableStructInPlace(node)
            && !node.DescendantNodes().Any(it => it is SingleVariableDesignationSyntax { Parent: PatternSyntax })
            && !Conflict([.. node.DescendantNodesAndSelf()], Before(node, host));
        var (tree, at) = (node.SyntaxTree, node.SpanStart);
        return new("introduce_variable", new() { ["path"] = PathOf(node), ["line"] = Line(tree, at), ["column"] = Column(tree, at), ["expression"] = node.ToString(), ["name"] = NewName("value") }, isLegal);
    }

    Pick? InlineVariable(VariableDeclaratorSyntax node)
    {
        if (node is not { Initializer.Value: var value, Parent.Parent: LocalDeclarationStatementSyntax statement } || Model(node).GetDeclaredSymbol(node) is not ILocalSymbol local) return null;
        var uses = Uses(local);
        if (uses.Count == 0) return null;
        var own = value.DescendantNodesAndSelf().ToList();
        var later = statement.Parent!.DescendantNodes().Where(it => it.SpanStart >= value.Span.End).ToList();
        var read = own.OfType<IdentifierNameSyntax>().Select(Meaning).Where(it => it is ILocalSymbol or IParameterSymbol).ToList();
        var isFixed = !own.Any(it => Acts(it) || Creates(it) || ReadsState(it) || WritesLocal(it))
            && !later.Any(it => it is IdentifierNameSyntax && (IsAssigned(it) || IsMutableStructInPlace(it)) && read.Any(variable => Same(variable, Meaning(it))));
        var next = statement.GetLastToken().GetNextToken().Parent!.FirstAncestorOrSelf<StatementSyntax>();
        var isUsedAtOnce = uses is [var only] && Host(only) is { } host && host == next && statement.Declaration.Variables.Count == 1 && !Conflict(own, Before(only, host));
        var isLegal = statement.UsingKeyword.RawKind == 0 && !local.IsRef && !value.ToString().Contains("stackalloc") && !statement.Parent.ContainsDirectives
            && !uses.Any(it => IsAssigned(it) || IsInNameOf(it) || IsMutableStructInPlace(it)) && (isFixed || isUsedAtOnce);
        return new("inline_variable", About(local), isLegal);
    }
}
