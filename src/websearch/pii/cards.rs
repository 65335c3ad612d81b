//! Payment card numbers.

use std::ops::Range;

use super::digit_runs::{self, Candidate};
use crate::websearch::text::patterns;

patterns! {
    GROUPING = r"^(?:[0-9]{4,}[ .-]{1,3})*[0-9]+$";
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    let found = digit_runs::find(text, |candidate| is_card(candidate).then_some(()));
    found.into_iter().map(|(range, ())| range).collect()
}

fn is_card(candidate: &Candidate) -> bool {
    let is_issued = matches!(
        (candidate.digits.as_bytes(), candidate.digits.len()),
        ([b'4', ..], 13 | 16 | 19) // Visa
            | ([b'5' | b'6', ..], 16..=19) // Mastercard, Maestro, Discover, UnionPay
            | ([b'2', b'2'..=b'7', ..] | [b'3', b'5', ..], 16) // Mastercard, Mir, JCB
            | ([b'3', b'4' | b'7', ..], 15) // American Express
            | ([b'3', b'0' | b'6' | b'8' | b'9', ..], 14 | 16) // Diners Club
    );
    let is_fraction = candidate.follows_digit_and('.');
    is_issued
        && !is_fraction
        && GROUPING.is_match(candidate.written.trim_start_matches(['(', '+', ' ']))
        && passes_luhn(candidate.digits)
}

fn passes_luhn(digits: &str) -> bool {
    const DOUBLED: [usize; 10] = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let values = digits.bytes().rev().map(|digit| usize::from(digit - b'0')).enumerate();
    let sum: usize = values.map(|(place, it)| if place % 2 == 1 { DOUBLED[it] } else { it }).sum();
    sum.is_multiple_of(10)
}
