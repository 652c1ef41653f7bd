//! Which hits of a breakpoint count. netcoredbg ignores `hitCondition`, so we do the counting.

use sharpscope_core::{Error, ErrorCode};

type Test = fn(u64, u64) -> bool;

const TESTS: [(&str, Test); 8] = [
    (">=", |hits, n| hits >= n),
    ("<=", |hits, n| hits <= n),
    ("==", |hits, n| hits == n),
    (">", |hits, n| hits > n),
    ("<", |hits, n| hits < n),
    ("%", |hits, n| hits.is_multiple_of(n)),
    ("=", |hits, n| hits == n),
    ("", |hits, n| hits == n),
];

#[derive(Clone)]
pub struct HitCondition {
    pub text: String,
    test: Test,
    number: u64,
}

impl HitCondition {
    pub fn parse(text: &str) -> Result<HitCondition, Error> {
        let read = |&(sign, test): &(&str, Test)| {
            let number =
                text.trim().strip_prefix(sign)?.trim().parse().ok().filter(|&n| n > 0 || sign.starts_with('>'))?;
            Some(HitCondition { text: text.trim().to_owned(), test, number })
        };
        TESTS.iter().find_map(read).ok_or_else(|| {
            let next = "pass a count such as 5, >5, >=5, <5, <=5, or %5 for every fifth hit";
            Error::new(ErrorCode::InvalidArgs, format!("hitCondition \"{text}\" cannot be read"), next)
        })
    }

    pub fn holds(&self, hits: u64) -> bool {
        (self.test)(hits, self.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_picks_its_hits() {
        let picked = |text| {
            let condition = HitCondition::parse(text).unwrap();
            String::from_iter((1..=6).filter(|&hits| condition.holds(hits)).map(|hits| hits.to_string()))
        };
        let forms = ["3", "== 3", ">4", ">=4", "<3", "<=3", " %2 ", ">0"];
        assert_eq!(forms.map(picked), ["3", "3", "56", "456", "12", "123", "246", "123456"]);
        assert!(["%0", "0", "x", "-1", ">", "1 2"].iter().all(|text| HitCondition::parse(text).is_err()));
    }
}
