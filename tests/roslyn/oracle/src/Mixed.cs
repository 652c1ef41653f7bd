using Microsoft.CodeAnalysis.Emit;
using Microsoft.CodeAnalysis.Operations;
using Microsoft.CodeAnalysis.Text;
using Basic = Microsoft.CodeAnalysis.VisualBasic;
using BasicSyntax = Microsoft.CodeAnalysis.VisualBasic.Syntax;

/// <summary>The `mixed` command: the declarations and uses of a solution in C# and Visual Basic, each project under its newest framework.</summary>
sealed class Mixed(List<CompilerCall> calls, Input input, Action<object> emit)
{
    readonly Dictionary<CompilerCall, Compilation> compiled = [];

    public static void Run(Options options, Action<object> emit)
    {
        var calls = Recording.Of(options, configuration: null);
        var mixed = new Mixed(calls, new Input([], [], Path.GetDirectoryName(options.Target)!), emit);
        foreach (var call in calls.DistinctBy(call => call.Project)) mixed.Dump(mixed.Compile(call));
    }

    Compilation Compile(CompilerCall call)
    {
        if (compiled.TryGetValue(call, out var known)) return known;
        var arguments = (CommandLineArguments?)call.Arguments ?? call.BasicArguments ?? throw new InputException($"MSBuild fails on {call.Project}");
        var parse = arguments.ParseOptions.WithDocumentationMode(DocumentationMode.Diagnose);
        var paths = arguments.SourceFiles.Select(file => file.Path).Distinct();
        var references = arguments.MetadataReferences.Select(reference => Reference(Path.GetFullPath(reference.Reference, arguments.BaseDirectory!), parse.Language)).ToList();
        return compiled[call] = arguments.CompilationOptions is Basic.VisualBasicCompilationOptions basic
            ? Basic.VisualBasicCompilation.Create(
                arguments.CompilationName,
                paths.Select(path => Basic.VisualBasicSyntaxTree.ParseText(Rewrite.Read(path), (Basic.VisualBasicParseOptions)parse, path)),
                references,
                basic.WithParseOptions((Basic.VisualBasicParseOptions)parse))
            : CSharpCompilation.Create(
                arguments.CompilationName,
                paths.Select(path => CSharpSyntaxTree.ParseText(Rewrite.Read(path), (CSharpParseOptions)parse, path)),
                references,
                (CSharpCompilationOptions)arguments.CompilationOptions);
    }

    /// <summary>One language sees the other only through an assembly.</summary>
    MetadataReference Reference(string path, string language)
    {
        if (calls.FirstOrDefault(call => call.Outputs.Contains(path)) is not { } project) return MetadataReference.CreateFromFile(path);
        if (Compile(project).Language == language) return Compile(project).ToMetadataReference();
        var image = new MemoryStream();
        var result = Compile(project).Emit(image, options: new EmitOptions(metadataOnly: true, tolerateErrors: true));
        if (!result.Success) throw new InputException($"{project.Project} does not compile: {Input.Errors(result.Diagnostics).First()}");
        return MetadataReference.CreateFromImage(image.ToArray());
    }

    void Dump(Compilation compilation)
    {
        foreach (var tree in compilation.SyntaxTrees.Where(tree => input.IsAuthored(tree.FilePath)).OrderBy(tree => tree.FilePath, StringComparer.Ordinal))
        {
            var model = compilation.GetSemanticModel(tree);
            var errors = Input.Errors(model.GetDiagnostics()).ToList();
            if (errors.Count > 0) Console.Error.WriteLine($"oracle: {errors.Count} errors, such as {errors[0]}");
            emit(new { t = "file", path = input.Relative(tree.FilePath), errors = errors.Count });
            foreach (var token in tree.GetRoot().DescendantTokens(descendIntoTrivia: true)) Name(model, token);
            if (model.Language != LanguageNames.VisualBasic) continue;
            foreach (var node in tree.GetRoot().DescendantNodes())
                foreach (var member in Nameless(model, node).OfType<ISymbol>())
                    Record("nameless", tree, node is BasicSyntax.MethodBlockBaseSyntax block ? block.BlockStatement.Span : node.Span, Id(member), "");
        }
    }

