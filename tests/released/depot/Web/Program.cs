using Depot.Core;
using Depot.Web;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddSingleton<Stock>();
builder.Services.AddScoped<Gate>();

var app = builder.Build();
app.MapGet("/stock/{shelf}", (Stock stock, int shelf) => stock.Count(shelf));
app.MapPost("/gate", (Gate gate) => gate.Sort([1]));
app.Run();
