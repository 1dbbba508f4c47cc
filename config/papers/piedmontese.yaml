# Panchenko's Italian-Piedmontese systems (github.com/panchenko-ling/piedmontese_wiki_ml), as closely as
# public data allows.
#
#   ./run pms --configfile config/papers/piedmontese.yaml
#
# Her three published systems are scored beside yours. docs/recipes.md has the differences in training.
results: results-piedmontese

languages:
  pms:
    sources:
      # Her mining: each sentence takes the nearest in the linked article by LaBSE's cosine, and is kept
      # from 0.85 if both have 5 to 100 words. The other sentences are the text for denoising.
      # The newest dumps stand in for hers (Piedmontese 20260201, Italian 20231101), as Wikimedia keeps only
      # a few months. The text is Parlata's cleaning of them, so the pairs differ from her 5,304.
      wiki:
        type: wikipedia
        partner: ita
        date: latest
        method: cosine
        max_mono_per_template: null # She keeps all the sentences that bots wrote.
        licence: CC BY-SA 4.0; Wikipedia's contributors
        redistributable: true
      # To train on her own pairs instead, remove `partner` above, and add:
      # published:
      #   type: parallel
      #   partner: ita
      #   url: https://raw.githubusercontent.com/panchenko-ling/piedmontese_wiki_ml/b3d81f302fa87238590ae6a51218ca03379abe4d/wiki_mined.csv
      #   columns: {pms: target, ita: source, group: article_title}
      #   filters: {max_length_ratio: null, max_copy: null, max_wrong_language: null}
    test_sets:
      # Her 140 FLORES+ sentences in speakers' own spelling. Her second reference, in standard spelling, is
      # not in this file; the scores in the `folded` space stand in for it.
      speakers:
        partner: ita
        url: &translations https://raw.githubusercontent.com/panchenko-ling/piedmontese_wiki_ml/b3d81f302fa87238590ae6a51218ca03379abe4d/translations_merged.csv
        columns: {pms: reference, ita: source}
        licence: CC BY-SA 4.0; Vico and Libovický's volunteers, Panchenko, and FLORES+
        redistributable: true
    # Her scoring: BLEU and chrF++ in lower case, and TER normalised and without punctuation. Her ROUGE,
    # METEOR, BERTScore and BLEURT are not computed; `metrics` takes such scores from elsewhere.
    evaluation:
      lowercase: true
      normalize_ter: true
      # comet: true # Her wmt22-comet-da. It needs an environment of its own: run with `--sdm conda`.
      systems:
        published-avg:
          outputs: [&output {test_set: speakers, direction: ita-pms, path: *translations, column: translations_NLLB-avg}]
        published-mt:
          outputs: [{<<: *output, column: translations_NLLB-avg-MT}]
        published-dae-50k-mt:
          outputs: [{<<: *output, column: translations_NLLB-avg+DAE+MT}]
    models: [averaged-token, mt, dae-50k-mt, dae-full-mt]