    void Name(SemanticModel model, SyntaxToken token)
    {
        var node = token.Parent!;
        var isName = token.IsKind(SyntaxKind.IdentifierToken) || token.RawKind == (int)Basic.SyntaxKind.IdentifierToken;
        void Add(string record, ISymbol? symbol) => Record(record, node.SyntaxTree, token.Span, Id(symbol), token.ValueText, IsLocal(symbol));

        if (isName && node is SimpleNameSyntax { IsVar: false } or BasicSyntax.SimpleNameSyntax)
        {
            var info = model.GetSymbolInfo(node);
            var symbol = info.Symbol ?? (info is { CandidateSymbols: [var only], CandidateReason: not CandidateReason.LateBound } ? only : null);
            // `For Each item In items` declares a variable by a name that looks like a use.
            Add(symbol is null or IErrorTypeSymbol ? "unbound" : IsLocal(symbol) && symbol.Locations.Any(it => it.SourceSpan == token.Span) ? "decl" : "ref", symbol);
            var whole = node;
            while (whole.Parent is QualifiedNameSyntax or BasicSyntax.QualifiedNameSyntax && whole.Parent.Span.End == node.Span.End) whole = whole.Parent;
            if (whole.Parent is AttributeSyntax or BasicSyntax.AttributeSyntax or ObjectCreationExpressionSyntax or BasicSyntax.ObjectCreationExpressionSyntax)
            {
                // The name stands for the type and for its constructor.
                var other = symbol is IMethodSymbol constructor ? constructor.ContainingType : model.GetSymbolInfo(whole.Parent).Symbol;
                Add(other is null ? "unbound" : "ref", other);
            }
        }
        else if (isName && node is BasicSyntax.WithEventsEventContainerSyntax)
            Add("ref", model.GetSymbolInfo(node).Symbol);
        else if (node is ConstructorInitializerSyntax && token.Kind() is SyntaxKind.BaseKeyword or SyntaxKind.ThisKeyword
                 || node is ImplicitObjectCreationExpressionSyntax && token.IsKind(SyntaxKind.NewKeyword))
            Add("ref", model.GetSymbolInfo(node).Symbol);
        else if (model.GetDeclaredSymbol(node) is { } declared && declared is not INamespaceSymbol
                 && declared.Locations.Any(it => it.SourceTree == node.SyntaxTree && it.SourceSpan.Start == token.SpanStart))
            Add("decl", declared);
    }

    /// <summary>What a node of Visual Basic calls without naming it.</summary>
    static IEnumerable<ISymbol?> Nameless(SemanticModel model, SyntaxNode node)
    {
        if (node is BasicSyntax.ExpressionSyntax && Basic.VisualBasicExtensions.GetConversion(model, node) is { IsUserDefined: true } conversion)
            yield return conversion.MethodSymbol;
        switch (node)
        {
            case BasicSyntax.ForEachStatementSyntax loop:
                var each = Basic.VisualBasicExtensions.GetForEachStatementInfo(model, loop);
                foreach (var member in new ISymbol?[] { each.GetEnumeratorMethod, each.MoveNextMethod, each.CurrentProperty }) yield return member;
                if (each.GetEnumeratorMethod is { } method) yield return Disposer(model, method.ReturnType);
                break;
            case BasicSyntax.AwaitExpressionSyntax awaited:
                var info = Basic.VisualBasicExtensions.GetAwaitExpressionInfo(model, awaited);
                foreach (var member in new ISymbol?[] { info.GetAwaiterMethod, info.IsCompletedProperty, info.GetResultMethod }) yield return member;
                break;
            case BasicSyntax.UsingStatementSyntax { Expression: { } resource }:
                yield return Disposer(model, model.GetTypeInfo(resource).Type);
                break;
            case BasicSyntax.UsingStatementSyntax resources:
                foreach (var name in resources.Variables.SelectMany(it => it.Names)) yield return Disposer(model, (model.GetDeclaredSymbol(name) as ILocalSymbol)?.Type);
                break;
            case BasicSyntax.ObjectCollectionInitializerSyntax collection:
                foreach (var element in collection.Initializer.Initializers) yield return Basic.VisualBasicExtensions.GetCollectionInitializerSymbolInfo(model, element).Symbol;
                break;
            case BasicSyntax.ConstructorBlockSyntax { BlockStatement: var header } when model.GetDeclaredSymbol(header) is { IsStatic: false } own:
                var first = ((BasicSyntax.ConstructorBlockSyntax)node).Statements.FirstOrDefault()?.DescendantTokens().Take(3).LastOrDefault();
                if (!"New".Equals(first?.Text, StringComparison.OrdinalIgnoreCase)) yield return BaseConstructor(own.ContainingType);
                break;
            case BasicSyntax.ClassStatementSyntax when model.GetDeclaredSymbol(node) is INamedTypeSymbol { InstanceConstructors: [{ IsImplicitlyDeclared: true }] } type:
                yield return BaseConstructor(type);
                break;
            case BasicSyntax.ExpressionSyntax or BasicSyntax.AssignmentStatementSyntax:
                yield return model.GetOperation(node) switch
                {
                    IBinaryOperation binary => binary.OperatorMethod,
                    IUnaryOperation unary => unary.OperatorMethod,
                    IExpressionStatementOperation { Operation: ICompoundAssignmentOperation compound } => compound.OperatorMethod,
                    IConversionOperation cast => cast.OperatorMethod,
                    IPropertyReferenceOperation { Property: { IsIndexer: true } property } when !Names(model, node, property) => property,
                    _ => null,
                };
                break;
        }
    }

