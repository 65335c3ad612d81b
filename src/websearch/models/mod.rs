//! The two BERT models of the full footprint, run on the CPU.

mod bert;
mod cross_encoder;
mod hub;
mod names;

use std::path::Path;

pub use cross_encoder::CrossEncoder;
pub use names::{LanguageHint, NameFinder};

pub async fn download_all(models: &Path) -> anyhow::Result<()> {
    for model in [cross_encoder::MODEL, names::MODEL] {
        model.ensure_downloaded(models).await?;
    }
    Ok(())
}
