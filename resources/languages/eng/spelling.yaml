# The English rules of the Napizia tokenizer.
tokenized:
  - lowercase
  - strip_accents: àèìòùáéíóúâêîôûäëïöüç
  - parts: {"(?<=\\p{L})'s$": " ~~'s"}
