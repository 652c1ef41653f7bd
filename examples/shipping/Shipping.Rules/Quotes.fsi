module Shipping.Rules.Quotes

open Shipping.Contracts

/// Prices a parcel by its zone, its weight and the service.
val quote: service: Service -> parcel: Parcel -> Quote

/// Takes a share off the amount.
val discounted: share: decimal -> quote: Quote -> Quote
