using Shop.Application;
using Shop.Domain.Orders;

namespace Shop.Api;

internal sealed record OrderSummary(Guid Id, string Status, decimal Subtotal)
{
    public static OrderSummary From(Order order) => new(order.Id, order.Status.ToString(), order.Subtotal.Amount);
}

internal static class OrderEndpoints
{
    public static void MapOrders(this IEndpointRouteBuilder routes)
    {
        var group = routes.MapGroup("/orders");
        group.MapGet("/", (string customer, IOrderRepository orders) => orders.ForCustomer(customer).Select(OrderSummary.From));
        group.MapGet("/{id:guid}", GetOrder);
        group.MapPost("/", PlaceOrder);
    }

    private static async Task<IResult> GetOrder(Guid id, IOrderRepository orders, CancellationToken cancellation) =>
        await orders.FindAsync(id, cancellation) is { } order ? Results.Ok(OrderSummary.From(order)) : Results.NotFound();

    private static async Task<IResult> PlaceOrder(Basket basket, CheckoutService checkout, CancellationToken cancellation)
    {
        var order = await checkout.CheckoutAsync(basket, cancellation);
        return Results.Created($"/orders/{order.Id}", OrderSummary.From(order));
    }
}
