namespace Depot.Core;

public class Stock
{
    public int Count(int shelf)
    {
        return Twice(shelf);
    }

    static int Twice(int value)
    {
        return value * 2;
    }
}
