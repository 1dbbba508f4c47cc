fallback: ita
file_namespaces: [Figura]
template_namespaces: [Stamp]
category_namespaces: [Categorìa]
silent_templates: [Prinsipi, Fin]
disambiguation_templates: [Gestion dj'omònim, Omonimìa]
end_sections:
  - Nòte
  - Arferiment
  - Arferiment bibliogràfich
  - Referense
  - Referenze
  - Sorgiss
  - Bibliografìa
  - Anliure esterne
  - Liure esterne
  - Colegament estern
  - Vos corelà
  - Vëdde ëdcò
  - Àutri proget
skip_categories: ["Artìcoj scrivù con l'AI"]
