//! A benchmark's figures as Markdown. A row that nobody measured is left out.

use serde_json::Value;

use crate::figures::{Figures, Unit, table};

struct Row {
    title: &'static str,
    figure: &'static str,
    unit: Unit,
}

const fn row(title: &'static str, figure: &'static str, unit: Unit) -> Row {
    Row { title, figure, unit }
}

const COMPARED: &[Row] = &[
    row("Types listed", "typesListed", Unit::Seconds),
    row("First references", "firstReferences", Unit::Seconds),
    row("The same query again", "repeated", Unit::Seconds),
    row("References after a body edit", "afterBodyEdit", Unit::Seconds),
    row("References after a signature change", "afterSignatureChange", Unit::Seconds),
    row("A rename, staged and previewed", "renamePreviewed", Unit::Seconds),
    row("`check`, from process start", "checked", Unit::Seconds),
    row("Peak memory", "peakRssMb", Unit::Megabytes),
];

const DETAILS: &[Row] = &[
    row("Types", "types", Unit::Count),
    row("References", "references", Unit::Count),
    row("Files that the rename changes", "renameFiles", Unit::Count),
    row("The rename, only staged", "renameStaged", Unit::Seconds),
    row("Peak when listed", "listedRssMb", Unit::Megabytes),
    row("Peak of the rename", "renameRssMb", Unit::Megabytes),
    row("Peak of `check`", "checkRssMb", Unit::Megabytes),
    row("Handshake", "handshake", Unit::Seconds),
    row("Lookup median", "lookupMedian", Unit::Seconds),
    row("Lookup p95", "lookupP95", Unit::Seconds),
    row("Call with nothing changed", "unchangedCall", Unit::Seconds),
    row("Idle CPU", "idleCpuShare", Unit::Share),
];

pub struct Column {
    pub name: String,
    pub figures: Figures,
}

impl Column {
    pub fn named(name: &str) -> Column {
        Column { name: name.to_owned(), figures: Figures::default() }
    }
}

pub struct Report {
    pub servers: Vec<Column>,
    /// Without figures if it was left out.
    pub roslyn: Column,
    /// Those of the first server.
    pub limits: Figures,
}

impl Report {
    /// Each server's cell also says how many times sooner than Roslyn it is, or its share of Roslyn's memory.
    pub fn comparison(&self) -> String {
        let first = &self.servers[0];
        let mut heading = self.heading();
        heading.extend(["Limit".to_owned(), format!("{} over the limit", first.name)]);
        let mut rows = vec![heading];
        for row in self.measured(COMPARED) {
            let mut cells = vec![row.title.to_owned(), self.roslyn.figures.show(row.figure, row.unit)];
            cells.extend(self.servers.iter().map(|server| self.beside_roslyn(&server.figures, row)));
            cells.push(self.limits.show(row.figure, row.unit));
            let distance = ratio(first.figures.median(row.figure), self.limits.median(row.figure));
            cells.push(distance.map(|times| Unit::Times.show(times)).unwrap_or_default());
            rows.push(cells);
        }
        table(&rows)
    }

    fn beside_roslyn(&self, figures: &Figures, row: &Row) -> String {
        let shown = figures.show(row.figure, row.unit);
        match ratio(figures.median(row.figure), self.roslyn.figures.median(row.figure)) {
            Some(share) if row.unit == Unit::Megabytes => format!("{shown}, **{}**", Unit::Share.show(share)),
            Some(share) => format!("{shown}, **{}**", Unit::Times.show(1.0 / share)),
            None => shown,
        }
    }

    pub fn details(&self) -> String {
        let mut rows = vec![self.heading()];
        for row in self.measured(DETAILS) {
            let cells = self.columns().map(|column| column.figures.show(row.figure, row.unit));
            rows.push([row.title.to_owned()].into_iter().chain(cells).collect());
        }
        table(&rows)
    }

    pub fn analyses(&self, seconds: &Figures) -> String {
        let heading = ["Analysis", "From process start", "Of Roslyn's time to list the types"];
        let mut rows = vec![heading.map(str::to_owned).to_vec()];
        for tool in seconds.names() {
            let share = ratio(seconds.median(tool), self.roslyn.figures.median("typesListed"));
            let share = share.map(|share| Unit::Share.show(share)).unwrap_or_default();
            rows.push(vec![format!("`{tool}`"), seconds.show(tool, Unit::Seconds), share]);
        }
        table(&rows)
    }

