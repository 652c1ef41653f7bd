namespace Shop.Infrastructure.Payments;

/// <summary>Accepts what a customer may pay by invoice.</summary>
public sealed class InvoiceGateway(Money creditLimit) : IPaymentGateway
{
    public Task<bool> ChargeAsync(string customer, Money amount, CancellationToken cancellation) =>
        Task.FromResult(amount.Amount <= creditLimit.Amount);
}

#if SANDBOX_PAYMENTS
/// <summary>Accepts everything, so it is left out of release builds.</summary>
public sealed class SandboxGateway : IPaymentGateway
{
    Task<bool> IPaymentGateway.ChargeAsync(string customer, Money amount, CancellationToken cancellation) =>
        Task.FromResult(true);
}
#endif
