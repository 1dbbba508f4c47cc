# Names that are understood on every wiki; small wikis copy their templates from the English one.
# A language adds its own in languages/<code>/wikipedia.yaml. Keys: config/README.md.
file_namespaces: [File, Image]
template_namespaces: [Template]
category_namespaces: [Category]
inline_templates:
  formatnum: "{0}"
  lang: "{2}"
  nowrap: "{1}"
  nobr: "{1}"
  small: "{1}"
  smallcaps: "{1}"
  abbr: "{1}"
  unicode: "{1}"
  polytonic: "{1}"
  transl: ["{3}", "{2}"]
  ill: ["{lt}", "{1}"]
  nbsp: " "
  ndash: "–"
  mdash: "—"
  snd: " – "
  "'": "'"
  "=": "="
silent_templates:
  [DEFAULTSORT, DISPLAYTITLE, citation needed, cn, fact, clarify, dead link, sfn, sfnp, efn, refn, rp, anchor, clear]
disambiguation_templates: [disambiguation, disambig, disamb, dab, geodis, hndis]
end_sections:
  [References, Notes, Footnotes, Sources, Bibliography, Further reading, External links, See also, Works, Publications, Discography, Filmography, Gallery]