    static bool Names(SemanticModel model, SyntaxNode node, IPropertySymbol property) =>
        SymbolEqualityComparer.Default.Equals(property, model.GetSymbolInfo(node is BasicSyntax.InvocationExpressionSyntax { Expression: { } target } ? target : node).Symbol)
        && node is not (BasicSyntax.MemberAccessExpressionSyntax { OperatorToken.Text: "!" } or BasicSyntax.InvocationExpressionSyntax { Expression: null });

    static ISymbol? BaseConstructor(INamedTypeSymbol type) =>
        type.BaseType?.InstanceConstructors.Where(it => it.Parameters.All(parameter => parameter.IsOptional || parameter.IsParams)).MinBy(it => it.Parameters.Length);

    static ISymbol? Disposer(SemanticModel model, ITypeSymbol? type) =>
        type?.FindImplementationForInterfaceMember(model.Compilation.GetSpecialType(SpecialType.System_IDisposable).GetMembers("Dispose")[0]);

    static bool IsLocal(ISymbol? symbol) => symbol is ILocalSymbol { IsFunctionValue: false } or IParameterSymbol;

    /// <summary>What the compiler makes of a declaration counts as that: an accessor, a hidden field, a function's result.</summary>
    string? Id(ISymbol? symbol)
    {
        switch (symbol)
        {
            case ILocalSymbol { IsFunctionValue: true }: return Id(symbol.ContainingSymbol);
            case IMethodSymbol { AssociatedSymbol: { } owner }: return Id(owner);
            case IMethodSymbol { Name: ['g' or 's', 'e', 't', '_', .. var name] } when symbol.ContainingType.GetMembers(name) is [IPropertySymbol owner]: return Id(owner);
            case IFieldSymbol { AssociatedSymbol: { } owner }: return Id(owner);
            case INamedTypeSymbol { AssociatedSymbol: { } owner }: return Id(owner);
            case IAliasSymbol alias: return Id(alias.Target);
            case ILocalSymbol or IParameterSymbol:
                return symbol.OriginalDefinition.Locations is [{ IsInSource: true } place, ..] ? $"{input.Relative(place.SourceTree.FilePath)}@{place.SourceSpan.Start}" : null;
            case null or INamespaceSymbol or ITypeParameterSymbol or ITypeSymbol { IsAnonymousType: true } or IErrorTypeSymbol or { ContainingAssembly: null }: return null;
        }
        var definition = Symbols.Definition(symbol);
        var isOurs = compiled.Values.Any(it => it.AssemblyName == definition.ContainingAssembly.Name);
        var isListed = definition is INamedTypeSymbol { TypeKind: TypeKind.Module } or IMethodSymbol { MethodKind: MethodKind.DeclareMethod } || Symbols.Kind(definition) != null;
        return isOurs && isListed ? $"{definition.ContainingAssembly.Name}|{definition.GetDocumentationCommentId()}" : null;
    }

    void Record(string t, SyntaxTree tree, TextSpan span, string? id, string name, bool local = false)
    {
        if (id is null && t != "unbound") return;
        var lines = tree.GetLineSpan(span);
        var (line, col) = (lines.StartLinePosition.Line + 1, lines.StartLinePosition.Character + 1);
        emit(new { t, id, name, local, path = input.Relative(tree.FilePath), line, col, endLine = lines.EndLinePosition.Line + 1 });
    }
}
