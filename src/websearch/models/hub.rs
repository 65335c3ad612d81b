//! Finds a model in a folder, or downloads it there from the Hugging Face hub.

use std::{
    env,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, ensure};
use aws_lc_rs::digest::{self, SHA256};
use reqwest::Client;
use tokio::{fs, io::AsyncWriteExt};

use crate::render::digest::hex;

pub const CONFIG: &str = "config.json";
pub const VOCABULARY: &str = "vocab.txt";
pub const WEIGHTS: &str = "model.safetensors";

pub struct Model {
    pub repository: &'static str,
    pub revision: &'static str,
    /// Names and SHA-256 sums.
    pub files: [(&'static str, &'static str); 3],
}

impl Model {
    /// The model's own folder. Files that are already there are used as they are, offline.
    pub async fn provide(&self, models: &Path) -> anyhow::Result<PathBuf> {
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
        // The file gets its name only once it is whole and checked.
        let partial = folder.join(format!("{name}.{}.partial", std::process::id()));
        let saved = save(&url, sum, &partial).await;
        if saved.is_ok() {
            fs::rename(&partial, folder.join(name)).await?;
        } else {
            fs::remove_file(&partial).await.ok();
        }
        saved
    }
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
