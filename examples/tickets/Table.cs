namespace Tickets;

/// <summary>Stands in for a database. The row of show 3 is damaged.</summary>
public class Table
{
    private readonly Dictionary<string, string> rows = new()
    {
        ["show/1"] = "Hamlet,30",
        ["show/2"] = "Carmen,45",
        ["show/3"] = "Giselle,free",
        ["discount/Carmen"] = "5",
    };

    public async Task<string> ReadAsync(string key)
    {
        await Task.Delay(5);
        return rows.GetValueOrDefault(key, "0");
    }
}
