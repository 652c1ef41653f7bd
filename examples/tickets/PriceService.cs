namespace Tickets;

public record Price(string Show, int Seats, int Total);

public class PriceService(IShowRepository shows)
{
    public async Task<Price> PriceAsync(int id, int seats)
    {
        var show = await shows.FindAsync(id);
        var discount = await shows.DiscountAsync(show.Title);
        var total = Total(show.Euros, seats) - discount;
        return new Price(show.Title, seats, total);
    }

    private static int Total(int euros, int seats) => euros * seats;
}
