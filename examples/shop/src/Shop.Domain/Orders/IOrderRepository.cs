namespace Shop.Domain.Orders;

public interface IOrderRepository : IRepository<Order, Guid>
{
    IReadOnlyList<Order> ForCustomer(string customer);
}
