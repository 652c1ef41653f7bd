namespace Shipping.Contracts;

/// <summary>Something to send.</summary>
public sealed record Parcel(string Country, decimal Kilograms);

/// <summary>Says what sending costs.</summary>
public interface IRateCard
{
    decimal Price(Parcel parcel);
}

public static class Countries
{
    public const string Home = "NL";

    public static bool IsNeighbour(string country) => country is "BE" or "DE";
}
