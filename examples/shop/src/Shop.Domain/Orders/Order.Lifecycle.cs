namespace Shop.Domain.Orders;

public sealed partial class Order
{
    public OrderStatus Status { get; private set; }

    public event OrderStatusChanged? StatusChanged;

    public void MarkPaid() => Move(OrderStatus.Draft, OrderStatus.Paid);

    public void Ship() => Move(OrderStatus.Paid, OrderStatus.Shipped);

    private void Move(OrderStatus from, OrderStatus to)
    {
        Require(from);
        Status = to;
        StatusChanged?.Invoke(this, from);
    }

    private void Require(OrderStatus status)
    {
        if (Status != status)
        {
            throw new InvalidOperationException($"{Describe()} is {Status}, not {status}.");
        }
    }
}
