//! The parts that both models share: a WordPiece tokenizer and a BERT encoder.

use std::{fs, path::Path};

use anyhow::{Context, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_nn::{Linear, VarBuilder};
use candle_transformers::models::bert::{BertModel, Config};
use tokenizers::{
    EncodeInput, Encoding, Tokenizer, TruncationParams, models::wordpiece::WordPiece,
    normalizers::BertNormalizer, pre_tokenizers::bert::BertPreTokenizer,
    processors::bert::BertProcessing,
};

use super::hub::{CONFIG, VOCABULARY, WEIGHTS};

#[derive(PartialEq)]
pub enum Case {
    Kept,
    Lowered,
}

pub struct Bert {
    tokenizer: Tokenizer,
    encoder: BertModel,
    weights: VarBuilder<'static>,
    hidden_size: usize,
}

impl Bert {
    pub fn load(folder: &Path, case: Case, max_length: usize) -> anyhow::Result<Self> {
        let load = || -> tokenizers::Result<Self> {
            let config: Config = serde_json::from_slice(&fs::read(folder.join(CONFIG))?)?;
            let vocabulary = WordPiece::from_file(&folder.join(VOCABULARY).to_string_lossy());
            let mut tokenizer = Tokenizer::new(vocabulary.build()?);
            tokenizer
                .with_normalizer(Some(BertNormalizer::new(
                    true,
                    true,
                    None,
                    case == Case::Lowered,
                )))?
                .with_pre_tokenizer(Some(BertPreTokenizer))
                .with_post_processor(Some(BertProcessing::default()))
                .with_truncation(Some(TruncationParams { max_length, ..Default::default() }))?;
            let tensors = candle_core::safetensors::load(folder.join(WEIGHTS), &Device::Cpu)?;
            let weights = VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu);
            let encoder = BertModel::load(weights.pp("bert"), &config)?;
            Ok(Self { tokenizer, encoder, weights, hidden_size: config.hidden_size })
        };
        load().map_err(|error| anyhow!(error)).with_context(|| {
            format!("cannot load {}; delete it to have it downloaded again", folder.display())
        })
    }

    /// Loads a linear layer on top of the encoder. `outputs` defaults to the encoder's hidden size.
    pub fn head(&self, name: &str, outputs: Option<usize>) -> anyhow::Result<Linear> {
        let outputs = outputs.unwrap_or(self.hidden_size);
        candle_nn::linear(self.hidden_size, outputs, self.weights.pp(name)).with_context(|| {
            format!("the files belong to another model: the layer {name} does not fit")
        })
    }

    pub fn tokenize<'a>(&self, input: impl Into<EncodeInput<'a>>) -> anyhow::Result<Encoding> {
        self.tokenizer.encode(input, true).map_err(|error| anyhow!(error))
    }

    /// Whether the vocabulary has this word as a single token.
    pub fn has_token(&self, word: &str) -> bool {
        self.tokenizer.token_to_id(word).is_some()
    }

    /// Returns one row for each token. Callers run sequences in parallel instead of padding a batch.
    pub fn encode(&self, tokens: &Encoding) -> candle_core::Result<Tensor> {
        let batch = |ids: &[u32]| Tensor::new(ids, &Device::Cpu)?.unsqueeze(0);
        self.encoder
            .forward(&batch(tokens.get_ids())?, &batch(tokens.get_type_ids())?, None)?
            .squeeze(0)
    }
}
