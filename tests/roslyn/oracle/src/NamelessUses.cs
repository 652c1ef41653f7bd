using Microsoft.CodeAnalysis.Operations;
using Microsoft.CodeAnalysis.Text;

/// <summary>A use of a member that the text does not name. `Span` is where an answer may place it.</summary>
sealed record NamelessUse(string Form, ISymbol? Symbol, TextSpan Span);

/// <summary>Finds the members that the language calls on its own. README.md has the span of each form.</summary>
sealed class NamelessUses(SemanticModel model)
{
    readonly Protocols protocols = new(model);
    readonly List<IOperation> operations = [.. Bodies(model).SelectMany(body => body.DescendantsAndSelf())];

    public IEnumerable<NamelessUse> All() =>
        operations.SelectMany(OfOperation).Concat(model.SyntaxTree.GetRoot().DescendantNodes().SelectMany(OfSyntax)).Where(use => use.Symbol != null);

    /// <summary>Code where Roslyn may know of fewer uses than there are.</summary>
    public IEnumerable<SyntaxNode> Uncertain() =>
        from operation in operations
        // Roslyn does not tell which operators compare the elements of two tuples.
        where operation is IInvalidOperation or ITupleBinaryOperation || operation.Type is IErrorTypeSymbol or IDynamicTypeSymbol
        select operation.Syntax;

    static IEnumerable<IOperation> Bodies(SemanticModel model)
    {
        static IOperation Root(IOperation operation) => operation.Parent is { } parent ? Root(parent) : operation;
        return model.SyntaxTree.GetRoot().DescendantNodesAndSelf(node => node is not (StatementSyntax or ExpressionSyntax))
            .Where(node => node is CompilationUnitSyntax or BaseMethodDeclarationSyntax or AccessorDeclarationSyntax or ArrowExpressionClauseSyntax
                or EqualsValueClauseSyntax or AttributeSyntax or PrimaryConstructorBaseTypeSyntax)
            .Select(node => model.GetOperation(node)).OfType<IOperation>().Select(Root).Distinct();
    }

    static IEnumerable<NamelessUse> At(string form, TextSpan span, params IEnumerable<ISymbol?> symbols) =>
        symbols.Select(symbol => new NamelessUse(form, symbol, span));

    static TextSpan Through(SyntaxNode node, SyntaxToken last) => TextSpan.FromBounds(node.SpanStart, last.Span.End);

    /// <summary>Operations skip parentheses and `!`, but these belong to the expression.</summary>
    static SyntaxNode Whole(SyntaxNode node) =>
        node.Parent is ParenthesizedExpressionSyntax or CheckedExpressionSyntax || node.Parent.IsKind(SyntaxKind.SuppressNullableWarningExpression)
            ? Whole(node.Parent!)
            : node;

    /// <summary>An expression, with the operator or bracket beside it that takes it as an operand.</summary>
    static TextSpan Operand(SyntaxNode node)
    {
        var whole = Whole(node);
        var sign = whole.Parent switch
        {
            BinaryExpressionSyntax or PrefixUnaryExpressionSyntax => Sign(whole.Parent),
            AssignmentExpressionSyntax assignment when !assignment.IsKind(SyntaxKind.SimpleAssignmentExpression) => Sign(assignment),
            ArgumentSyntax { Parent: BracketedArgumentListSyntax { Arguments.Count: 1 } list } => list.OpenBracketToken.Span,
            _ => whole.Span,
        };
        return TextSpan.FromBounds(Math.Min(whole.SpanStart, sign.Start), Math.Max(whole.Span.End, sign.End));
    }

    /// <summary>The operator or opening bracket of a construct, or all of it if it has neither.</summary>
    static TextSpan Sign(SyntaxNode node) => node switch
    {
        BinaryExpressionSyntax binary => binary.OperatorToken.Span,
        AssignmentExpressionSyntax assignment => assignment.OperatorToken.Span,
        PrefixUnaryExpressionSyntax prefix => prefix.OperatorToken.Span,
        PostfixUnaryExpressionSyntax postfix => postfix.OperatorToken.Span,
        ElementAccessExpressionSyntax element => element.ArgumentList.OpenBracketToken.Span,
        CastExpressionSyntax or ElementBindingExpressionSyntax or ImplicitElementAccessSyntax or CollectionExpressionSyntax or ListPatternSyntax =>
            node.GetFirstToken().Span,
        _ => node.Span,
    };

