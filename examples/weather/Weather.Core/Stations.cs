using System.Net.Http.Json;

namespace Weather.Core;

/// <summary>A source of readings.</summary>
public interface IStation
{
    Task<Reading> ReadAsync(string town);
}

/// <summary>Asks the national service.</summary>
public sealed class RemoteStation(HttpClient http) : IStation
{
    public async Task<Reading> ReadAsync(string town)
    {
        var reading = await http.GetFromJsonAsync<Reading>($"/readings/{town}");
        // The service may answer null, which check points out.
        return reading;
    }
}

/// <summary>Always has the same weather, for a demonstration.</summary>
public sealed class FixedStation(double celsius) : IStation
{
    public Task<Reading> ReadAsync(string town) => Task.FromResult(new Reading(town, celsius, WindSpeed: 0));
}
