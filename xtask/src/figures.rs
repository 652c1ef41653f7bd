//! What the programs of `tests/roslyn/` measure, and how it is printed.

use anyhow::{Context, Result};
use serde_json::{Map, Value};

/// Each figure's values, one from each run that gave it.
#[derive(Default)]
pub struct Figures {
    runs: Vec<Map<String, Value>>,
}

impl Figures {
    pub fn of(json: &str) -> Result<Figures> {
        let mut figures = Figures::default();
        figures.add_run(json)?;
        Ok(figures)
    }

    /// `json` is an object of numbers.
    pub fn add_run(&mut self, json: &str) -> Result<()> {
        self.runs.push(serde_json::from_str(json).with_context(|| format!("expected figures, not {json}"))?);
        Ok(())
    }

    /// Those of the first run, in its order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().take(1).flat_map(Map::keys).map(String::as_str)
    }

    pub fn median(&self, name: &str) -> Option<f64> {
        let mut values: Vec<f64> = self.runs.iter().filter_map(|run| run.get(name)?.as_f64()).collect();
        if values.is_empty() {
            return None;
        }
        values.sort_by(f64::total_cmp);
        Some(f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2]))
    }

    /// Empty where it was not measured.
    pub fn show(&self, name: &str, unit: Unit) -> String {
        self.median(name).map(|value| unit.show(value)).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Seconds,
    Megabytes,
    Count,
    Share,
    Times,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Unit::Seconds if value >= 1.0 => format!("{value:.2} s"),
            Unit::Seconds if value >= 0.1 => format!("{:.0} ms", value * 1000.0),
            Unit::Seconds if value >= 0.01 => format!("{:.1} ms", value * 1000.0),
            Unit::Seconds => format!("{:.2} ms", value * 1000.0),
            Unit::Megabytes if value < 10.0 => format!("{value:.1} MB"),
            Unit::Megabytes => format!("{value:.0} MB"),
            Unit::Count => with_commas(value.round() as u64),
            Unit::Share => format!("{:.1}%", value * 100.0),
            Unit::Times if value >= 100.0 => format!("{value:.0}×"),
            Unit::Times => format!("{value:.1}×"),
        }
    }
}

fn with_commas(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", with_commas(count / 1000), count % 1000) }
}

/// In Markdown. The first row is the heading, and the first column names the rows.
pub fn table(rows: &[Vec<String>]) -> String {
    let mut lines: Vec<String> = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
    if let Some(heading) = rows.first() {
        lines.insert(1, format!("|---|{}", "--:|".repeat(heading.len() - 1)));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_is_over_the_runs_that_have_the_figure() {
        let mut figures = Figures::default();
        for run in [r#"{"a": 9}"#, r#"{"a": 1, "b": 2}"#, r#"{"a": 3, "b": 4}"#] {
            figures.add_run(run).unwrap();
        }
        assert_eq!(["a", "b", "c"].map(|name| figures.median(name)), [Some(3.0), Some(3.0), None]);
    }

    #[test]
    fn values_are_shown_to_about_three_digits() {
        let times = [22.614, 0.27, 0.0293, 0.00112].map(|seconds| Unit::Seconds.show(seconds));
        assert_eq!(times, ["22.61 s", "270 ms", "29.3 ms", "1.12 ms"]);
        assert_eq!(Unit::Count.show(10_020_003.0), "10,020,003");
    }
}
