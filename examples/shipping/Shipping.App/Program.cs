using Shipping.Contracts;
using Shipping.Rules;

var parcel = new Parcel("DE", 2.5m);
IRateCard card = new RateCard(Service.Standard);
Console.WriteLine($"Standard: {card.Price(parcel)}");

var express = Quotes.discounted(0.1m, Quotes.quote(Service.NewExpress(24), parcel));
Console.WriteLine($"Express: {express.Amount}");
