//! Scores how well a passage answers a query.

use std::path::Path;

use candle_nn::Linear;
use rayon::prelude::*;

use super::{
    bert::{Bert, Case},
    hub::{CONFIG, Model, VOCABULARY, WEIGHTS},
};

pub const MODEL: Model = Model {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: [
        (CONFIG, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
        (VOCABULARY, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        (WEIGHTS, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
    ],
};

/// Enough for a query, a title and a passage of English. Code and other scripts get truncated.
const MAX_TOKENS: usize = 192;

pub struct CrossEncoder {
    bert: Bert,
    pooler: Linear,
    classifier: Linear,
}

impl CrossEncoder {
    pub async fn load(models: &Path) -> anyhow::Result<Self> {
        let bert = Bert::load(&MODEL.ensure_downloaded(models).await?, Case::Lowered, MAX_TOKENS)?;
        let pooler = bert.head("bert.pooler.dense", None)?;
        let classifier = bert.head("classifier", Some(1))?;
        Ok(Self { bert, pooler, classifier })
    }

    /// One logit for each passage.
    pub fn score(&self, query: &str, passages: &[String]) -> anyhow::Result<Vec<f32>> {
        let score = |passage: &String| {
            let tokens = self.bert.tokenize((query, passage.as_str()))?;
            let summary = self.bert.encode(&tokens)?.narrow(0, 0, 1)?;
            let logit = summary.apply(&self.pooler)?.tanh()?.apply(&self.classifier)?;
            Ok(logit.reshape(())?.to_scalar()?)
        };
        passages.par_iter().map(score).collect()
    }
}
