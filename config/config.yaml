# The shipped languages. `--configfile FILE` replaces them.
# Keys: config/README.md. Licences, and which addresses are unconfirmed: docs/sources.md.
results: results

languages:
  scn:
    sources:
      # The journal Arba Sicula is in copyright: put the issues that you have in this folder.
      journal: {type: journal, partner: eng, path: data/scn/journal, optional: true}
      seed_eng:
        type: parallel
        partner: eng
        path: &seed https://raw.githubusercontent.com/openlanguagedata/seed/891456cc7e7137ae1ca779805e0e72c7b64d7781/seed/scn_Latn
        partner_path: https://raw.githubusercontent.com/openlanguagedata/seed/891456cc7e7137ae1ca779805e0e72c7b64d7781/seed/eng_Latn
      seed_ita:
        type: parallel
        partner: ita
        path: *seed
        partner_path: https://raw.githubusercontent.com/openlanguagedata/seed/b795befcb924a73c9e1ad7284f58496b9765716b/seed/ita_Latn
      edited:
        type: parallel
        partner: ita
        path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.scn
        partner_path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.it
      wiki: {type: wikipedia, partner: ita, date: latest}
      # Mined for NLLB and scored by Napizia, where low is good. The language filter removes its Corsican.
      nllb:
        type: parallel
        partner: eng
        url: https://huggingface.co/datasets/Napizia/Good-Sicilian-in-NLLB/resolve/main/Napizia-scored-NLLB-en-scn_all-w-scores.csv
        columns: {scn: sicilianu, eng: english, score: napizia}
        filters: {max_score: 2.0, min_words: 3, max_words: 80, max_length_ratio: 2, max_garbled: 0.25, max_wrong_language: 2}
      wikimatrix:
        type: parallel
        partner: ita
        url: https://dl.fbaipublicfiles.com/laser/WikiMatrix/v1/WikiMatrix.it-scn.tsv.gz
        columns: {ita: 2, scn: 3}
        header: false
        rescore: true
    training_sets:
      curated: [journal, seed_eng, seed_ita, edited]
      web: [journal, edited, wiki, nllb, wikimatrix]
    # Mined pairs make poor references.
    split: {sources: [journal, seed_eng, seed_ita]}
    test_sets:
      flores_eng:
        partner: eng
        path: &flores
          url: https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz
          checksum: b8b0b76783024b85797e5cc75064eb83fc5288b41e9654dabc7be6ae944011f6
          member: flores200_dataset/devtest/scn_Latn.devtest
        partner_path: {<<: *flores, member: flores200_dataset/devtest/eng_Latn.devtest}
      flores_ita:
        partner: ita
        path: *flores
        partner_path: {<<: *flores, member: flores200_dataset/devtest/ita_Latn.devtest}
    models: [small]

  pms:
    sources:
      wiki: {type: wikipedia, partner: ita, date: latest}
    test_sets:
      # FLORES+ sentences in speakers' own spelling.
      speakers:
        partner: ita
        url: https://raw.githubusercontent.com/panchenko-ling/piedmontese_wiki_ml/b3d81f302fa87238590ae6a51218ca03379abe4d/translations_merged.csv
        columns: {pms: reference, ita: source}
      tatoeba:
        partner: ita
        path: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/c0247d60f9221255bdb11fbfe73d5b33336278ea/testsets/pms-ita/tatoeba-test-v2021-08-07.pms
        partner_path: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/c0247d60f9221255bdb11fbfe73d5b33336278ea/testsets/pms-ita/tatoeba-test-v2021-08-07.ita
    models: [small]

  # No ISO code, no Wikipedia and no public table: bring one with a Calabrese and an Italian column.
  calabrese:
    sources:
      pairs: {type: parallel, partner: ita, path: data/calabrese/pairs.tsv, optional: true}
    models: [small]
