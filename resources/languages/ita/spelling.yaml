# The Sicilian paper scored Italian with the English rules of the Napizia tokenizer.
tokenized:
  - lowercase
  - strip_accents: àèìòùáéíóúâêîôûäëïöüç
  - parts: {"(?<=\\p{L})'s$": " ~~'s"}
