//! Why a change has not gone out yet.

use jiff::Timestamp;

use super::{pace::closed_until, wanted::Wanted};

/// Those that say the most come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wait {
    Paused,
    Window(Timestamp),
    Pace(Timestamp),
    /// Its namespace's last change has failed.
    Backoff(Timestamp),
    /// Its object or its Secret may be recreated.
    Grace(Timestamp),
    /// It has failed where the last good revision does not start either.
    Recovery,
    /// It has lost its audience, and its overrides must go first.
    Override,
    /// Another rollout goes first.
    Turn,
    /// More changes may follow.
    Quiet,
}

impl Wait {
    pub fn until(self) -> Option<Timestamp> {
        match self {
            Self::Window(time) | Self::Pace(time) | Self::Backoff(time) | Self::Grace(time) => {
                Some(time)
            }
            _ => None,
        }
    }

    /// What keeps every restart but a revocation and a rollback from happening now.
    pub fn for_any_restart(wanted: &Wanted, now: Timestamp) -> Option<Self> {
        let paused = wanted.rollout.is_paused().then_some(Self::Paused);
        paused.or_else(|| closed_until(&wanted.rollout, now).map(Self::Window))
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Paused => "for the ChatUI's rollouts, which are paused".into(),
            Self::Window(time) => {
                format!("until {time:.0}, when the ChatUI's next rollout window opens")
            }
            Self::Pace(time) => format!("until {time:.0}, for the pace of the ChatUI's rollouts"),
            Self::Backoff(time) => {
                format!("until {time:.0}, since its namespace's last change failed")
            }
            Self::Grace(time) => format!("until {time:.0}, in case what is missing is recreated"),
            Self::Recovery => "until LibreChat starts without it".into(),
            Self::Override => "until its config overrides have been removed".into(),
            Self::Turn => "for another rollout".into(),
            Self::Quiet => "a few seconds, in case more changes follow".into(),
        }
    }
}
