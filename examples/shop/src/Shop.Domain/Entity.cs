namespace Shop.Domain;

/// <summary>Something with an identity that outlives changes to its state.</summary>
/// <typeparam name="TId">The type of the identity.</typeparam>
public abstract class Entity<TId>(TId id) where TId : notnull
{
    public TId Id { get; } = id;

    /// <summary>A short label for logs and receipts.</summary>
    public virtual string Describe() => $"{GetType().Name} {Id}";
}
