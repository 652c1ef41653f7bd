using Shop.Domain.Catalog;

namespace Shop.Infrastructure.Storage;

public sealed class ProductRepository : InMemoryRepository<Product, string>
{
    public ProductRepository()
    {
        Entities["MUG"] = new Product("MUG", "Coffee mug", new Money(9.50m));
        Entities["BOOK"] = new DigitalProduct("BOOK", "Brewing guide", new Money(14m), new Uri("/guide", UriKind.Relative));
    }
}
