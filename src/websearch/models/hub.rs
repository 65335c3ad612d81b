//! Finds a model in a folder, or downloads it there from the Hugging Face hub.

use std::{
    env,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use aws_lc_rs::digest::{self, SHA256};
use backon::{ExponentialBuilder, Retryable};
use reqwest::{Client, StatusCode};
use tokio::{fs, io::AsyncWriteExt};

use crate::text::digest::hex;

pub const CONFIG: &str = "config.json";
pub const VOCABULARY: &str = "vocab.txt";
pub const WEIGHTS: &str = "model.safetensors";

/// Waits 1, 2, 4, 8 and 16 seconds between the attempts to download a file.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new().with_max_times(5);

pub struct Model {
    pub repository: &'static str,
    pub revision: &'static str,
    /// Names and SHA-256 sums.
    pub files: [(&'static str, &'static str); 3],
}

impl Model {
    /// Downloads the missing files and returns the model's folder. Existing files are not checked.
    pub async fn ensure_downloaded(&self, models: &Path) -> anyhow::Result<PathBuf> {
        let folder = models.join(self.repository);
        for (name, sum) in self.files {
            let path = folder.join(name);
            if !path.exists() {
                self.download(name, sum, &folder).await.with_context(|| {
                    format!(
                        "{} is missing and cannot be downloaded; fill --model-dir with \
                         `mcp-websearch download-models`, or set --footprint=minimal",
                        path.display()
                    )
                })?;
            }
        }
        Ok(folder)
    }

    async fn download(&self, name: &str, sum: &str, folder: &Path) -> anyhow::Result<()> {
        tracing::info!(model = self.repository, file = name, "downloading");
        fs::create_dir_all(folder).await?;
        let hub = env::var("HF_ENDPOINT").ok().filter(|mirror| !mirror.is_empty());
        let hub = hub.as_deref().unwrap_or("https://huggingface.co").trim_end_matches('/');
        let url = format!("{hub}/{}/resolve/{}/{name}", self.repository, self.revision);
        // Download under a temporary name, so that a broken file is never taken for the model.
        let partial = folder.join(format!("{name}.{}.partial", std::process::id()));
        let saved = (|| save(&url, sum, &partial))
            .retry(BACKOFF)
            .when(is_temporary)
            .notify(|error, wait| {
                let (cause, seconds) = (error.root_cause(), wait.as_secs());
                tracing::warn!(file = name, %cause, seconds, "the download failed; retrying");
            })
            .await;
        if saved.is_ok() {
            fs::rename(&partial, folder.join(name)).await?;
        } else {
            fs::remove_file(&partial).await.ok();
        }
        saved
    }
}

/// Whether another attempt could succeed. A wrong checksum, a 404 or a full disk would not change.
fn is_temporary(error: &anyhow::Error) -> bool {
    error.downcast_ref::<reqwest::Error>().is_some_and(|error| match error.status() {
        Some(StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS) => true,
        Some(status) => status.is_server_error(),
        None => !error.is_builder() && !error.is_redirect(),
    })
}

async fn save(url: &str, expected_sum: &str, path: &Path) -> anyhow::Result<()> {
    let client = Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(300))
        .build()?;
    let mut response = client.get(url).send().await?.error_for_status()?;
    let mut file = fs::File::create(path).await?;
    let mut sum = digest::Context::new(&SHA256);
    while let Some(chunk) = response.chunk().await? {
        sum.update(&chunk);
        file.write_all(&chunk).await?;
    }
    file.flush().await?;
    let sum = hex(sum.finish().as_ref());
    ensure!(sum == expected_sum, "the download has the SHA-256 sum {sum}, not {expected_sum}");
    Ok(())
}
