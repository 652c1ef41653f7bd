module Rules

type Scale() =
    member _.Weigh(grams: int) = grams
    member _.Weigh(label: string, grams: int) = grams

let scale = Scale()
let total=scale.Weigh("tea", 2)

let first = 1
let second = 2
let third = 3
let fourth = 4
let fifth = 5
let sixth = 6
let copy=totl + secnd
let double value = value * 2
