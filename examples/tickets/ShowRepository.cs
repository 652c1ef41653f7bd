namespace Tickets;

public record Show(string Title, int Euros);

public interface IShowRepository
{
    Task<Show> FindAsync(int id);

    Task<int> DiscountAsync(string title);
}

public class ShowRepository(Table table) : IShowRepository
{
    public async Task<Show> FindAsync(int id)
    {
        var cells = (await table.ReadAsync($"show/{id}")).Split(',');
        try
        {
            return new Show(cells[0], int.Parse(cells[1]));
        }
        catch (FormatException error)
        {
            throw new InvalidDataException($"The row of show {id} is damaged.", error);
        }
    }

    public async Task<int> DiscountAsync(string title)
    {
        return int.Parse(await table.ReadAsync($"discount/{title}"));
    }
}
