// The refactorings of members and types. Legal means that the result can compile, and do what the code did.
sealed partial class Candidates
{
    static InvocationExpressionSyntax? CallOf(SimpleNameSyntax name)
    {
        var callee = name.Parent is MemberAccessExpressionSyntax access && access.Name == name || name.Parent is MemberBindingExpressionSyntax ? name.Parent : name;
        return callee.Parent is InvocationExpressionSyntax call && call.Expression == callee ? call : null;
    }

    static bool FollowsQuestionMark(SyntaxNode call) => call.Ancestors().OfType<ConditionalAccessExpressionSyntax>().Any(it => it.WhenNotNull.SpanStart == call.SpanStart);

    bool CanChangeSignature(IMethodSymbol method) =>
        Family(method).All(IsWritten) && !IsPolyfill(method) && !method.IsExtern && !RenameJudge.CalledByPattern.Contains(method.Name);

    Pick? ChangeSignature(BaseMethodDeclarationSyntax node)
    {
        if (Model(node).GetDeclaredSymbol(node) is not { MethodKind: MethodKind.Ordinary or MethodKind.Constructor } method) return null;
        var list = method.Parameters.Select(it => (Text: it.Name, Type: it.Type.ToDisplayString(NullableFlowState.None))).ToList();
        var (first, required) = (method.IsExtensionMethod ? 1 : 0, method.Parameters.Count(it => !it.IsOptional && !it.IsParams));
        var unused = method.Parameters.Skip(first).Where(it => node.Body is not null && Uses(it).All(use => use.Parent is NameColonSyntax) && Family(method).Count == 1).ToList();
        var (name, arguments) = (NewName("added"), About(method));
        if (unused.Count > 0)
        {
            list.RemoveAt(unused[random.Next(unused.Count)].Ordinal);
        }
        else if (required - first > 1 && random.Next(2) == 0)
        {
            list.Reverse(random.Next(first, required - 1), 2);
        }
        else if (required > 0 && (random.Next(2) == 0 || method.Parameters[^1].IsParams))
        {
            list.Insert(random.Next(first, required + 1), ($"long {name}", "long"));
            arguments["values"] = new[] { $"{name}: 1L" };
        }
        else if (!method.Parameters.Any(it => it.IsParams))
        {
            list.Add(($"short {name} = 0", "short"));
        }
        else
        {
            return null;
        }
        arguments["parameters"] = list.Select(it => it.Text).ToList();
        var clashes = method.ContainingType.GetMembers(method.Name).OfType<IMethodSymbol>().Any(other =>
            !Same(other, method) && other.Parameters.Select(it => it.Type.ToDisplayString(NullableFlowState.None)).SequenceEqual(list.Select(it => it.Type)));
        return new("change_signature", arguments, CanChangeSignature(method) && !clashes && !node.ParameterList.ContainsDirectives);
    }

    Pick? InlineMethod(MethodDeclarationSyntax node)
    {
        var method = Model(node).GetDeclaredSymbol(node)!;
        var uses = Uses(method);
        if (((SyntaxNode?)node.Body ?? node.ExpressionBody) is not { } body || uses.Count == 0) return null;
        var own = body.DescendantNodes(it => !IsFunction(it)).ToList();
        var hasStatements = node.Body?.Statements is { } statements && statements is not [ReturnStatementSyntax or ExpressionStatementSyntax];
        var named = body.DescendantNodes().Where(it => it is SimpleNameSyntax or BaseObjectCreationExpressionSyntax).Select(Meaning).OfType<ISymbol>()
            .Where(it => it is not (ILocalSymbol or IParameterSymbol or ITypeParameterSymbol or IRangeVariableSymbol or ILabelSymbol or IDiscardSymbol or IMethodSymbol { MethodKind: MethodKind.LocalFunction })).ToList();
        named.AddRange(body.DescendantNodes().Where(IsAssigned).Select(it => (Meaning(it) as IPropertySymbol)?.SetMethod).OfType<ISymbol>());
        bool Fits(SimpleNameSyntax use)
        {
            if (CallOf(use) is not { } call || FollowsQuestionMark(call) || node.Span.Contains(use.Span) && use.SyntaxTree == node.SyntaxTree) return false;
            var inputs = call.DescendantNodes().ToList();
            var needsStatements = hasStatements || inputs.Any(it => Acts(it) || Creates(it) || ReadsState(it) || WritesLocal(it)) || body.DescendantNodes().Any(it => IsFunction(it) || WritesLocal(it) || it is ThrowExpressionSyntax);
            return named.All(it => Model(call).IsAccessible(call.SpanStart, it))
                && (!needsStatements || Host(call) is { } host && !Conflict([call], Before(call, host)));
        }
        var isLegal = Family(method).Count == 1 && !method.IsVirtual && !method.IsAsync && !method.ReturnsByRef && !IsPolyfill(method) && !body.ContainsDirectives
            && !own.Any(it => it is YieldStatementSyntax or BaseExpressionSyntax || it is ReturnStatementSyntax && it != node.Body!.Statements[^1])
            && !node.AttributeLists.ToString().Contains("Conditional") && !node.ParameterList.ToString().Contains("[Caller")
            && !IsNamedInOtherBuilds(method.Name) && uses.All(Fits);
        return new("inline_method", About(method), isLegal);
    }

