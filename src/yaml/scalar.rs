//! The type that LibreChat and kubectl each give an unquoted scalar.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Number;

use super::{error::Cause, node::Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// js-yaml 4: YAML 1.2 with dates, binary integers and merge keys.
    LibreChat,
    /// go-yaml 2: YAML 1.1, where `no` is false and `010` is 8, without dates and base 60.
    Kubectl,
}

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?";
    Regex::new(&format!(r"(?-u)^\d{{4}}-(?:\d\d-\d\d|\d\d?-\d\d?{time})$")).expect("a valid regex")
});

impl Dialect {
    pub(super) fn resolve(self, word: &str) -> Result<Kind, Cause> {
        Ok(match (word, self) {
            ("" | "~" | "null" | "Null" | "NULL", _) => Kind::Null,
            ("true" | "True" | "TRUE", _)
            | ("y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON", Self::Kubectl) => {
                Kind::Bool(true)
            }
            ("false" | "False" | "FALSE", _)
            | ("n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF", Self::Kubectl) => {
                Kind::Bool(false)
            }
            (".nan" | ".NaN" | ".NAN", _) => return Err(Cause::NotFinite),
            _ if !word.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.')) => {
                Kind::String(word.into())
            }
            _ if matches!(unsigned(word), ".inf" | ".Inf" | ".INF") => {
                return Err(Cause::NotFinite);
            }
            (_, Self::LibreChat) if DATE.is_match(word) => Kind::Date(word.into()),
            _ => self.number(word).map_or_else(|| Kind::String(word.into()), Kind::Number),
        })
    }

    fn number(self, word: &str) -> Option<Number> {
        let word = match self {
            Self::LibreChat if word.starts_with("-.") || word.starts_with("+.") => return None,
            Self::LibreChat => word.to_owned(),
            Self::Kubectl => word.replace('_', "").to_ascii_lowercase(),
        };
        let (radix, digits) = match unsigned(&word).split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            Some((lead, _)) if self == Self::Kubectl && lead.starts_with('0') => {
                (8, unsigned(&word))
            }
            _ => (10, unsigned(&word)),
        };
        let sign = if word.starts_with('-') { -1 } else { 1 };
        let integer = u64::from_str_radix(digits, radix)
            .ok()
            .filter(|_| !digits.starts_with('+'))
            .and_then(|size| Number::from_i128(sign * i128::from(size)));
        integer.or_else(|| float(word.parse().ok()?))
    }
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix(['+', '-']).unwrap_or(word)
}

/// Neither JavaScript nor JSON tells `1e3` from `1000`.
fn float(value: f64) -> Option<Number> {
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    if value.fract() == 0.0 && value.abs() <= EXACT {
        Some(Number::from(value as i64))
    } else {
        Number::from_f64(value)
    }
}
