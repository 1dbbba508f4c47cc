# Recipes that every config can name under `models`. See docs/models.md and docs/recipes.md. Keys: config/README.md.

# The baseline that a network must beat, and the best model for a few hundred pairs.
phrases: {phrases: {}}

# For a machine without a GPU.
small:
  base: {width: 128, feed_forward: 384, dropout: 0}
  longest_input: 24
  unseen_word_penalty: 1
  phrases: {}
  stages:
    - data: [{type: parallel, limit: 30000}] # It has no time to read more.
      optimiser: muon
      learning_rate: 0.008
      warmup: 0.03
      guided_attention: 0.5
      patchwork: 3
      misspelling: 0.25
      subword_dropout: 0.03
      batch_tokens: 3000
      epochs: 20
      max_steps: 4500
      patience: 4
      average: 2

# For any language: an adapter on all its pairs. MADLAD-400 allows commercial use, and NLLB does not.
nllb:
  base: &nllb-600M {model: facebook/nllb-200-distilled-600M, licence: cc-by-nc-4.0}
  stages: &adapter
    - {lora: {feed_forward: true}, epochs: 4, batch_pairs: 16, max_tokens: 256, warmup: 0.02}
madlad:
  base: {model: google/madlad400-3b-mt, licence: apache-2.0}
  stages: *adapter

# Meoli and Wdowiak: from scratch.
transformer:
  base: &shape
    vocabulary: 4000
    head_start: false
    width: 256
    feed_forward: 1024
    decoder_layers: 3
    dropout: 0.2
    inner_dropout: 0.2
    embedding_dropout: 0.4
  spelling: raw
  beam: 5
  stages:
    - &sockeye
      data: [{type: parallel, directions: [own-partner]}]
      learning_rate: 0.0002
      warmup: 0
      decay: false
      batch_tokens: 2048
      max_tokens: 100
      epochs: 30
      validate_every: 500
      patience: 8
lever-b: {after: transformer, spelling: tokenized, base: {<<: *shape, desinence_bias: true}}
lever-c:
  base: {<<: *shape, desinence_bias: true}
  spelling: tokenized
  beam: 5
  stages: [{<<: *sockeye, subword_dropout: 0.1}]
lever-d: {after: lever-b, base: {<<: *shape, desinence_bias: true, lemma_factors: true}}
napizia-2022: &napizia
  base: {<<: *shape, vocabulary: 6000, desinence_bias: true, dropout: 0.25, inner_dropout: 0.25, embedding_dropout: 0.5}
  spelling: tokenized
  beam: 5
  stages:
    - &napizia-stage
      <<: *sockeye
      learning_rate: 0.00015
      batch_pairs: 20
      max_tokens: 200
      epochs: 20
      validate_every: 725
      patience: 4
napizia-2022-reverse:
  <<: *napizia
  stages: [{<<: *napizia-stage, data: [{type: parallel, directions: [partner-own]}]}]

# Meoli and Wdowiak: NLLB with LoRA.
zero-shot:
  base: {model: facebook/nllb-200-1.3B, licence: cc-by-nc-4.0}
  beam: 5
bidirectional:
  after: zero-shot
  stages:
    - &lora
      data: [{type: parallel, training_set: web, directions: [own-eng, eng-own]}]
      lora: {}
      epochs: 2
      batch_pairs: 16
      max_tokens: 128
      warmup: 0
      label_smoothing: 0
back-translation:
  after: bidirectional
  stages:
    - <<: *lora
      new_adapter: true
      epochs: 1
      data:
        - &web-to-english {type: parallel, training_set: web, directions: [own-eng]}
        - {type: back_translation, by: bidirectional, directions: [own-eng]}
trilingual:
  after: zero-shot
  stages:
    - {<<: *lora, epochs: 1, data: [{type: parallel, training_set: web, directions: &all [own-partner, partner-own]}]}
staged:
  after: zero-shot
  stages:
    - &synthetic-stage
      <<: *lora
      epochs: 1
      data:
        - &synthetic
          type: back_translation
          by: trilingual
          directions: *all
          select: &filters {best: 100000, min_words: 5, max_similarity: 0.9, check_endings: true}
        - &replay {type: parallel, directions: [partner-partner], limit: 100000, optional: true}
    - &curated-stage {<<: *lora, data: [&curated {type: parallel, training_set: curated, directions: *all}]}
curated-only: {after: zero-shot, stages: [*curated-stage]}
curriculum:
  after: zero-shot
  stages:
    - {<<: *synthetic-stage, data: [{<<: *synthetic, select: {worst: 200000, min_words: 3, max_similarity: 0.9}}]}
    - *synthetic-stage
    - *curated-stage

# Their ablation ladder, whose first rung is `staged`.
ablation-k300:
  after: zero-shot
  stages:
    - &k300
      <<: *synthetic-stage
      data: [{<<: *synthetic, select: {<<: *filters, best: 300000}}, {<<: *replay, limit: 300000}]
    - *curated-stage
ablation-r64:
  after: zero-shot
  stages:
    - {<<: *k300, lora: &r64 {rank: 64, alpha: 128, feed_forward: true}}
    - {<<: *curated-stage, lora: *r64}
ablation-three-changes:
  after: zero-shot
  stages:
    - &long-synthetic {<<: *k300, lora: *r64, max_tokens: 256}
    - &long-curated {<<: *curated-stage, lora: *r64, max_tokens: 256, epochs: 3}
ablation-replay:
  after: zero-shot
  stages: [*long-synthetic, {<<: *long-curated, data: [*curated, {<<: *replay, limit: 10427, optional: false}]}]
final:
  after: zero-shot
  stages:
    - *long-synthetic
    - <<: *long-curated
      epochs: 4
      data: [*curated, {type: parallel, training_set: web, directions: [own-ita, ita-own]}]

# Their comparison of normalisation levels.
spelling-raw: {after: zero-shot, spelling: raw, stages: [{<<: *lora, epochs: 1, data: [*web-to-english]}]}
spelling-std: {after: spelling-raw, spelling: std}
spelling-full: {after: spelling-raw, spelling: full}

# Panchenko: a new token, denoising and full fine-tuning.
averaged-token: {base: *nllb-600M}
mt:
  after: averaged-token
  stages:
    - &mt
      data: [{type: parallel, directions: [partner-own]}]
      epochs: 3
      warmup: 0.08
      batch_pairs: 32
      max_tokens: 128
      label_smoothing: 0
dae-50k-mt:
  after: averaged-token
  stages:
    - &dae {<<: *mt, data: [{type: denoising, limit: 50000}], epochs: 2, learning_rate: 0.00002, warmup: 0.07}
    - *mt
dae-full-mt:
  after: averaged-token
  stages: [{<<: *dae, data: [{type: denoising}], warmup: 0.02}, *mt]