    ISymbol? Declared(MemberDeclarationSyntax node) => node switch
    {
        BaseFieldDeclarationSyntax { Declaration.Variables: [var only] } => Model(node).GetDeclaredSymbol(only),
        MethodDeclarationSyntax or PropertyDeclarationSyntax or BaseTypeDeclarationSyntax => Model(node).GetDeclaredSymbol(node),
        _ => null,
    };

    Pick? SafeDelete(MemberDeclarationSyntax node)
    {
        if (Declared(node) is not { } symbol) return null;
        var parts = symbol.DeclaringSyntaxReferences.Select(it => it.GetSyntax()).ToList();
        IEnumerable<ISymbol> named = symbol is INamedTypeSymbol type ? [type, .. type.GetMembers().Where(it => it is IMethodSymbol { IsExtensionMethod: true })] : [symbol];
        var isUsed = named.Any(it => IsNamedInOtherBuilds(it.Name) || Uses(it).Any(use => !parts.Any(part => part.Contains(use))));
        var isLegal = !isUsed && Family(symbol).Count == 1 && !symbol.IsOverride && !IsPolyfill(symbol) && !symbol.Name.EndsWith("Attribute") && !RenameJudge.CalledByPattern.Contains(symbol.Name);
        return new("safe_delete", About(symbol), isLegal);
    }

    static bool IsUnderCondition(SyntaxNode node) => node.SyntaxTree.GetRoot().DescendantTrivia(it => it.ContainsDirectives).Where(it => it.SpanStart < node.SpanStart)
        .Sum(it => it.IsKind(SyntaxKind.IfDirectiveTrivia) ? 1 : it.IsKind(SyntaxKind.EndIfDirectiveTrivia) ? -1 : 0) > 0;

    Pick? MoveMember(MemberDeclarationSyntax node)
    {
        if (Declared(node) is not { IsStatic: true, ContainingType: { } owner } member || member is INamedTypeSymbol) return null;
        var classes = Nodes<ClassDeclarationSyntax>().Where(it => it is { Arity: 0, Parent: BaseNamespaceDeclarationSyntax } && !PathOf(it).StartsWith("..")).ToList();
        var target = classes[random.Next(classes.Count)];
        var to = Model(target).GetDeclaredSymbol(target)!;
        var isLegal = !Same(to, owner) && !owner.IsGenericType && !IsPolyfill(member) && !IsPolyfill(to) && !IsUnderCondition(target) && Model(target).LookupSymbols(target.Span.End - 1, to, member.Name).IsEmpty
            && member is not IMethodSymbol { IsPartialDefinition: true } and not IMethodSymbol { PartialDefinitionPart: not null }
            && (to.IsStatic || member is not IMethodSymbol { IsExtensionMethod: true })
            // A public member of an internal type may show internal types, and lacks documentation.
            && (to.DeclaredAccessibility != Accessibility.Public || owner is { DeclaredAccessibility: Accessibility.Public, ContainingType: null } || member.DeclaredAccessibility != Accessibility.Public)
            && (member is not IFieldSymbol { IsReadOnly: true } and not IPropertySymbol { SetMethod: null or { DeclaredAccessibility: Accessibility.Private } } || !Uses(member).Any(it => IsAssigned(it)));
        var arguments = About(member);
        arguments["toType"] = Selector(target.Identifier.GetLocation());
        return new("move_member", arguments, isLegal);
    }

    Pick? ExtractInterface(TypeDeclarationSyntax node)
    {
        var type = Model(node).GetDeclaredSymbol(node)!;
        var hasMembers = type.GetMembers().Any(it => it is { DeclaredAccessibility: Accessibility.Public, IsStatic: false, IsImplicitlyDeclared: false, IsOverride: false }
            and (IPropertySymbol or IMethodSymbol { MethodKind: MethodKind.Ordinary }));
        if (type.TypeKind == TypeKind.Interface || !hasMembers) return null;
        return new("extract_interface", new() { ["symbol"] = Selector(node.Identifier.GetLocation()), ["name"] = NewName("IExtracted") }, !IsPolyfill(type));
    }

