using Microsoft.AspNetCore.Mvc;

namespace Tickets;

[ApiController]
[Route("shows")]
public class ShowsController(PriceService prices, BoxOffice office) : ControllerBase
{
    [HttpGet("{id}/price")]
    public async Task<Price> GetPrice(int id, int seats = 1)
    {
        return await prices.PriceAsync(id, seats);
    }

    /// <summary>Never answers: its two clerks take the same locks in opposite orders.</summary>
    [HttpPost("swap")]
    public void Swap()
    {
        office.SwapSeats();
    }
}
