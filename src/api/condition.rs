//! A condition as it is computed, without its type and its timestamps.

/// The Event to record when a condition gets a new status or reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    Normal,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DesiredCondition {
    pub is_met: bool,
    pub is_known: bool,
    pub reason: String,
    pub message: String,
    /// False for a condition that does not apply, and is removed.
    pub applies: bool,
    pub event: Option<EventKind>,
}

impl DesiredCondition {
    pub fn met(reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            is_met: true,
            is_known: true,
            reason: reason.into(),
            message: message.into(),
            applies: true,
            event: Some(EventKind::Normal),
        }
    }

    pub fn unmet(reason: impl Into<String>, message: impl Into<String>) -> Self {
        Self { is_met: false, ..Self::met(reason, message).with_warning() }
    }

    pub fn unknown(reason: &'static str, message: impl Into<String>) -> Self {
        Self { is_known: false, ..Self::unmet(reason, message).without_event() }
    }

    pub fn not_applicable() -> Self {
        Self { applies: false, ..Self::met("", "") }
    }

    /// The condition `Stalled` of kstatus: true and with the cause's reason, or else absent.
    pub fn stalled(cause: Option<&Self>) -> Self {
        let stalled = |cause: &Self| Self::met(&cause.reason, &cause.message).without_event();
        cause.map_or_else(Self::not_applicable, stalled)
    }

    pub fn with_warning(self) -> Self {
        Self { event: Some(EventKind::Warning), ..self }
    }

    pub fn without_event(self) -> Self {
        Self { event: None, ..self }
    }
}