    pub fn agents(&self, figures: &Figures) -> String {
        let time = |name: &str| figures.show(name, Unit::Seconds);
        let mut first = time("firstDefinition");
        if let Some(sooner) = ratio(self.roslyn.figures.median("typesListed"), figures.median("firstDefinition")) {
            first += &format!(", {} sooner than Roslyn lists the types", Unit::Times.show(sooner));
        }
        let mut rows = vec![
            vec!["For an agent's client".to_owned(), "Time".to_owned()],
            vec!["The language server's first definition, from process start".to_owned(), first],
        ];
        let places = figures.show("places", Unit::Count);
        for (title, request) in [("Hover", "hover"), ("An edit and a completion", "completion")] {
            let answered = figures.show(&format!("{request}Answered"), Unit::Count);
            rows.push(vec![
                format!("{title}, answered at {answered} of {places} places"),
                format!("{}, p95 {}", time(&format!("{request}Median")), time(&format!("{request}P95"))),
            ]);
        }
        rows.push(vec!["The hook, as a new process, after a mistake in a body".to_owned(), time("hook")]);
        table(&rows)
    }

    pub fn chart(&self) -> String {
        let (mut names, mut bars, mut longest) = (Vec::new(), Vec::new(), 1.0_f64);
        for column in self.columns() {
            if let Some(seconds) = column.figures.median("firstReferences") {
                names.push(format!("\"{}\"", column.name.replace('"', "'")));
                bars.push(format!("{seconds:.2}"));
                longest = longest.max(seconds.ceil());
            }
        }
        format!(
            "```mermaid\nxychart-beta horizontal\n  title \"Seconds from process start to the first references\"\n  \
             x-axis [{}]\n  y-axis 0 --> {longest}\n  bar [{}]\n```",
            names.join(", "),
            bars.join(", "),
        )
    }

    /// What a reader needs in order to judge whether both sides did the same.
    pub fn conditions(&self, plan: &Value) -> String {
        let mut methods = Vec::new();
        for edit in plan["edits"].as_array().into_iter().flatten() {
            let method = format!("`{}`", edit["method"].as_str().unwrap_or_default());
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        let mut text = format!("The edits were in {}.", methods.join(", "));
        let count = |name| self.roslyn.figures.show(name, Unit::Count);
        if self.roslyn.figures.median("compilations").is_some() {
            text += &format!(
                " Roslyn's compilations: {}; its load failures: {}; compilations that only sharpscope has: {}; those that \
                 only Roslyn had, and left out: {}.",
                count("compilations"),
                count("loadFailures"),
                count("lacking"),
                count("surplus"),
            );
        }
        if self.roslyn.figures.median("errors").is_some() {
            text += &format!(" Errors that Roslyn found: {}.", count("errors"));
        }
        text
    }

    fn columns(&self) -> impl Iterator<Item = &Column> {
        [&self.roslyn].into_iter().chain(&self.servers)
    }

    fn heading(&self) -> Vec<String> {
        [String::new()].into_iter().chain(self.columns().map(|column| column.name.clone())).collect()
    }

    fn measured(&self, rows: &'static [Row]) -> impl Iterator<Item = &Row> {
        rows.iter().filter(|row| self.servers[0].figures.median(row.figure).is_some())
    }
}

pub fn word_search(figures: &Figures) -> String {
    let (seconds, places) = (figures.show("seconds", Unit::Seconds), figures.show("places", Unit::Count));
    format!("`grep -rw` finds the name at {places} places in {seconds}, and cannot say which of them are references.")
}

fn ratio(above: Option<f64>, below: Option<f64>) -> Option<f64> {
    Some(above? / below?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(name: &str, json: &str) -> Column {
        Column { name: name.to_owned(), figures: Figures::of(json).unwrap() }
    }

    #[test]
    fn a_figure_stands_beside_roslyns_and_its_limit() {
        let report = Report {
            servers: vec![
                column("new", r#"{"firstReferences": 0.25, "peakRssMb": 60}"#),
                column("old", r#"{"firstReferences": 1.2}"#),
            ],
            roslyn: column("Roslyn", r#"{"firstReferences": 30, "peakRssMb": 480}"#),
            limits: Figures::of(r#"{"firstReferences": 0.05, "checked": 1, "peakRssMb": 12}"#).unwrap(),
        };
        let expected = [
            "|  | Roslyn | new | old | Limit | new over the limit |",
            "|---|--:|--:|--:|--:|--:|",
            "| First references | 30.00 s | 250 ms, **120×** | 1.20 s, **25.0×** | 50.0 ms | 5.0× |",
            "| Peak memory | 480 MB | 60 MB, **12.5%** |  | 12 MB | 5.0× |",
        ];
        assert_eq!(report.comparison(), expected.join("\n"));
    }

    #[test]
    fn there_is_no_ratio_to_what_was_not_measured() {
        let servers = vec![column("new", r#"{"checked": 2}"#)];
        let report = Report { servers, roslyn: Column::named("Roslyn"), limits: Figures::default() };
        assert!(report.comparison().ends_with("| `check`, from process start |  | 2.00 s |  |  |"));
    }
}
