"""Phrase-based translation: a table of phrases, a model of spelling, and n-gram language models.

1. The lexicon links the words of each pair, and an HMM refines the links by their order. Every stretch of up
   to five tokens whose words are linked only to each other goes into the table. A second table holds
   patterns, in which words are reduced to their endings.
2. Linked words that look alike teach a model of spelling, which proposes cognates for rare and unseen words.
   A rare word may also borrow the translation of one that looks like it. The patterns give each guess other
   endings, and add or drop an auxiliary.
3. A beam search goes through the source in order. A small perceptron weighs each option's features, and
   Kneser-Ney models judge words, endings and paradigms. For large languages it also knows wordfreq's words.

The weights are the same for every language; `tests/fit_phrases.py` fits them for expected chrF. A model's
folder has NumPy arrays and no pickles: `{language}.npz` holds words and n-grams, `{source}-{target}.npz` the
tables and the spelling, and `phrases.json` the weights, the directions and the hashes of the data.
"""

PHRASES = "phrases"  # Its folder inside a model's.
PHRASES_RECORD = "phrases.json"
