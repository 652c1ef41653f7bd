using Shop.Domain.Catalog;
using Shop.Domain.Orders;
using Shop.Domain.Pricing;

namespace Shop.Application;

public sealed record Basket(string Customer, IReadOnlyDictionary<string, int> Quantities);

/// <summary>Turns a basket into a paid order.</summary>
public sealed class CheckoutService(
    IRepository<Product, string> products,
    IOrderRepository orders,
    IPaymentGateway payments,
    IEnumerable<Discount> discounts)
{
    /// <summary>Prices the basket, charges the customer and stores the order.</summary>
    /// <returns>The order, which stays a draft when the payment is declined.</returns>
    public async Task<Order> CheckoutAsync(Basket basket, CancellationToken cancellation = default)
    {
        var order = new Order(Guid.NewGuid(), basket.Customer);
        foreach (var (sku, quantity) in basket.Quantities)
        {
            var product = await products.FindAsync(sku, cancellation) ?? throw new KeyNotFoundException(sku);
            order.Add(product, quantity);
        }

        if (await payments.ChargeAsync(order.Customer, PriceOf(order), cancellation))
        {
            order.MarkPaid();
        }

        await orders.SaveAsync(order, cancellation);
        return order;
    }

    private Money PriceOf(Order order) => discounts.Aggregate(order.Subtotal, (price, rule) => rule.Apply(price));
}