    IEnumerable<NamelessUse> OfOperation(IOperation operation)
    {
        var syntax = operation.Syntax;
        return operation switch
        {
            IConversionOperation conversion => At(
                "conversion",
                conversion.IsImplicit ? Operand(syntax) : Sign(syntax),
                protocols.ElementConversions(conversion.Operand.Type, conversion.Type).Append(conversion.OperatorMethod)),
            ICoalesceOperation coalesce => At("conversion", Operand(coalesce.Value.Syntax), coalesce.ValueConversion.MethodSymbol),
            IUnaryOperation unary => At("operator", unary.IsImplicit ? Whole(syntax).Span : Sign(syntax), unary.OperatorMethod),
            IIncrementOrDecrementOperation step => At("operator", Sign(syntax), step.OperatorMethod),
            IBinaryOperation binary => At("operator", Sign(syntax), binary.OperatorMethod, Protocols.ShortCircuitTest(binary)),
            ICompoundAssignmentOperation compound =>
            [
                .. At("operator", Sign(syntax), compound.OperatorMethod),
                .. At("conversion", syntax.Span, compound.InConversion.MethodSymbol, compound.OutConversion.MethodSymbol),
            ],
            IPropertyReferenceOperation { Property.IsIndexer: true } indexer => At("indexer", Sign(syntax), indexer.Property),
            IImplicitIndexerReferenceOperation indexer => At("indexer", Sign(syntax), indexer.LengthSymbol, indexer.IndexerSymbol),
            IListPatternOperation list => At(
                "list pattern",
                Sign(syntax),
                [list.LengthSymbol, list.IndexerSymbol, .. list.Patterns.OfType<ISlicePatternOperation>().Select(slice => slice.SliceSymbol)]),
            IRecursivePatternOperation { DeconstructSymbol: IMethodSymbol method } => At("positional pattern", PatternHead(syntax), method),
            IInvocationOperation { IsImplicit: true, Parent: IObjectOrCollectionInitializerOperation } add => At("initializer", Whole(syntax).Span, add.TargetMethod),
            ICollectionExpressionOperation collection => OfCollection(collection),
            IInterpolatedStringHandlerCreationOperation handler => At("interpolation", syntax.Span, HandlerMembers(handler)),
            IUsingOperation { Syntax: UsingStatementSyntax statement } use => OfUsing(use.Resources, use.IsAsynchronous, Through(statement, statement.UsingKeyword)),
            IUsingDeclarationOperation { Syntax: LocalDeclarationStatementSyntax statement } use =>
                OfUsing(use.DeclarationGroup, use.IsAsynchronous, Through(statement, statement.UsingKeyword)),
            _ => [],
        };
    }

    IEnumerable<NamelessUse> OfSyntax(SyntaxNode node) => node switch
    {
        CommonForEachStatementSyntax loop => OfLoop(loop),
        AwaitExpressionSyntax wait => At("await", wait.AwaitKeyword.Span, Protocols.Members(model.GetAwaitExpressionInfo(wait))),
        AssignmentExpressionSyntax { Left: TupleExpressionSyntax or DeclarationExpressionSyntax } split =>
            OfDeconstruction(model.GetDeconstructionInfo(split), Sign(split), split.Span),
        OrderingSyntax ordering => At("query", ordering.Parent!.GetFirstToken().Span, model.GetSymbolInfo(ordering).Symbol),
        QueryClauseSyntax clause and not OrderByClauseSyntax when model.GetQueryClauseInfo(clause) is var info =>
            At("query", clause.GetFirstToken().Span, info.CastInfo.Symbol, info.OperationInfo.Symbol),
        SelectOrGroupClauseSyntax clause => At("query", clause.GetFirstToken().Span, model.GetSymbolInfo(clause).Symbol),
        FixedStatementSyntax pin => At("fixed", pin.FixedKeyword.Span, pin.Declaration.Variables.Select(protocols.PinnableReference)),
        ConstructorDeclarationSyntax { Initializer: null } constructor when model.GetDeclaredSymbol(constructor) is { IsStatic: false, IsExtern: false } symbol
            && (constructor.Body != null || constructor.ExpressionBody != null) =>
            At("base call", constructor.Identifier.Span, protocols.BaseConstructor(symbol.ContainingType)),
        TypeDeclarationSyntax type when CallsBaseFromHeader(type) =>
            At("base call", TextSpan.FromBounds(type.SpanStart, type.BaseList?.Span.End ?? type.Identifier.Span.End), protocols.BaseConstructor(model.GetDeclaredSymbol(type)!)),
        _ => [],
    };

