//! Bounds the work that a server's schemas cause. A step is about one key or value.

use std::collections::HashSet;

use regex::regex;
use serde_json::Value;

const MAX_TOOL_STEPS: usize = 20_000;
const MAX_SERVER_STEPS: usize = 400_000;
const BYTES_PER_STEP: usize = 256;

#[derive(Debug)]
pub struct TooExpensive;

pub struct Budget {
    for_server: usize,
    for_tool: usize,
    /// A server's tools tend to repeat a few long patterns.
    pub valid_patterns: HashSet<String>,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            for_server: MAX_SERVER_STEPS,
            for_tool: MAX_TOOL_STEPS,
            valid_patterns: HashSet::new(),
        }
    }
}

impl Budget {
    pub fn start_tool(&mut self) {
        self.for_tool = MAX_TOOL_STEPS.min(self.for_server);
    }

    fn spend(&mut self, steps: usize) -> Result<(), TooExpensive> {
        let paid = steps.min(self.for_tool);
        self.for_tool -= paid;
        self.for_server -= paid;
        if paid == steps { Ok(()) } else { Err(TooExpensive) }
    }

    pub fn spend_on_text(&mut self, text: &str) -> Result<(), TooExpensive> {
        self.spend(1 + text.len() / BYTES_PER_STEP)
    }

    /// Groups and alternatives cost the compiler stack. A Unicode property expands to hundreds of
    /// ranges, and ignoring case folds each of them.
    pub fn spend_on_pattern(&mut self, pattern: &str) -> Result<(), TooExpensive> {
        // A group such as `(?i:…)`.
        let ignores_case = regex!(r"\(\?[ms]*i[ims-]*:");
        let branches = pattern.matches(['(', '|']).count();
        let properties = pattern.matches(r"\p").count() + pattern.matches(r"\P").count();
        let folded =
            if ignores_case.is_match(pattern) { pattern.matches(['[', '\\']).count() } else { 0 };
        self.spend(pattern.len() + 20 * branches + 100 * properties + 2000 * folded)
    }

    pub fn spend_on_copy(&mut self, value: &Value) -> Result<(), TooExpensive> {
        match value {
            Value::String(text) => self.spend_on_text(text),
            Value::Array(items) => {
                self.spend(1)?;
                items.iter().try_for_each(|item| self.spend_on_copy(item))
            }
            Value::Object(fields) if !fields.is_empty() => {
                fields.iter().try_for_each(|(key, value)| {
                    self.spend_on_text(key).and_then(|()| self.spend_on_copy(value))
                })
            }
            _ => self.spend(1),
        }
    }
}
