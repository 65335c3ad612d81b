//! What the programs share when they run: the listener, health and metrics, shutdown, and reading
//! from the API server.

pub mod listener;
pub mod platform;
pub mod service;
pub mod stored;
pub mod tolerant;
pub mod watch;

/// 256 random bits, as text.
pub fn random_hex() -> anyhow::Result<String> {
    let mut bytes = [0; 32];
    aws_lc_rs::rand::fill(&mut bytes)?;
    Ok(crate::text::digest::hex(&bytes))
}

/// Somebody wrote between our read and our write, which is routine.
pub fn is_conflict(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(kube::Error::Api(status)) if status.code == 409)
}
