namespace Shipping.Rules

open Shipping.Contracts

/// How fast a parcel travels.
type Service =
    | Standard
    | Express of hours: int

/// What a parcel costs with one service.
type Quote =
    { Service: Service
      Amount: decimal }

[<AutoOpen>]
module Zones =
    /// Sorts a parcel by how far it goes.
    let (|Domestic|Near|Far|) (parcel: Parcel) =
        if parcel.Country = Countries.Home then Domestic
        elif Countries.IsNeighbour parcel.Country then Near
        else Far
