using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.Operations;

/// <summary>The `confirm` command: checks the comments that tests/fixtures/binder/README.md describes.</summary>
static class Expectations
{
    static readonly Regex Use = new(@"/\*(~?)(\w+)\*/"), Label = new(@"\G[^(;,{\n]*?/\*=(\w+)\*/");

    public static async Task<bool> Confirm(Input input)
    {
        var compilation = (await input.Solution.Projects.Single().GetCompilationAsync())!;
        var faults = compilation.GetDiagnostics().Where(d => d.Severity == DiagnosticSeverity.Error).Select(d => d.ToString()).ToList();
        var count = 0;
        foreach (var tree in compilation.SyntaxTrees)
        {
            var file = new SourceFile(compilation.GetSemanticModel(tree), "", input.Relative(tree.FilePath));
            var nodes = file.Root.DescendantNodes(descendIntoTrivia: true).ToList();
            var named = nodes.SelectMany(node => References.Uses(node, file.Model)).ToLookup(use => use.Item1.Span.End, use => use.Item2);
            var nameless = nodes.SelectMany(node => Nameless(node, file.Model), (node, symbol) => (node, symbol))
                .ToLookup(use => file.At(use.node.SpanStart).Line, use => use.symbol);
            foreach (Match use in Use.Matches(tree.ToString()))
            {
                count++;
                var (line, col) = file.At(use.Index);
                var found = (use.Groups[1].Length == 0 ? named[use.Index] : nameless[line]).Select(s => LabelOf(s, tree)).OfType<string>().ToList();
                if (!found.Contains(use.Groups[2].Value)) faults.Add($"{file.Path}:{line}:{col}: expected {use.Value}, found [{string.Join(", ", found)}]");
            }
        }
        faults.ForEach(Console.Error.WriteLine);
        Console.Error.WriteLine($"oracle: {count} expectations, {faults.Count} faults");
        return count > 0 && faults.Count == 0;
    }

    static string? LabelOf(ISymbol? symbol, SyntaxTree tree) =>
        symbol != null && Symbols.Definition(symbol).Locations.FirstOrDefault(l => l.SourceTree == tree) is { } name
        && Label.Match(tree.ToString(), name.SourceSpan.Start) is { Success: true } label
            ? label.Groups[1].Value
            : null;

    static IEnumerable<ISymbol?> Nameless(SyntaxNode node, SemanticModel model)
    {
        IEnumerable<ISymbol?> Deconstructors(DeconstructionInfo info) => info.Nested.SelectMany(Deconstructors).Append(info.Method);
        IEnumerable<ISymbol?> Converters() => node is ExpressionSyntax value ? [model.GetConversion(value).MethodSymbol is { MethodKind: MethodKind.Conversion } method ? method : null] : [];
        return Converters().Concat(node switch
        {
            CommonForEachStatementSyntax loop when model.GetForEachStatementInfo(loop) is var info =>
                [info.GetEnumeratorMethod, info.MoveNextMethod, info.CurrentProperty, info.DisposeMethod],
            AwaitExpressionSyntax wait when model.GetAwaitExpressionInfo(wait) is var info =>
                [info.GetAwaiterMethod, info.IsCompletedProperty, info.GetResultMethod],
            AssignmentExpressionSyntax { Left: TupleExpressionSyntax or DeclarationExpressionSyntax } split => Deconstructors(model.GetDeconstructionInfo(split)),
            RecursivePatternSyntax => [(model.GetOperation(node) as IRecursivePatternOperation)?.DeconstructSymbol],
            InitializerExpressionSyntax list => list.Expressions.Select(item => model.GetCollectionInitializerSymbolInfo(item).Symbol),
            QueryClauseSyntax clause => [model.GetQueryClauseInfo(clause).OperationInfo.Symbol],
            CrefSyntax or SelectOrGroupClauseSyntax or ElementAccessExpressionSyntax or ElementBindingExpressionSyntax or ImplicitElementAccessSyntax
                or BinaryExpressionSyntax or PrefixUnaryExpressionSyntax or PostfixUnaryExpressionSyntax or AssignmentExpressionSyntax
                or CastExpressionSyntax => [model.GetSymbolInfo(node).Symbol],
            _ => [],
        });
    }
}
