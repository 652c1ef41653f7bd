using Microsoft.CodeAnalysis.Operations;

/// <summary>
/// The members behind a construct, where Roslyn's API does not give them directly. Most come from having Roslyn bind
/// the code that the construct stands for.
/// </summary>
sealed class Protocols(SemanticModel model)
{
    static string Default(ITypeSymbol type) => $"default({type.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat)})";

    ISymbol? Called(string call, int position) =>
        model.GetSpeculativeSymbolInfo(position, SyntaxFactory.ParseExpression(call), SpeculativeBindingOption.BindAsExpression).Symbol;

    public static IEnumerable<ISymbol?> Members(AwaitExpressionInfo info) => [info.GetAwaiterMethod, info.IsCompletedProperty, info.GetResultMethod];

    public IEnumerable<ISymbol?> Members(ForEachStatementInfo info, int position) =>
    [
        info.GetEnumeratorMethod, info.MoveNextMethod, info.CurrentProperty,
        .. info.IsAsynchronous ? Awaiting(info.MoveNextMethod, position) : [],
        .. Disposal(info.GetEnumeratorMethod?.ReturnType, info.IsAsynchronous, position),
    ];

    /// <summary>What `..items` calls.</summary>
    public IEnumerable<ISymbol?> Enumeration(ExpressionSyntax items) =>
        SyntaxFactory.ParseStatement($"foreach (var _ in {items}) {{ }}") is CommonForEachStatementSyntax loop
        && model.TryGetSpeculativeSemanticModel(items.SpanStart, loop, out var speculative)
            ? Members(speculative.GetForEachStatementInfo(loop), items.SpanStart)
            : [];

    IEnumerable<ISymbol?> Awaiting(IMethodSymbol? method, int position) =>
        method != null
        && SyntaxFactory.ParseStatement($"await {Default(method.ReturnType)};") is ExpressionStatementSyntax { Expression: AwaitExpressionSyntax wait } statement
        && model.TryGetSpeculativeSemanticModel(position, statement, out var speculative)
            ? Members(speculative.GetAwaitExpressionInfo(wait))
            : [];

    /// <summary>A call through `IDisposable` counts for the method that implements it in the resource's static type.</summary>
    public IEnumerable<ISymbol?> Disposal(ITypeSymbol? resource, bool isAsync, int position)
    {
        if (resource is INamedTypeSymbol { OriginalDefinition.SpecialType: SpecialType.System_Nullable_T } nullable) resource = nullable.TypeArguments[0];
        if (resource == null) return [];
        var name = isAsync ? "DisposeAsync" : "Dispose";
        var method = isAsync || resource.IsRefLikeType ? Called($"{Default(resource)}.{name}()", position) as IMethodSymbol : null;
        if (method is null or { IsExtensionMethod: true })
        {
            var declared = model.Compilation.GetTypeByMetadataName(isAsync ? "System.IAsyncDisposable" : "System.IDisposable")?.GetMembers(name).FirstOrDefault();
            method = declared == null ? null : Implementation(resource, (IMethodSymbol)declared);
        }
        return [method, .. isAsync ? Awaiting(method, position) : []];
    }

    static IMethodSymbol? Implementation(ITypeSymbol type, IMethodSymbol declared)
    {
        if (type is ITypeParameterSymbol parameter)
            return parameter.ConstraintTypes.Select(constraint => Implementation(constraint, declared)).FirstOrDefault(found => found != null);
        if (type.FindImplementationForInterfaceMember(declared) is not IMethodSymbol implementation) return null;
        bool Overrides(IMethodSymbol? method) => method != null && (SymbolEqualityComparer.Default.Equals(method, implementation) || Overrides(method.OverriddenMethod));
        return SelfAndBases(type).SelectMany(owner => owner.GetMembers(implementation.Name)).OfType<IMethodSymbol>().FirstOrDefault(Overrides) ?? implementation;
    }

    static IEnumerable<ITypeSymbol> SelfAndBases(ITypeSymbol? type)
    {
        for (; type != null; type = type.BaseType) yield return type;
    }

    /// <summary>The `Add` that takes one element of a collection expression.</summary>
    public ISymbol? Adder(ITypeSymbol collection, IOperation element)
    {
        var value = element is ISpreadOperation { ElementType: { } item } ? Default(item) : element.Syntax.ToString();
        return Called($"{Default(collection)}.Add({value})", element.Syntax.SpanStart);
    }

    public ISymbol? PinnableReference(VariableDeclaratorSyntax pointer) =>
        pointer.Initializer?.Value is { } pinned && model.GetTypeInfo(pinned).Type is INamedTypeSymbol
            ? Called($"({pinned}).GetPinnableReference()", pinned.SpanStart)
            : null;

    /// <summary>`a &amp;&amp; b` asks `operator false` of `a` before it calls `operator &amp;`.</summary>
    public static ISymbol? ShortCircuitTest(IBinaryOperation binary)
    {
        if (binary.OperatorKind is not (BinaryOperatorKind.ConditionalAnd or BinaryOperatorKind.ConditionalOr)) return null;
        var name = binary.OperatorKind == BinaryOperatorKind.ConditionalAnd ? WellKnownMemberNames.FalseOperatorName : WellKnownMemberNames.TrueOperatorName;
        return SelfAndBases(binary.OperatorMethod?.ContainingType).SelectMany(type => type.GetMembers(name)).FirstOrDefault();
    }

    /// <summary>The operators that convert one tuple to another, element by element.</summary>
    public IEnumerable<ISymbol?> ElementConversions(ITypeSymbol? from, ITypeSymbol? to)
    {
        if (from is not INamedTypeSymbol { IsTupleType: true } source || to is not INamedTypeSymbol { IsTupleType: true } target) return [];
        return source.TupleElements.Zip(target.TupleElements).SelectMany(pair =>
            ElementConversions(pair.First.Type, pair.Second.Type).Append(model.Compilation.ClassifyConversion(pair.First.Type, pair.Second.Type).MethodSymbol));
    }

    /// <summary>What `base()` would call: with no arguments, overload resolution prefers no parameters, then no `params`.</summary>
    public ISymbol? BaseConstructor(INamedTypeSymbol type) =>
        type.BaseType?.InstanceConstructors
            .Where(constructor => constructor.Parameters.All(parameter => parameter.IsOptional || parameter.IsParams))
            .Where(constructor => model.Compilation.IsSymbolAccessibleWithin(constructor, type))
            .OrderBy(constructor => constructor.Parameters.Length > 0)
            .ThenBy(constructor => constructor.Parameters.Any(parameter => parameter.IsParams))
            .FirstOrDefault();
}
