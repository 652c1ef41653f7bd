using System.Collections.Concurrent;

namespace Shop.Infrastructure.Storage;

/// <summary>Keeps entities for the life of the process.</summary>
public abstract class InMemoryRepository<TEntity, TId> : IRepository<TEntity, TId>
    where TEntity : Entity<TId>
    where TId : notnull
{
    protected ConcurrentDictionary<TId, TEntity> Entities { get; } = new();

    public Task<TEntity?> FindAsync(TId id, CancellationToken cancellation = default) =>
        Task.FromResult(Entities.GetValueOrDefault(id));

    public virtual Task SaveAsync(TEntity entity, CancellationToken cancellation = default)
    {
        Entities[entity.Id] = entity;
        return Task.CompletedTask;
    }
}