    /// <summary>Whether this part stands for a primary or a compiler-supplied constructor that passes its base nothing.</summary>
    bool CallsBaseFromHeader(TypeDeclarationSyntax part)
    {
        if (model.GetDeclaredSymbol(part) is not { TypeKind: TypeKind.Class } type) return false;
        if (part.ParameterList != null) return part.BaseList?.Types.FirstOrDefault() is not PrimaryConstructorBaseTypeSyntax;
        return type.DeclaringSyntaxReferences[0].GetSyntax() == part
            && type.InstanceConstructors.Any(constructor => constructor is { IsImplicitlyDeclared: true, Parameters: [] });
    }

    static TextSpan PatternHead(SyntaxNode pattern) => pattern switch
    {
        RecursivePatternSyntax { PositionalPatternClause: { } clause } => Through(pattern, clause.OpenParenToken),
        VarPatternSyntax outer => Through(outer, outer.Designation.GetFirstToken()),
        ParenthesizedVariableDesignationSyntax { Parent: VarPatternSyntax outer } => PatternHead(outer),
        _ => pattern.GetFirstToken().Span,
    };

    IEnumerable<NamelessUse> OfLoop(CommonForEachStatementSyntax loop)
    {
        var info = model.GetForEachStatementInfo(loop);
        var keywords = Through(loop, loop.ForEachKeyword);
        var header = Through(loop, loop.CloseParenToken);
        return
        [
            .. At("foreach", keywords, protocols.Members(info, loop.SpanStart)),
            .. At("conversion", header, info.ElementConversion.IsUserDefined ? info.ElementConversion.MethodSymbol : null),
            .. loop is ForEachVariableStatementSyntax split ? OfDeconstruction(model.GetDeconstructionInfo(split), keywords, header) : [],
        ];
    }

    static IEnumerable<NamelessUse> OfDeconstruction(DeconstructionInfo info, TextSpan sign, TextSpan whole) =>
    [
        .. At("deconstruction", sign, info.Method),
        .. At("conversion", whole, info.Conversion is { IsUserDefined: true } conversion ? conversion.MethodSymbol : null),
        .. info.Nested.SelectMany(nested => OfDeconstruction(nested, sign, whole)),
    ];

    IEnumerable<NamelessUse> OfUsing(IOperation resources, bool isAsync, TextSpan keywords)
    {
        var type = resources is IVariableDeclarationGroupOperation group
            ? group.Declarations[0].Declarators[0].Symbol.Type
            : (resources is IConversionOperation { IsImplicit: true } conversion ? conversion.Operand : resources).Type;
        return At("using", keywords, protocols.Disposal(type, isAsync, keywords.Start));
    }

    IEnumerable<NamelessUse> OfCollection(ICollectionExpressionOperation collection)
    {
        // The arguments of a `params` parameter are a collection with no brackets.
        var span = collection.IsImplicit ? collection.Syntax.Span : Sign(collection.Syntax);
        var members = new List<ISymbol?> { collection.ConstructMethod };
        foreach (var element in collection.Elements)
        {
            if (element is ISpreadOperation { Syntax: SpreadElementSyntax spread }) members.AddRange(protocols.Enumeration(spread.Expression));
            if (collection.ConstructMethod is { MethodKind: MethodKind.Constructor } constructor) members.Add(protocols.Adder(constructor.ContainingType, element));
        }
        return At("collection", span, members);
    }

    static IEnumerable<ISymbol?> HandlerMembers(IInterpolatedStringHandlerCreationOperation handler)
    {
        static IEnumerable<ISymbol?> Appenders(IOperation content) => content switch
        {
            IInterpolatedStringAppendOperation append => [(append.AppendCall as IInvocationOperation)?.TargetMethod],
            _ => content.ChildOperations.SelectMany(Appenders),
        };
        return Appenders(handler.Content).Append((handler.HandlerCreation as IObjectCreationOperation)?.Constructor);
    }
}
