using Shop.Api;
using Shop.Application;
using Shop.Domain;
using Shop.Domain.Catalog;
using Shop.Domain.Orders;
using Shop.Domain.Pricing;
using Shop.Infrastructure.Payments;
using Shop.Infrastructure.Storage;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddSingleton<IRepository<Product, string>, ProductRepository>();
builder.Services.AddSingleton<IOrderRepository, OrderRepository>();
builder.Services.AddSingleton<IPaymentGateway>(new InvoiceGateway(new Money(500)));
builder.Services.AddSingleton<Discount>(new PercentageDiscount(10));
builder.Services.AddScoped<CheckoutService>();

var app = builder.Build();
app.MapOrders();
app.Run();
