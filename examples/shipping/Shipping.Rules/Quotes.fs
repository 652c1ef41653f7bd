module Shipping.Rules.Quotes

open Shipping.Contracts

let perKilogram parcel =
    match parcel with
    | Domestic -> 1.5m
    | Near -> 3m
    | Far -> 8m

let quote (service: Service) (parcel: Parcel) : Quote =
    let surcharge =
        match service with
        | Standard -> 0m
        | Express hours -> 120m / decimal hours

    { Service = service
      Amount = parcel.Kilograms * perKilogram parcel + surcharge }

let discounted (share: decimal) (quote: Quote) : Quote =
    { quote with Amount = quote.Amount * (1m - share) }
