# Meoli and Wdowiak, "Climbing the Ladder" (arXiv 2610.30374), as closely as public data allows.
#
#   ./run scn --configfile config/papers/sicilian.yaml
#
# Their hand alignments, test sets and scored back-translations are private, so these scores cannot be
# compared with theirs. What stands in for each is said below, and docs/recipes.md has the other differences.
results: results-sicilian

languages:
  scn:
    sources:
      # Arba Sicula is in copyright: put the issues that you have in this folder. The curated set of the
      # paper leaves out the scanned ones, 1 to 18 and 21.
      journal: {type: journal, partner: eng, path: data/scn/journal, optional: true}

      # OLDI Seed stands in for their 30,980 English and 10,427 Italian curated pairs. It has 6,193 lines
      # of encyclopaedic prose, where theirs are literary. Its Italian is only in an unmerged pull request.
      seed_eng:
        type: parallel
        partner: eng
        path: &seed https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/scn_Latn
        partner_path: https://raw.githubusercontent.com/openlanguagedata/seed/45849676b869d0d724e43d33aa01ec8899ff62f7/seed/eng_Latn
        <<: &seed_terms {licence: "CC BY-SA 4.0; OLDI Seed, by the NLLB Team and OLDI", redistributable: true}
      seed_ita:
        type: parallel
        partner: ita
        path: *seed
        partner_path: https://raw.githubusercontent.com/openlanguagedata/seed/b795befcb924a73c9e1ad7284f58496b9765716b/seed/ita_Latn
        optional: true
        licence: CC BY-SA 4.0; OLDI Seed, by the NLLB Team, OLDI and E. Ferrante
        redistributable: true

      # The next four are the paper's own public data. Their addresses are unconfirmed.
      nllb:
        type: parallel
        partner: eng
        url: https://huggingface.co/datasets/Napizia/Good-Sicilian-in-NLLB/resolve/main/Napizia-scored-NLLB-en-scn_all-w-scores.csv
        columns: {scn: sicilianu, eng: english, score: napizia}
        # The language filter stands in for their list of Corsican words.
        filters: {max_score: 2.0, min_words: 3, max_words: 80, max_garbled: 0.25, max_wrong_language: 2}
        licence: ODC-BY; the NLLB Team and Napizia. The web pages behind it keep their own terms
      edited:
        type: parallel
        partner: ita
        path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.scn
        partner_path: https://huggingface.co/datasets/Napizia/Good-Sicilian-from-WikiMatrix/resolve/main/Napizia-edited-WikiMatrix.it-scn/Napizia-edited-WikiMatrix.it-scn.it
        licence: CC BY-SA 4.0; WikiMatrix, edited by Napizia
        redistributable: true
      wikimatrix:
        <<: &wikimatrix {type: parallel, header: false, licence: "CC BY-SA; WikiMatrix, by Schwenk and others", redistributable: true}
        partner: ita
        url: https://dl.fbaipublicfiles.com/laser/WikiMatrix/v1/WikiMatrix.it-scn.tsv.gz
        columns: {score: 1, ita: 2, scn: 3}
        # They do not give their margin. This one passes 11,231 rows, and they kept about 10,900.
        filters: {min_score: 1.04, min_words: 3}
      # Replayed, so that the model does not forget. They take the first rows; we sample the best ones.
      replay:
        <<: *wikimatrix
        language: ita
        partner: eng
        url: https://dl.fbaipublicfiles.com/laser/WikiMatrix/v1/WikiMatrix.en-it.tsv.gz
        columns: {score: 1, eng: 2, ita: 3}
        filters: {min_score: 1.1}

      # Text to back-translate. Wikipedia stands in for their web and textbook Sicilian, their Italian and,
      # with the Simple English edition, their English. `trilingual` stands in for Wdowiak's Sockeye models,
      # which translated and scored it. The pairs mined here are in neither training set.
      wiki_ita: &wiki
        type: wikipedia
        partner: ita
        date: latest
        licence: CC BY-SA 4.0; Wikipedia's contributors
        redistributable: true
      wiki_eng: {<<: *wiki, partner: eng, partner_wiki: simple}

    training_sets:
      web: [journal, nllb, edited, wikimatrix]
      curated: [journal, seed_eng, seed_ita, edited]
    # They held out twice 1,000 pairs of the journal, and as many of WikiMatrix. Seed stands in for the
    # journal: if you have that, remove seed_eng from this list before the first run.
    split: {sources: [journal, seed_eng, edited, wikimatrix], share: 0.1}
    # FLORES stands in for Wdowiak's 121 trilingual lines. They too use it to measure forgetting.
    test_sets:
      flores_eng:
        <<: &flores_terms {licence: "CC BY-SA 4.0; FLORES-200, by the NLLB Team", redistributable: true}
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
      flores_ita_eng: {language: ita, partner: eng, path: *flores_ita, partner_path: *flores_eng, <<: *flores_terms}
    # Their own word lists, by A. Dieli and E. Wdowiak.
    lexicon:
      words: https://raw.githubusercontent.com/dmeoli/SicilianNMT/34b949b1f384a0eda764abb558208ec6d727bf20/vocab/dieli-cchiu-vocab.txt
      lemmas: https://raw.githubusercontent.com/dmeoli/SicilianNMT/34b949b1f384a0eda764abb558208ec6d727bf20/vocab/lemma_dict_scn.json
    # The steps of their ladder. For the rest of it, add for example `--config models=curriculum,ablation-r64`.
    models: [transformer, lever-b, lever-d, zero-shot, bidirectional, back-translation, trilingual, staged, final]
