//! Phone numbers.
//!
//! Most strings of digits are a valid number in some country. So a number without a country code
//! counts only if it is written like a phone number, or the words around it say that it is one.

use std::ops::Range;

use phonenumber::{PhoneNumber, Type, country, metadata::DATABASE};

use super::{
    digit_runs::{self, Candidate},
    phone_context,
};
use crate::websearch::text::patterns;

patterns! {
    NORTH_AMERICAN = r"(?x) ^ (?:1[\x20.-]?)?
        (?: \([0-9]{3}\)[\x20-]?[0-9]{3}[\x20.-]? | [0-9]{3}[\x20.-][0-9]{3}[\x20.-] ) [0-9]{4} $";
    // With spaces instead of hyphens, this would be how many countries write an amount.
    POLISH = r"^(?:[0-9]{3}-[0-9]{3}-[0-9]{3}|\([0-9]{2}\) ?[0-9]{3}[ -][0-9]{2}[ -][0-9]{2})$";
    TRUNK_PREFIX = r"^\(?0[1-9]";
    DATE_OR_IP_ADDRESS = r"(?x) ^
        (?: [0-3][0-9] [./-] [0-3]?[0-9] [./-] (?:19|20)[0-9]{2} (?:[^0-9]|$)
          | (?:19|20)[0-9]{2} [./-] [01][0-9] [./-] [0-3][0-9] (?:[^0-9]|$)
          | [0-9]{1,3} (?:\.[0-9]{1,3}){3} $ )";
}

const MIN_DIGITS: usize = 7;
const MAX_DIGITS: usize = 17;
/// Each is too short to be taken for a phone number, but a list of them is long enough.
const EMERGENCY_NUMBERS: &[&str] = &[
    "000", "110", "111", "112", "116", "117", "118", "143", "144", "911", "988", "997", "998",
    "999",
];

#[derive(PartialEq)]
enum Owner {
    Person,
    /// A toll-free or shared-cost line, such as a crisis line.
    Service,
}

pub fn find(text: &str, regions: &[country::Id]) -> Vec<Range<usize>> {
    // A service's number is matched too, so that no part of it is matched as a person's.
    let found = digit_runs::find(text, |candidate| classify(candidate, regions));
    found.into_iter().filter(|(_, owner)| *owner == Owner::Person).map(|it| it.0).collect()
}

fn classify(candidate: &Candidate, regions: &[country::Id]) -> Option<Owner> {
    let digits = candidate.digits;
    if !(MIN_DIGITS..=MAX_DIGITS).contains(&digits.len()) {
        return None;
    }
    let groups = candidate.groups();
    if candidate.written.contains('+') {
        return owner(&groups, parse_international);
    }
    if is_other_number(candidate, &groups) {
        return None;
    }
    if digits.starts_with("00") {
        let parse = |digits: &str| parse_international(&digits[2..]);
        return owner(&groups, parse).filter(|_| digits.len() >= 11);
    }
    let is_announced = phone_context::says_phone(candidate);
    if !is_announced && !is_written_as_phone(candidate, &groups) {
        return None;
    }
    owner(&groups, |digits| parse_national(digits, regions)).or_else(|| {
        // People also leave out the `+` or the leading 0. Nearly any digits are valid that way.
        let is_likely = is_announced
            && !EMERGENCY_NUMBERS.contains(&groups[0])
            && !is_year(groups[0])
            && !is_round_series(&groups);
        is_likely.then(|| owner(&groups, |digits| parse_without_prefix(digits, regions)))?
    })
}

/// Whose number it is, if `parse` finds it valid in any country.
fn owner(groups: &[&str], parse: impl Fn(&str) -> Vec<PhoneNumber>) -> Option<Owner> {
    let types = |groups: &[&str]| -> Vec<Type> {
        parse(&groups.concat()).iter().map(|number| number.number_type(&DATABASE)).collect()
    };
    // 08031 is a German area code, while 0803 starts a French toll-free number.
    let is_toll_free = |types: &[Type]| types.contains(&Type::TollFree) && groups[0].len() != 5;
    let is_service = |it: &Type| matches!(it, Type::TollFree | Type::SharedCost | Type::Uan);
    let whole = types(groups);
    if whole.is_empty() {
        return None;
    }
    if is_toll_free(&whole) || whole.iter().all(is_service) {
        return Some(Owner::Service);
    }
    // In "877-555-0143 24 hours a day", leave the match to the shorter candidate.
    let starts = (1..groups.len()).map(|count| &groups[..count]);
    let mut starts = starts.filter(|start| start.concat().len() >= 10);
    (!starts.any(|start| is_toll_free(&types(start)))).then_some(Owner::Person)
}

