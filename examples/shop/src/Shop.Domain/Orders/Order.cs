using Shop.Domain.Catalog;

namespace Shop.Domain.Orders;

/// <summary>What one customer buys in one go.</summary>
public sealed partial class Order(Guid id, string customer) : Entity<Guid>(id)
{
    private readonly List<Line> _lines = [];

    public string Customer { get; } = customer;

    public IReadOnlyList<Line> Lines => _lines;

    public Money Subtotal => _lines.Total(line => line.UnitPrice * line.Quantity);

    /// <summary>Adds a product at its current price.</summary>
    /// <exception cref="InvalidOperationException">The order is no longer a draft.</exception>
    public void Add(Product product, int quantity = 1)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(quantity);
        Require(OrderStatus.Draft);
        _lines.Add(new Line(product.Id, product.Price, quantity));
    }

    public override string Describe() => $"Order {Id} for {Customer}";

    public sealed record Line(string Sku, Money UnitPrice, int Quantity);
}
