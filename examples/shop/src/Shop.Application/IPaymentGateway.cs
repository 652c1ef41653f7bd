namespace Shop.Application;

public interface IPaymentGateway
{
    /// <summary>Takes the amount from the customer.</summary>
    /// <returns>False when the payment is declined.</returns>
    Task<bool> ChargeAsync(string customer, Money amount, CancellationToken cancellation);
}
