# `./run demo`. The sample is model-written; see resources/demo/README.md.
results: results/demo
max_steps: 60
languages:
  scn:
    sources:
      journal:
        <<: &terms {licence: "AGPL-3.0-or-later; model-written for Parlata", redistributable: true}
        type: journal
        partner: eng
        path: resources/demo/journal.pdf
    models: [small]
  pms:
    sources:
      wiki:
        <<: *terms
        type: wikipedia
        partner: ita
        dump: resources/demo/pmswiki.xml
        langlinks: resources/demo/pmswiki-langlinks.sql
        partner_dump: resources/demo/itwiki.xml
    models: [small]
