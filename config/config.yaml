# The shipped languages. `--configfile FILE` replaces them.
# Keys: config/README.md. The papers' own experiments: config/papers/.
results: results

languages:
  scn:
    sources:
      # The journal Arba Sicula is in copyright: put the issues that you have in this folder.
      journal: {type: journal, partner: eng, path: data/scn/journal, optional: true}
      seed_eng:
        type: parallel
        partner: eng
        path: &seed https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/scn_Latn
        partner_path: &seed_eng https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/eng_Latn
        licence: CC BY-SA 4.0; OLDI Seed, by the NLLB Team and OLDI
        redistributable: true
      # Seed's Italian is post-edited machine translation, and is only in an unmerged pull request.
      seed_ita:
        type: parallel
        partner: ita
        path: *seed
        partner_path: &seed_ita https://raw.githubusercontent.com/openlanguagedata/seed/b795befcb924a73c9e1ad7284f58496b9765716b/seed/ita_Latn
        <<: &seed_ita_terms
          optional: true
          licence: CC BY-SA 4.0; OLDI Seed, by the NLLB Team, OLDI and E. Ferrante
          redistributable: true
      # For recipes that replay a direction which the model would forget.
      seed_replay: {type: parallel, language: ita, partner: eng, path: *seed_ita, partner_path: *seed_eng, <<: *seed_ita_terms}
      # The addresses of edited, nllb and wikimatrix are unconfirmed.
      edited:
        type: parallel
        partner: ita
        path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.scn
        partner_path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.it
        optional: true
        licence: CC BY-SA 4.0; WikiMatrix, edited by Napizia
        redistributable: true
      wiki: &wiki
        type: wikipedia
        partner: ita
        date: latest
        licence: CC BY-SA 4.0; Wikipedia's contributors
        redistributable: true
      # Mined for NLLB and scored by Napizia, where low is good. The language filter removes its Corsican.
      nllb:
        type: parallel
        partner: eng
        url: https://huggingface.co/datasets/Napizia/Good-Sicilian-in-NLLB/resolve/main/Napizia-scored-NLLB-en-scn_all-w-scores.csv
        columns: {scn: sicilianu, eng: english, score: napizia}
        filters: {max_score: 2.0, min_words: 3, max_words: 80, max_length_ratio: 2, max_garbled: 0.25, max_wrong_language: 2}
        optional: true
        licence: ODC-BY; the NLLB Team and Napizia. The web pages behind it keep their own terms
      wikimatrix:
        type: parallel
        partner: ita
        url: https://dl.fbaipublicfiles.com/laser/WikiMatrix/v1/WikiMatrix.it-scn.tsv.gz
        columns: {ita: 2, scn: 3}
        header: false
        rescore: true
        optional: true
        licence: CC BY-SA; WikiMatrix, by Schwenk and others
        redistributable: true
    training_sets:
      curated: [journal, seed_eng, seed_ita, edited]
      web: [journal, edited, wiki, nllb, wikimatrix]
    # Mined pairs make poor references.
    split: {sources: [journal, seed_eng, seed_ita, edited]}
    test_sets:
      flores_eng:
        <<: &flores_terms {optional: true, licence: "CC BY-SA 4.0; FLORES-200, by the NLLB Team", redistributable: true}
        partner: eng
        path: &flores
          url: https://dl.fbaipublicfiles.com/nllb/flores200_dataset.tar.gz
          checksum: b8b0b76783024b85797e5cc75064eb83fc5288b41e9654dabc7be6ae944011f6
          member: flores200_dataset/devtest/scn_Latn.devtest
        partner_path: &flores_eng {<<: *flores, member: flores200_dataset/devtest/eng_Latn.devtest}
      flores_ita:
        <<: *flores_terms
        partner: ita
        path: *flores
        partner_path: &flores_ita {<<: *flores, member: flores200_dataset/devtest/ita_Latn.devtest}
      # Shows what adapting to Sicilian costs elsewhere.
      flores_ita_eng: {language: ita, partner: eng, path: *flores_ita, partner_path: *flores_eng, <<: *flores_terms}
    # By A. Dieli and E. Wdowiak. Downloaded only for the recipes that use it.
    lexicon:
      words: https://raw.githubusercontent.com/dmeoli/SicilianNMT/34b949b1f384a0eda764abb558208ec6d727bf20/vocab/dieli-cchiu-vocab.txt
      lemmas: https://raw.githubusercontent.com/dmeoli/SicilianNMT/34b949b1f384a0eda764abb558208ec6d727bf20/vocab/lemma_dict_scn.json
    # All but `phrases` and `small` want a GPU. To try one more: `./run scn --config models=final`.
    models: [phrases, small, zero-shot, bidirectional, curated-only]

  pms:
    sources:
      wiki: *wiki
    test_sets:
      # FLORES+ sentences in speakers' own spelling.
      speakers:
        partner: ita
        url: https://raw.githubusercontent.com/panchenko-ling/piedmontese_wiki_ml/b3d81f302fa87238590ae6a51218ca03379abe4d/translations_merged.csv
        columns: {pms: reference, ita: source}
        optional: true
        licence: CC BY-SA 4.0; Vico and Libovický's volunteers, Panchenko, and FLORES+
        redistributable: true
      tatoeba:
        partner: ita
        path: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/c0247d60f9221255bdb11fbfe73d5b33336278ea/testsets/pms-ita/tatoeba-test-v2021-08-07.pms
        partner_path: https://raw.githubusercontent.com/Helsinki-NLP/OPUS-MT-testsets/c0247d60f9221255bdb11fbfe73d5b33336278ea/testsets/pms-ita/tatoeba-test-v2021-08-07.ita
        optional: true
        licence: CC BY 2.0 FR; Tatoeba's contributors
        redistributable: true
    models: [phrases, small, averaged-token, mt, dae-50k-mt]

  # No ISO code, no Wikipedia and no public table: bring one with a Calabrese and an Italian column.
  calabrese:
    sources:
      pairs: {type: parallel, partner: ita, path: data/calabrese/pairs.tsv, optional: true}
    models: [phrases, small]
