file_namespaces: [Immagine]
template_namespaces: [T]
category_namespaces: [Categoria, CAT]
inline_templates:
  citazione necessaria: ["{1}", ""]
  senza fonte: ["{1}", ""]
  cn: ["{1}", ""]
  sf: ["{1}", ""]
  chiarire: ["{1}", ""]
  maiuscoletto: "{1}"
  tutto attaccato: "{1}"
  ta: "{1}"
  m s.l.m.: "m s.l.m."
  mslm: ["{1} m s.l.m.", "m s.l.m."]
  nihongo: ["{1} ({2}, {3})", "{1} ({2})", "{1}"]
silent_templates: [collegamento interrotto, ancora, simbolo, bandiera, vedi anche, nota disambigua, torna a]
disambiguation_templates: [disambigua]
end_sections:
  - Note
  - Bibliografia
  - Bibliografia essenziale
  - Fonti
  - Riferimenti
  - Note e riferimenti
  - Letture
  - Voci correlate
  - Altri progetti
  - Collegamenti esterni
  - Opere
  - Opere principali
  - Pubblicazioni
  - Edizioni
  - Discografia
  - Filmografia
  - Galleria fotografica
  - Galleria d'immagini
