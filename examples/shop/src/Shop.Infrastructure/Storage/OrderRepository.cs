using Shop.Domain.Orders;

namespace Shop.Infrastructure.Storage;

public sealed class OrderRepository : InMemoryRepository<Order, Guid>, IOrderRepository
{
    public IReadOnlyList<Order> ForCustomer(string customer) =>
        [.. Entities.Values.Where(order => order.Customer == customer)];

    /// <summary>Refuses an order with no lines.</summary>
    public override Task SaveAsync(Order entity, CancellationToken cancellation = default)
    {
        if (entity.Lines.Count == 0)
        {
            throw new ArgumentException("An order needs at least one line.", nameof(entity));
        }

        return base.SaveAsync(entity, cancellation);
    }
}
