//! What teams and admins have declared, and the plan that follows. It stands in for `chat::plan`,
//! which is far too slow for so many sequences.

use std::collections::BTreeMap;

use crate::{
    api::Rollout,
    chat::Removal,
    policy::Reason,
    render::Fingerprint,
    rollout::{
        revision::{BASE, Parts, Version},
        state::State,
        wanted::{LeftOut, Wanted},
    },
};

/// A server's namespace is its first letter.
pub const NAMES: [&str; 6] = [BASE, "a1", "a2", "b1", "c1", "d1"];
/// The base counts as one.
pub const NAMESPACES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    Sound,
    /// LibreChat runs, and never becomes ready.
    Hanging,
    Crashing,
}

impl Quality {
    pub fn of(version: &Version) -> Self {
        match version.fingerprint.config.as_bytes()[0] {
            b'S' => Self::Sound,
            b'H' => Self::Hanging,
            _ => Self::Crashing,
        }
    }
}

pub struct Declared {
    pub version: Version,
    pub left_out: Option<Reason>,
}

#[derive(Default)]
pub struct Teams {
    pub parts: BTreeMap<&'static str, Declared>,
    pub rollout: Rollout,
    pub requested_at: Option<String>,
    edits: u32,
}

impl Teams {
    pub fn edit(&mut self, name: &'static str, quality: Quality) {
        self.edits += 1;
        let fingerprint =
            Fingerprint { config: format!("{quality:?}{}", self.edits), ..Default::default() };
        let version = Version {
            owner: name.get(..1).unwrap_or("").into(),
            fingerprint,
            ..Version::default()
        };
        let left_out =
            self.parts.get(name).and_then(|it| it.left_out).filter(|it| *it == Reason::Blocked);
        self.parts.insert(name, Declared { version, left_out });
    }

    pub fn blocked(&self) -> impl Iterator<Item = &'static str> {
        self.parts
            .iter()
            .filter(|(_, it)| it.left_out == Some(Reason::Blocked))
            .map(|(name, _)| *name)
    }

    pub fn plan(&self, state: &State, revisions: &BTreeMap<String, Parts>) -> Wanted {
        let mut wanted = Wanted {
            rollout: self.rollout.clone(),
            requested_at: self.requested_at.clone(),
            ..Wanted::default()
        };
        let deployed = revisions.iter().filter(|(id, _)| {
            state.current().is_none() || state.revision_ids().any(|it| it == *id)
        });
        for (&name, Declared { version, left_out }) in &self.parts {
            let edit = &version.fingerprint.config;
            let hold = state.holds.get(name).filter(|hold| name != BASE && hold.version == *edit);
            let Some(reason) = left_out.or(hold.map(|hold| hold.reason)) else {
                wanted.parts.insert(name.into(), version.clone());
                continue;
            };
            wanted.left_out.insert(
                name.into(),
                LeftOut { reason, edit: edit.clone(), is_held: left_out.is_none() },
            );
            let removal = match left_out {
                Some(Reason::Blocked) => Removal::Revoked,
                Some(Reason::ToolsChanged) => Removal::Unsafe,
                Some(Reason::SecretNotFound) => Removal::Missing,
                _ => Removal::Withdrawn,
            };
            if deployed.clone().any(|(_, parts)| parts.contains_key(name)) {
                wanted.removals.insert(name.into(), removal);
            }
        }
        wanted
    }
}
