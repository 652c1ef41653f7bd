using Weather.Core;
using Weather.Web;
using Weather.Web.Components;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddRazorComponents();
builder.Services.AddSingleton(new HttpClient { BaseAddress = new Uri("https://weather.example") });
builder.Services.AddSingleton<IStation, RemoteStation>();
builder.Services.AddSingleton<Forecaster>();

var app = builder.Build();
app.UseAntiforgery();
app.MapGet("/advice/{town}", (string town, Forecaster forecaster) => forecaster.AdviseAsync(town));
app.MapRazorComponents<Today>();
app.Run();
