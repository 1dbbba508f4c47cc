# The steps that every language takes before and after those of its own spelling.yaml.
before:
  tokenized:
    - phrases: {"~~~": " "}
    - letters:
        {"@": " ", "$": "$ ", "%": "% ", "&": "& ", "`": "'", "‘": "'", "’": "'",
         "“": ' " ', "”": ' " ', "«": ' " ', "»": ' " ', '"': ' " ',
         "[": " ( ", "{": " ( ", "(": " ( ", "]": " ) ", "}": " ) ", ")": " ) ",
         "-": " - ", ".": " . ", ",": " , ", ":": " : ", ";": " ; ", "!": " ! ", "?": " ? "}
  folded:
    - lowercase
    - letters: {"`": "'", "‘": "'", "’": "'", "ʼ": "'"}
after:
  tokenized:
    - lowercase
    - letters: {"–": "-", "—": "-", "―": "-", "…": " . . . ", š: s, œ: oe, æ: ae}
  folded:
    - fold