    Pick? SyncNamespace(CompilationUnitSyntax file)
    {
        var types = file.DescendantNodes().OfType<BaseTypeDeclarationSyntax>().Select(it => Model(file).GetDeclaredSymbol(it)!).ToList();
        if (types.Count == 0 || file.Members is not [BaseNamespaceDeclarationSyntax]) return null;
        var moved = Path.Combine(Path.GetDirectoryName(PathOf(file))!, NewName("Moved"), Path.GetFileName(PathOf(file)));
        var isEverywhere = builds.All(build => build.Trees.ContainsKey(file.SyntaxTree.FilePath));
        return isEverywhere ? new("sync_namespace", new() { ["path"] = moved }, types.All(type => !IsPolyfill(type) && IsWritten(type)), [PathOf(file), moved]) : null;
    }

    /// <summary>To the first project that this one refers to.</summary>
    Pick? MoveToProject(BaseTypeDeclarationSyntax node)
    {
        if (main.Project.References is not [var lower, ..] || node.Parent is not BaseNamespaceDeclarationSyntax) return null;
        var type = Model(node).GetDeclaredSymbol(node)!;
        bool NeedsItsProject(Build build) => build.Trees.TryGetValue(node.SyntaxTree.FilePath, out var tree)
            && tree.GetRoot().DescendantNodes(node.FullSpan, descendIntoTrivia: true).OfType<SimpleNameSyntax>().Where(name => node.FullSpan.Contains(name.Span))
                .Select(name => build.Model(tree.FilePath).GetSymbolInfo(name).Symbol)
                .Any(it => it is not (null or INamespaceSymbol) && it.Locations.Any(place => place.IsInSource && build.Compilation.ContainsSyntaxTree(place.SourceTree) && !(place.SourceTree == tree && node.Span.Contains(place.SourceSpan))));
        var arguments = About(type);
        arguments["toFile"] = input.Relative(Path.Combine(Path.GetDirectoryName(lower.Path)!, NewName(type.Name) + ".cs"));
        return new("move_type", arguments, type.Locations.Length == 1 && !IsPolyfill(type) && !builds.Any(NeedsItsProject));
    }

    Pick? MakeAsync(MethodDeclarationSyntax node)
    {
        static bool ReturnsTask(IMethodSymbol method) => method.ReturnType.Name is "Task" or "ValueTask";
        var start = Model(node).GetDeclaredSymbol(node)!;
        if (ReturnsTask(start) || start.IsAsync) return null;
        var methods = new List<IMethodSymbol> { start };
        bool CanAwait(SimpleNameSyntax use)
        {
            if (IsInNameOf(use)) return true;
            if (CallOf(use) is not { } call || FollowsQuestionMark(call)) return false;
            var around = call.Ancestors().First(it => IsFunction(it) || it is MemberDeclarationSyntax or LockStatementSyntax or CatchFilterClauseSyntax or UnsafeStatementSyntax);
            if (around is not MethodDeclarationSyntax declaration) return false;
            var caller = Model(call).GetDeclaredSymbol(declaration)!;
            if (!ReturnsTask(caller) && !methods.Any(it => Same(it, caller))) methods.Add(caller);
            return true;
        }
        bool CanBeAsync(IMethodSymbol method)
        {
            if (!CanChangeSignature(method) || method.DeclaringSyntaxReferences is not [var only] || IsNamedInOtherBuilds(method.Name)) return false;
            methods.AddRange([.. Family(method).OfType<IMethodSymbol>().Where(tied => !methods.Any(it => Same(it, tied)))]);
            var syntax = only.GetSyntax();
            var compiling = builds.Where(build => build.Compiles(syntax.SyntaxTree.FilePath, syntax.SpanStart));
            return compiling.All(build => build.Compilation.GetTypeByMetadataName("System.Runtime.CompilerServices.AsyncTaskMethodBuilder") != null)
                && !method.ContainingType.IsValueType && !method.ReturnsByRef && !method.ReturnType.IsRefLikeType
                && method.Parameters.All(it => it.RefKind == RefKind.None && !it.Type.IsRefLikeType)
                && !syntax.DescendantNodes().Any(it => it is YieldStatementSyntax or RefTypeSyntax or PointerTypeSyntax || it is VariableDeclaratorSyntax && Model(it).GetDeclaredSymbol(it) is ILocalSymbol { Type.IsRefLikeType: true })
                && Uses(method).All(CanAwait);
        }
        var isLegal = true;
        for (var next = 0; isLegal && next < methods.Count; next++) isLegal = CanBeAsync(methods[next]);
        return new("make_async", About(start), isLegal);
    }
}
