//! Reads a spec from JSON that may not fit its type.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

/// Bounds memory: a parsed value can be a hundred times larger than its JSON text. The largest spec
/// that the schemas allow has less than half this many values.
const MAX_VALUES: usize = 20_000;

/// Why a value does not fit its type. It never quotes the value, which may be secret.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub struct Unreadable {
    /// Empty, or like `.external.url`.
    pub path: String,
    pub problem: String,
}

pub fn parse<T: DeserializeOwned>(json: &RawValue) -> Result<T, Unreadable> {
    let json = json.get();
    if json.len() > MAX_VALUES && count_values(json) > MAX_VALUES {
        let problem = format!("has more than {MAX_VALUES} values");
        return Err(Unreadable { path: String::new(), problem });
    }
    // Tracking the field path is slow, so parse again with tracking only after a failure.
    serde_json::from_str(json)
        .or_else(|_| {
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
        })
        .map_err(|error| {
            let path = error.path();
            let path = if path.iter().len() == 0 { String::new() } else { format!(".{path}") };
            let text = error.inner().to_string();
            let text = text.rsplit_once(" at line ").map_or(&*text, |(text, _position)| text);
            let problem = match text.rsplit_once(", expected ") {
                Some((_value, expected)) => format!("cannot be read: expected {expected}"),
                None => format!("cannot be read: {text}"),
            };
            Unreadable { path, problem }
        })
}

/// An upper bound on the number of values, from counting the punctuation outside strings.
fn count_values(json: &str) -> usize {
    let (mut count, mut in_string) = (1, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json, value::to_raw_value};

    use super::*;
    use crate::api::{ChatUiSpec, McpServerSpec};

    fn read<T: DeserializeOwned>(value: Value) -> Result<T, Unreadable> {
        parse(&to_raw_value(&value).unwrap())
    }

    #[test]
    fn names_a_mistyped_field_without_quoting_it() {
        let spec = json!({"mode": "external", "external": "https://bob:hunter2@a.example.com"});
        let Unreadable { path, problem } = read::<McpServerSpec>(spec).unwrap_err();
        assert_eq!((&*path, &*problem), (".external", "cannot be read: expected struct External"));
    }

    #[test]
    fn limits_the_number_of_values_but_not_punctuation_in_text() {
        let with =
            |value| read::<McpServerSpec>(json!({"mode": "stdio", "serverInstructions": value}));
        assert!(with(json!(r#"\",[{"#.repeat(MAX_VALUES))).is_ok());
        let error = with(json!(vec![0; MAX_VALUES])).unwrap_err();
        assert_eq!(error.problem, "has more than 20000 values");
        assert!(read::<ChatUiSpec>(json!({"mcpRefs": vec![json!({"name": "a"}); 4096]})).is_ok());
    }
}
