# `./run demo`. The sample is model-written; see resources/demo/README.md.
results: results/demo
languages:
  scn:
    sources:
      journal: {type: journal, partner: eng, path: resources/demo/journal.pdf}
    models: [small]
  pms:
    sources:
      wiki:
        type: wikipedia
        partner: ita
        dump: resources/demo/pmswiki.xml
        langlinks: resources/demo/pmswiki-langlinks.sql
        partner_dump: resources/demo/itwiki.xml
    models: [small]
