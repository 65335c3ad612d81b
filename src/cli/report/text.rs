//! Findings for people: the line at fault, with anything like a credential starred out.

use std::{fmt, sync::LazyLock};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use regex::Regex;

use super::Located;
use crate::{
    cli::input::{Lines, Source},
    lint::{Diagnostic, YAML_INVALID, credentials},
};

/// A longer line gets no excerpt: a whole JSON file may be one.
const LONGEST_LINE: usize = 1000;

pub struct Text<'a> {
    pub findings: &'a [Located],
    pub sources: &'a [Source],
    pub lines: &'a [Lines<'a>],
    pub is_coloured: bool,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let renderer = if self.is_coloured { Renderer::styled() } else { Renderer::plain() };
        let has_secrets =
            Vec::from_iter(self.sources.iter().map(|source| mentions_secret(&source.text)));
        for found in self.findings {
            let Diagnostic { rule, place, text, .. } = &found.diagnostic;
            let (problem, remedy) = text.split_once("; ").unwrap_or((text, ""));
            let level = if found.diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
            let title = if place.field.is_empty() {
                problem.to_owned()
            } else {
                format!("{}: {problem}", place.field)
            };
            let mut group = Group::with_title(level.primary_title(title).id(*rule));
            if let Some(file) = found.file {
                group = self.with_excerpt(group, found, file, has_secrets[file]);
            }
            let help = (!remedy.is_empty()).then(|| Level::HELP.message(remedy));
            writeln!(f, "{}\n", renderer.render(&[group.elements(help)]))?;
        }
        Ok(())
    }
}

impl<'a> Text<'a> {
    fn with_excerpt(
        &self,
        group: Group<'a>,
        found: &Located,
        file: usize,
        has_secrets: bool,
    ) -> Group<'a> {
        let (name, lines) = (&self.sources[file].name, &self.lines[file]);
        let span = &found.diagnostic.place.span;
        let number = lines.number(span.start);
        let line = lines.span(number);
        let (text, object) = (lines.text(&line), found.object.as_ref().map(ToString::to_string));
        // A Secret's values, or a .env file's, have no telltale names to be starred out by.
        let has_secrets = has_secrets || is_env_file(name);
        let is_anybodys = found.diagnostic.rule == YAML_INVALID.id && object.is_none();
        if text.len() > LONGEST_LINE || (has_secrets && is_anybodys) || mentions_secret(text) {
            let object = object.map(|object| Level::NOTE.message(format!("in {object}")));
            return group.element(Origin::path(name).line(number)).elements(object);
        }
        let within = |offset: usize| text.floor_char_boundary(offset.saturating_sub(line.start));
        let mark = AnnotationKind::Primary.span(within(span.start)..within(span.end)).label(object);
        // In a list of arguments, the line before says whether this one is a credential. The
        // line is masked alone first, since an unclosed quote before it would hide its own names.
        let before = lines.span(number.saturating_sub(1).max(1));
        let from = if before.len() > LONGEST_LINE { line.start } else { before.start };
        let mut masked = credentials::masked(
            &[lines.text(&(from..line.start)), &credentials::masked(text)].concat(),
        );
        let excerpt = Snippet::source(masked.split_off(line.start - from));
        group.element(excerpt.path(name).line_start(number).annotation(mark))
    }
}

fn is_env_file(path: &str) -> bool {
    path.rsplit(['/', '\\']).next().is_some_and(|name| name.split('.').any(|part| part == "env"))
}

fn mentions_secret(text: &str) -> bool {
    static KIND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"kind["']?\s*:\s*["']?Secret|"Secret"|'Secret'"#).expect("a valid regex")
    });
    KIND.is_match(text)
}
