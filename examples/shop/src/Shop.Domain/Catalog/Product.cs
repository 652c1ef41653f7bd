namespace Shop.Domain.Catalog;

/// <summary>An article for sale, identified by its stock-keeping unit.</summary>
public class Product(string sku, string name, Money price) : Entity<string>(sku)
{
    public string Name { get; } = name;

    public Money Price { get; } = price;

    public override string Describe() => $"{Name} at {Price}";
}

/// <summary>A product that is downloaded, not shipped.</summary>
public sealed class DigitalProduct(string sku, string name, Money price, Uri download) : Product(sku, name, price)
{
    public Uri Download { get; } = download;

    public override string Describe() => $"{base.Describe()} (download)";
}
