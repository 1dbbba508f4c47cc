fallback: ita
file_namespaces: [Mmàggini]
category_namespaces: [Catigurìa]
disambiguation_templates: [Disambiguazzioni]
end_sections:
  - Noti
  - Funti
  - Rifirimenti
  - Bibbliografìa
  - Bibbliugrafìa
  - Talìa puru
  - Vuci currilati
  - Artìculi currilati
  - Àutri pruggetti
  - Lijami di fora
  - Liami di fora
  - Culligamenti esterni
  - Òpiri
