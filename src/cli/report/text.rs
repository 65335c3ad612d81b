//! Prints findings as text, each with its source line. Anything that looks like a credential is
//! masked.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use regex::regex;

use super::entry::Located;
use crate::{
    cli::input::{InputFile, Lines},
    detector,
    lint::YAML_INVALID,
    policy::Finding,
};

/// A longer line gets no excerpt: a whole JSON file may be one.
const MAX_LINE_BYTES: usize = 1000;

pub struct Text<'a> {
    pub findings: &'a [Located],
    pub sources: &'a [InputFile],
    pub lines: &'a [Lines<'a>],
    pub is_coloured: bool,
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let renderer = if self.is_coloured { Renderer::styled() } else { Renderer::plain() };
        let has_secrets =
            Vec::from_iter(self.sources.iter().map(|source| mentions_secret(&source.text)));
        for found in self.findings {
            let Finding { rule, field, problem, remedy, .. } = &found.finding;
            let level = if found.finding.is_error() { Level::ERROR } else { Level::WARNING };
            let title =
                if field.is_empty() { problem.to_owned() } else { format!("{field}: {problem}") };
            let mut group = Group::with_title(level.primary_title(title).id(rule.id));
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
        let span = &found.finding.span;
        let number = lines.number(span.start);
        let line = lines.span(number);
        let (text, object) = (lines.text(&line), found.object.as_ref().map(ToString::to_string));
        // Values in a Secret or a .env file can have any name, so masking would miss them.
        let has_secrets = has_secrets || is_env_file(name);
        let may_be_in_secret = *found.finding.rule == YAML_INVALID && object.is_none();
        if text.len() > MAX_LINE_BYTES || (has_secrets && may_be_in_secret) || mentions_secret(text)
        {
            let object = object.map(|object| Level::NOTE.message(format!("in {object}")));
            return group.element(Origin::path(name).line(number)).elements(object);
        }
        let within = |offset: usize| text.floor_char_boundary(offset.saturating_sub(line.start));
        let mark = AnnotationKind::Primary.span(within(span.start)..within(span.end)).label(object);
        // In a list of arguments, the line before says whether this one is a credential. The
        // line is masked alone first, since an unclosed quote before it would hide its own names.
        let before = lines.span(number.saturating_sub(1).max(1));
        let from = if before.len() > MAX_LINE_BYTES { line.start } else { before.start };
        let mut masked =
            detector::masked(&[lines.text(&(from..line.start)), &detector::masked(text)].concat());
        let excerpt = Snippet::source(masked.split_off(line.start - from));
        group.element(excerpt.path(name).line_start(number).annotation(mark))
    }
}

fn is_env_file(path: &str) -> bool {
    path.rsplit(['/', '\\']).next().is_some_and(|name| name.split('.').any(|part| part == "env"))
}

fn mentions_secret(text: &str) -> bool {
    let kind = regex!(r#"kind["']?\s*:\s*["']?Secret|"Secret"|'Secret'"#);
    kind.is_match(text)
}
