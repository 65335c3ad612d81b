//! The texts of a spec that the server or its process receives, for rules that read each one.

use super::subject::{Subject, URL, headers_of};
use crate::{detector::Context, text::entry};

/// Where a text is in the spec. Its path is built only if there is a finding.
#[derive(Clone, Copy)]
pub enum Slot<'a> {
    Url,
    Header { map: &'static str, name: &'a str },
    Argument { index: usize, previous: &'a str },
    Variable(&'a str),
}

impl<'a> Slot<'a> {
    pub fn path(self) -> String {
        match self {
            Self::Url => URL.into(),
            Self::Header { map, name } => entry(map, name),
            Self::Argument { index, .. } => format!("spec.stdio.args[{index}]"),
            Self::Variable(name) => entry("spec.stdio.env", name),
        }
    }

    pub fn context(self) -> Context<'a> {
        match self {
            Self::Url => Context::ServerUrl,
            Self::Header { name, .. } | Self::Variable(name) => Context::Named(name),
            Self::Argument { previous, .. } => Context::Argument { previous },
        }
    }
}

pub fn sent_texts<'a>(server: &Subject<'a>) -> Vec<(Slot<'a>, &'a str)> {
    let mut texts = Vec::new();
    if let Some(external) = server.external {
        texts.push((Slot::Url, &*external.url));
        texts.extend(
            headers_of(external).map(|(map, name, value)| (Slot::Header { map, name }, value)),
        );
    }
    if let Some(stdio) = server.stdio {
        let mut previous = "";
        for (index, argument) in stdio.args.iter().enumerate() {
            texts.push((Slot::Argument { index, previous }, argument));
            previous = argument;
        }
        texts.extend(stdio.env.iter().map(|(name, value)| (Slot::Variable(name), &**value)));
    }
    texts
}
