using Tickets;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddControllers();
builder.Services.AddSingleton<Table>();
builder.Services.AddSingleton<IShowRepository, ShowRepository>();
builder.Services.AddSingleton<PriceService>();
builder.Services.AddSingleton<BoxOffice>();

var app = builder.Build();
app.MapControllers();
app.Run();
