//! Finds the spans that hold an offset, without looking at all those that ended before it.

use super::Span;

#[derive(Default)]
pub struct SpanIndex {
    /// By their starts.
    entries: Vec<Entry>,
}

struct Entry {
    span: Span,
    /// Among the spans as they were given.
    position: usize,
    /// The nearest earlier entry that ends later.
    outer: Option<usize>,
}

impl SpanIndex {
    pub fn new(spans: impl IntoIterator<Item = Span>) -> SpanIndex {
        let entry = |(position, span)| Entry { span, position, outer: None };
        let mut entries = Vec::from_iter(spans.into_iter().enumerate().map(entry));
        entries.sort_unstable_by_key(|entry| entry.span.start);
        for index in 1..entries.len() {
            let mut earlier = std::iter::successors(Some(index - 1), |&it| entries[it].outer);
            entries[index].outer = earlier.find(|&it| entries[it].span.end > entries[index].span.end);
        }
        SpanIndex { entries }
    }

    /// Their positions among the spans as they were given, in order.
    pub fn holding(&self, offset: u32) -> Vec<usize> {
        let mut found = Vec::new();
        let mut next = self.entries.partition_point(|entry| entry.span.start <= offset).checked_sub(1);
        while let Some(index) = next {
            let entry = &self.entries[index];
            if entry.span.holds(offset) {
                found.push(entry.position);
                next = index.checked_sub(1);
            } else {
                next = entry.outer;
            }
        }
        found.sort_unstable();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_three_short_spans_give_what_a_scan_gives() {
        let all = Vec::from_iter((0..5).flat_map(|start| (start..5).map(move |end| Span::new(start, end))));
        for choice in 0..all.len().pow(3) {
            let spans = [0, 1, 2].map(|digit| all[choice / all.len().pow(digit) % all.len()]);
            let index = SpanIndex::new(spans);
            for offset in 0..5 {
                let scanned = Vec::from_iter((0..3).filter(|&it| spans[it].holds(offset)));
                assert_eq!(index.holding(offset), scanned, "{spans:?} at {offset}");
            }
        }
    }
}
