namespace Weather.Core;

/// <summary>What one station measures at one time.</summary>
public sealed record Reading(string Town, double Celsius, double WindSpeed);
