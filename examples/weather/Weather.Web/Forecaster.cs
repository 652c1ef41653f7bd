using Weather.Core;
using Weather.Rules;

namespace Weather.Web;

public sealed class Forecaster(IStation station)
{
    /// <summary>Says what to wear in a town.</summary>
    public async Task<string> AdviseAsync(string town)
    {
        var reading = await station.ReadAsync(town);
        return $"In {reading.Town}, wear {Advice.clothes(reading)}.";
    }
}
