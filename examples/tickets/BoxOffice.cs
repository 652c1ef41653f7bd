namespace Tickets;

public class BoxOffice
{
    private readonly object stalls = new();
    private readonly object balcony = new();

    public void SwapSeats()
    {
        using var bothHoldOne = new Barrier(2);
        var other = new Thread(() => Move(balcony, stalls, bothHoldOne)) { IsBackground = true };
        other.Start();
        Move(stalls, balcony, bothHoldOne);
        other.Join();
    }

    private static void Move(object from, object to, Barrier bothHoldOne)
    {
        lock (from)
        {
            bothHoldOne.SignalAndWait();
            Console.WriteLine("Moving a seat");
            lock (to)
            {
                Console.WriteLine("Moved a seat");
            }
        }
    }
}
