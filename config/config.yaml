# `./run demo`. The sample is model-written; see resources/demo/README.md.
results: results
languages:
  scn:
    sources:
      journal: {type: journal, partner: eng, path: resources/demo/journal.pdf, optional: true}
    models: [small]
  pms:
    sources:
      wiki:
        type: wikipedia
        partner: ita
        optional: true
        dump: resources/demo/pmswiki.xml
        langlinks: resources/demo/pmswiki-langlinks.sql
        partner_dump: resources/demo/itwiki.xml
    models: [small]
