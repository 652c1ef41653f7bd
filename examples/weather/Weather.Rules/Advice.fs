module Weather.Rules.Advice

open Weather.Core

type Feel =
    | Cold
    | Mild
    | Hot

/// Wind makes it feel colder than it is.
let feel (reading: Reading) =
    let felt = reading.Celsius - reading.WindSpeed / 5.0

    if felt < 8.0 then Cold
    elif felt < 24.0 then Mild
    else Hot

let clothes (reading: Reading) =
    match feel reading with
    | Cold -> "a coat"
    | Mild -> "a jumper"
    | Hot -> "a hat"