fn parse(region: Option<country::Id>, number: &str) -> Option<PhoneNumber> {
    phonenumber::parse(region, number).ok().filter(PhoneNumber::is_valid)
}

fn parse_international(digits: &str) -> Vec<PhoneNumber> {
    parse(None, &format!("+{digits}")).into_iter().collect()
}

/// Parses the digits for each region where they can be dialled as they are.
fn parse_national(digits: &str, regions: &[country::Id]) -> Vec<PhoneNumber> {
    let needs_zero = |region: &country::Id| {
        DATABASE.by_id(region.as_ref()).is_some_and(|plan| plan.national_prefix() == Some("0"))
    };
    let regions = regions.iter().filter(|region| digits.starts_with('0') || !needs_zero(region));
    regions.filter_map(|region| parse(Some(*region), digits)).collect()
}

fn parse_without_prefix(digits: &str, regions: &[country::Id]) -> Vec<PhoneNumber> {
    let national = regions.iter().filter_map(|region| parse(Some(*region), digits));
    national.chain(parse_international(digits)).collect()
}

/// Whether it is something else, even after a word such as "phone".
fn is_other_number(candidate: &Candidate, groups: &[&str]) -> bool {
    // No order or serial number is written with a bracketed area code.
    let has_area_code =
        candidate.written.contains(')') && NORTH_AMERICAN.is_match(candidate.written);
    let is_power_of_two = |group: &&str| group.parse().is_ok_and(u64::is_power_of_two);
    !candidate.stands_alone
        || DATE_OR_IP_ADDRESS.is_match(candidate.written)
        || groups.iter().all(|group| is_year(group))
        || groups.iter().all(|group| EMERGENCY_NUMBERS.contains(group))
        || !candidate.digits.starts_with('0') && groups.iter().all(is_power_of_two)
        || phone_context::has_unit(candidate)
        || phone_context::says_other_number(candidate) && !has_area_code
}

fn is_written_as_phone(candidate: &Candidate, groups: &[&str]) -> bool {
    let Candidate { written, digits, .. } = *candidate;
    if NORTH_AMERICAN.is_match(written) || POLISH.is_match(written) {
        return written.contains(')') || !is_round_series(groups);
    }
    // The tail of an amount such as 12 030 456 789.
    let is_thousands = candidate.follows_digit_and(' ') && groups.iter().all(|it| it.len() == 3);
    TRUNK_PREFIX.is_match(written)
        && digits.len() >= 9
        && !is_thousands
        && !is_zero_padded_list(groups)
        && !(groups.len() == 1 && is_isbn_10(digits))
}

fn is_year(group: &str) -> bool {
    group.len() == 4 && (group.starts_with("19") || group.starts_with("20"))
}

/// Doses, sizes or prices, such as 250 500 1000.
fn is_round_series(groups: &[&str]) -> bool {
    let steps: &[u64] = if groups.len() == 1 { &[1000] } else { &[10, 16, 25] };
    let is_round = |value: u64| steps.iter().any(|step| value.is_multiple_of(*step));
    groups.iter().all(|group| group.parse().is_ok_and(is_round))
}

/// File modes, times or postcodes, such as 0755 0644 0600.
fn is_zero_padded_list(groups: &[&str]) -> bool {
    let width = groups[0].len();
    let list: Vec<_> = groups.iter().take_while(|group| group.len() == width).collect();
    let padded = list.iter().filter(|group| group.starts_with('0')).count();
    // Swiss numbers can start like 079 012, and French ones are all pairs.
    padded >= 2 && (width >= 4 || width == 3 && list.len() >= 3)
}

fn is_isbn_10(digits: &str) -> bool {
    let weighted =
        digits.bytes().zip((1..=10).rev()).map(|(it, weight)| u32::from(it - b'0') * weight);
    digits.len() == 10 && weighted.sum::<u32>().is_multiple_of(11)
}
