using System.Collections.Concurrent;
using System.Text.RegularExpressions;

/// <summary>What sharpscope's parser must have found, for each of Roslyn's nodes.</summary>
static class NodeKinds
{
    static readonly ConcurrentDictionary<Type, string[]> Namesakes = new();

    /// <summary>The kinds of our tree that mean the same, one of which must have the same span. Null if none is needed.</summary>
    public static string[]? Of(SyntaxNode node) => node switch
    {
        // These are empty.
        OmittedArraySizeExpressionSyntax or OmittedTypeArgumentSyntax => null,

        IdentifierNameSyntax { Identifier.Text: "nint" or "nuint" } => ["Identifier", "PredefinedType"],
        IdentifierNameSyntax { Parent: TypeConstraintSyntax, Identifier.Text: "unmanaged" or "notnull" } => null,
        // `var (a, b)` may be spelled `(var a, var b)`.
        IdentifierNameSyntax { Parent: DeclarationExpressionSyntax { Designation: ParenthesizedVariableDesignationSyntax } } => null,
        DeclarationExpressionSyntax { Designation: ParenthesizedVariableDesignationSyntax } => ["Declaration", "Tuple"],
        IdentifierNameSyntax or FieldExpressionSyntax => ["Identifier", "Discard"],
        GenericNameSyntax => ["GenericName"],
        // Whether a dotted name is a type or a value is for the binder to say.
        QualifiedNameSyntax or MemberAccessExpressionSyntax => ["Member"],
        AliasQualifiedNameSyntax => ["AliasQualified"],
        TupleTypeSyntax => ["TupleType", "GenericName"],
        ScopedTypeSyntax => ["RefType"],

        LiteralExpressionSyntax => node.Kind() switch
        {
            SyntaxKind.DefaultLiteralExpression => ["Default"],
            SyntaxKind.ArgListExpression => ["Identifier"],
            _ => ["Literal", "String"],
        },
        InterpolatedStringExpressionSyntax => ["Interpolated"],
        InvocationExpressionSyntax => ["Call"],
        ElementAccessExpressionSyntax or ElementBindingExpressionSyntax or ImplicitElementAccessSyntax => ["Element"],
        // In our tree, `a?.b = c` assigns to `a?.b`.
        AssignmentExpressionSyntax { Parent: ConditionalAccessExpressionSyntax } => null,
        ConditionalAccessExpressionSyntax access => EndsWithAssignment(access) ? null : ["IfNotNull"],
        InitializerExpressionSyntax { Parent: WithExpressionSyntax } => null,
        AssignmentExpressionSyntax { Parent.Parent: WithExpressionSyntax, Parent: InitializerExpressionSyntax } => ["WithMember"],
        BinaryExpressionSyntax when node.IsKind(SyntaxKind.IsExpression) => ["Is"],
        BinaryExpressionSyntax when node.IsKind(SyntaxKind.AsExpression) => ["As"],
        IsPatternExpressionSyntax => ["Is"],
        PrefixUnaryExpressionSyntax => ["Prefix"],
        PostfixUnaryExpressionSyntax => ["Postfix"],
        ParenthesizedExpressionSyntax { Parent: ConstantPatternSyntax } => ["Parenthesized", "ParenthesizedPattern"],
        AnonymousFunctionExpressionSyntax => ["Lambda"],
        BaseObjectCreationExpressionSyntax => ["New"],
        ArrayCreationExpressionSyntax or ImplicitArrayCreationExpressionSyntax => ["NewArray"],
        StackAllocArrayCreationExpressionSyntax or ImplicitStackAllocArrayCreationExpressionSyntax => ["StackAlloc"],
        AnonymousObjectCreationExpressionSyntax => ["Anonymous"],
        MakeRefExpressionSyntax or RefTypeExpressionSyntax or RefValueExpressionSyntax => ["TypedReference"],
        SwitchExpressionSyntax => ["SwitchExpression"],
        SwitchExpressionArmSyntax => ["SwitchArm"],
        SpreadElementSyntax => ["Spread"],

        // The expression or type in these is compared.
        ConstantPatternSyntax or TypePatternSyntax => null,
        DiscardPatternSyntax => ["Discard"],
        VarPatternSyntax or DeclarationPatternSyntax or RecursivePatternSyntax => ["ObjectPattern"],
        UnaryPatternSyntax => ["NotPattern"],
        BinaryPatternSyntax => [node.IsKind(SyntaxKind.AndPattern) ? "AndPattern" : "OrPattern"],

        ExpressionStatementSyntax => ["ExpressionStatement"],
        CommonForEachStatementSyntax => ["ForEach"],
        CheckedStatementSyntax or UnsafeStatementSyntax => ["ModifiedBlock"],

        ExpressionSyntax or StatementSyntax or PatternSyntax or QueryClauseSyntax or SelectOrGroupClauseSyntax or WhenClauseSyntax
            or AttributeSyntax => Namesakes.GetOrAdd(node.GetType(), Namesake),
        _ => null,
    };

    static bool EndsWithAssignment(ConditionalAccessExpressionSyntax access) =>
        access.WhenNotNull is AssignmentExpressionSyntax || access.WhenNotNull is ConditionalAccessExpressionSyntax inner && EndsWithAssignment(inner);

    /// <summary>`Cast` for `CastExpressionSyntax`.</summary>
    static string[] Namesake(Type type) => [Regex.Replace(type.Name, "(Expression|Statement|Clause)?Syntax$", "")];

    /// <summary>A declaration's kind and name, and how many type parameters and parameters or bases it has, as the reader writes them.</summary>
    public static string? Header(SyntaxNode node) => node switch
    {
        ExtensionBlockDeclarationSyntax => null,
        TypeDeclarationSyntax type => $"Type {type.Identifier.ValueText} {type.Arity} {Count(type.ParameterList) + (type.BaseList?.Types.Count ?? 0)}",
        DelegateDeclarationSyntax type => $"Type {type.Identifier.ValueText} {type.Arity} {Count(type.ParameterList)}",
        MethodDeclarationSyntax method => $"Method {method.Identifier.ValueText} {method.Arity} {Count(method.ParameterList)}",
        ConstructorDeclarationSyntax constructor => $"Constructor .ctor 0 {Count(constructor.ParameterList)}",
        ConversionOperatorDeclarationSyntax conversion => $"Conversion {conversion.ImplicitOrExplicitKeyword.Text} 0 {Count(conversion.ParameterList)}",
        OperatorDeclarationSyntax sign => $"Operator {sign.OperatorToken.Text} 0 {Count(sign.ParameterList)}",
        IndexerDeclarationSyntax indexer => $"Indexer this[] 0 {Count(indexer.ParameterList)}",
        PropertyDeclarationSyntax property => $"Property {property.Identifier.ValueText} 0 0",
        EventDeclarationSyntax declared => $"Event {declared.Identifier.ValueText} 0 0",
        BaseFieldDeclarationSyntax field => $"{(field is FieldDeclarationSyntax ? "Field" : "Event")} {field.Declaration.Variables[0].Identifier.ValueText} 0 0",
        _ => null,
    };

    static int Count(BaseParameterListSyntax? list) => list?.Parameters.Count(parameter => parameter.Type != null) ?? 0;
}
