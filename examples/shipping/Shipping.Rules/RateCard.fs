namespace Shipping.Rules

open Shipping.Contracts

/// Prices every parcel with one service.
type RateCard(service: Service) =
    member _.Cheapest parcels =
        parcels |> Seq.map (Quotes.quote service) |> Seq.minBy (fun it -> it.Amount)

    interface IRateCard with
        member _.Price(parcel) =
            let { Amount = amount } = Quotes.quote service parcel
            amount
