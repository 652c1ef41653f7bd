namespace Shop.Domain;

/// <summary>Stores entities by their identity.</summary>
public interface IRepository<TEntity, TId>
    where TEntity : Entity<TId>
    where TId : notnull
{
    /// <summary>The entity with this identity, or null.</summary>
    Task<TEntity?> FindAsync(TId id, CancellationToken cancellation = default);

    /// <summary>Adds the entity, or replaces the one with its identity.</summary>
    Task SaveAsync(TEntity entity, CancellationToken cancellation = default);
}
