using Depot.Core.Yard;

namespace Depot.Core;

/// <summary>Something that is stored on a shelf.</summary>
public class Crate
{
    public Dock Dock;

    /// <summary>In grams.</summary>
    public virtual int Weigh(int items) => items * 10;

    public int Weigh() => Weigh(1);

    public int Sort(int[] sizes)
    {
        var large = 0;
        foreach (var size in sizes)
        {
            if (size > 5 && size < 50) large++;
        }
        return large;
    }

    public async void Ship() { Load(); await Task.Delay(1); Task.Delay(2).Wait(); }

    Task Load() => Task.Delay(3);

    void Unused() { try { Weigh(); } catch (Exception error) { throw error; } }
}

public class Barrel : Crate
{
    public override int Weigh(int items) => items * 20;

    public int Both() => Weigh(2) + Weigh(3);
}

public struct Label { }
