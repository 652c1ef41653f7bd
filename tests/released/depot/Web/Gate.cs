namespace Depot.Web;

public class Gate
{
    public Guard Guard;

    public int Sort(int[] widths)
    {
        var wide = 0;
        foreach (var width in widths)
        {
            if (width > 7 && width < 70) wide++;
        }
        return wide;
    }

    async Task Open() { Task.Delay(1); await Task.Yield(); }

    int Broken(Core.Stock stock) => stock.Cuont(1) + stock.Count();
}

public class Guard
{
    public Gate Gate;

    public int Peek(dynamic anything) => anything.Both();
}

public class Tag
{
    public int Read() => 1;
}
