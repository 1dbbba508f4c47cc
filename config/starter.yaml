# A Parlata project. Run `parlata all` in this folder; paths are relative to it.
# Keep the folder results-store, which will hold your frozen test sets.
results: results

languages:
  # An ISO 639-3 code, or a plain name for a variety that has none.
  # A folder resources/languages/scn/ here can hold the language's pack: abbreviations, relatives, spelling.
  scn:
    sources:
      # 100 model-written pairs, to show that the project runs. Replace them with your own.
      sample: {type: parallel, partner: eng, path: data/sample.tsv}
      # journal: {type: journal, partner: eng, path: data/pdfs}
      # books: {type: documents, partner: ita, path: data/books/scn, partner_path: data/books/ita}
      # wiki: {type: wikipedia, partner: ita, date: latest}
      # text: {type: monolingual, path: data/text.txt}
    # test_sets:
    #   mine: {partner: eng, path: data/test.xlsx}
    models: [phrases, small]
