namespace Shop.Domain.Orders;

public enum OrderStatus
{
    Draft,
    Paid,
    Shipped,
}

/// <summary>Raised after an order has moved on from <paramref name="previous"/>.</summary>
public delegate void OrderStatusChanged(Order order, OrderStatus previous);
