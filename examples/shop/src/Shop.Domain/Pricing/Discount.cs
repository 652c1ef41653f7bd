namespace Shop.Domain.Pricing;

/// <summary>A rule that lowers the price of an order.</summary>
public abstract record Discount
{
    /// <summary>The price to pay instead of <paramref name="subtotal"/>.</summary>
    public abstract Money Apply(Money subtotal);
}

public sealed record PercentageDiscount(decimal Percent) : Discount
{
    public override Money Apply(Money subtotal) => subtotal * (1 - Percent / 100);
}

public sealed record VoucherDiscount(Money Value) : Discount
{
    public override Money Apply(Money subtotal) => subtotal.Amount > Value.Amount ? subtotal - Value : Money.Zero;
}
