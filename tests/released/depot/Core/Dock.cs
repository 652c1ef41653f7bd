using System.Text;
using System;

namespace Depot.Core.Yard;

public class Dock
{
    public Crate Waiting = new Crate();

    public int Total() => Waiting.Weigh(4) + new Barrel().Both();
}

public class Crate : Core.Crate
{
    public Core.Crate Inner;

    public override int Weigh(int items) => items * 30;
}

public class Tag
{
    public int Read() => 1;
}
