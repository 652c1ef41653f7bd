namespace Shop.Domain;

/// <summary>An amount in euros.</summary>
public readonly record struct Money(decimal Amount)
{
    public static readonly Money Zero = new(0);

    public static Money operator +(Money left, Money right) => new(left.Amount + right.Amount);

    public static Money operator -(Money left, Money right) => new(left.Amount - right.Amount);

    public static Money operator *(Money price, decimal factor) => new(decimal.Round(price.Amount * factor, 2));

    public override string ToString() => $"{Amount:0.00} EUR";
}

public static class MoneyExtensions
{
    /// <summary>Adds up the price of each item.</summary>
    public static Money Total<T>(this IEnumerable<T> items, Func<T, Money> price) =>
        items.Aggregate(Money.Zero, (sum, item) => sum + price(item));
}
