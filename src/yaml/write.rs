//! Writes YAML in which every parser reads a string back as the same string.

use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_saphyr::DoubleQuoted;

/// Block YAML that js-yaml 4, YAML 1.1 and YAML 1.2 all read back as `value`.
pub fn write(value: &Value) -> String {
    let options = serde_saphyr::ser_options! {
        compact_list_indent: false,
        // A long line stays one line, so that a URL can be searched for.
        folded_wrap_chars: usize::MAX,
    };
    let text = serde_saphyr::to_string_with_options(&Portable(value), options)
        .expect("every JSON value is a YAML value");
    // js-yaml takes the dashes of a first key such as `---x` for the start of the document.
    if text.starts_with("---") { format!("---\n{text}") } else { text }
}

struct Portable<'a>(&'a Value);

impl Serialize for Portable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            // libyaml, hence kubectl, refuses a block of text that opens with a tab.
            Value::String(text) if text.trim_start_matches('\n').starts_with('\t') => {
                DoubleQuoted(text).serialize(serializer)
            }
            Value::Array(items) => serializer.collect_seq(items.iter().map(Portable)),
            Value::Object(fields) => {
                serializer.collect_map(fields.iter().map(|(k, v)| (k, Portable(v))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
