//! Cuts text into passages and pages, at the most natural break near each limit.

use std::ops::Range;

/// The places where text may be cut, best first.
const BREAKS: &[&[&str]] = &[&["\n\n"], &["\n"], &[". ", "? ", "! ", "。"], &[" "]];

/// Ranges of at most `max_chars` characters that together cover the text.
pub fn pieces(text: &str, max_chars: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        let length = match rest.char_indices().nth(max_chars) {
            Some((limit, _)) => best_cut(&rest[..limit]),
            None => rest.len(),
        };
        start += length;
        (length > 0).then(|| start - length..start)
    })
}

/// The text's first piece.
pub fn first(text: &str, max_chars: usize) -> Range<usize> {
    pieces(text, max_chars).next().unwrap_or_default()
}

fn best_cut(window: &str) -> usize {
    let last = |marks: &[&str]| {
        marks.iter().filter_map(|mark| Some(window.rfind(mark)? + mark.len())).max()
    };
    let late_enough = |cut: &usize| *cut > window.len() / 3;
    BREAKS.iter().find_map(|marks| last(marks).filter(late_enough)).unwrap_or(window.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cut(text: &str, max_chars: usize) -> Vec<&str> {
        pieces(text, max_chars).map(|range| &text[range]).collect()
    }

    #[test]
    fn prefers_paragraphs_to_sentences_and_sentences_to_words() {
        let text = "One two. Three\n\nFour five. Six seven eight nine ten eleven";
        assert_eq!(
            cut(text, 24),
            ["One two. Three\n\n", "Four five. ", "Six seven eight nine ", "ten eleven"]
        );
    }

    proptest! {
        #[test]
        fn loses_nothing_and_keeps_to_the_limit(text in "[aé語。. \n]{0,200}", limit in 1..40usize) {
            let pieces = cut(&text, limit);
            prop_assert!(pieces.iter().all(|piece| piece.chars().count() <= limit));
            prop_assert_eq!(pieces.concat(), text);
        }
    }
}
