"""Align two texts that say the same things in the same order.

A link joins up to five sentences on one side and seven in all, and any sentence can be left out. Its score is
a weighted sum of the features in `features.py`. The documents of a shard are aligned together:

1. A quick search finds roughly where the translation runs, within 5,000 sentences of its proportional place.
   It uses lengths, names, numbers, pages, times, the lexicon and the encoder's token vectors (`route.py`).
2. Each link in a narrow band around that route is scored, above all by IBM model 1. Forward-backward turns
   the scores into probabilities. If they leave next to no doubt, steps 3 and 5 are skipped (`matching.py`).
3. The likely links teach the lexicon and show the translator's habits, and the band is scored again until the
   links settle. A lexicon explains even the false pairs that it learned, so the sentences are dealt into four
   folds, and each is judged by what the other three taught. If most of a document stays unlinked, the encoder
   embeds all of it and leads the way.
4. The plausible links are scored once more, expecting each word's counterpart at about the same place, and
   counting those across a link's edges against it (`crossings.py`). Texts are refused unless all their
   alignments together are far likelier than none.
5. The encoder is examined on some likely pairs. It then embeds only the sentences of doubtful links, and
   counts as far as it was seen to know the languages (`encoding.py`).
6. The path with the most expected right links is kept. What is left over is aligned again, which finds
   passages that moved (`moved.py`).

A number that both sides print, or a row that they share, pins the texts together (`pins.py`).
"""
