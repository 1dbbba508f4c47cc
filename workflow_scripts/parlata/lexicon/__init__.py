"""Which words and word parts of two languages translate which, and how their spellings correspond.

The aligner and the miner teach it the entry's trusted pairs (`corpus/trusted.py`) and their own sure links.
The trainer teaches it the training pairs. Words are compared without case or accents. Each also has two
parts, its first and last four letters in Latin transliteration, so an unseen form is known by its relatives.

A source with several shards is aligned in three steps: each shard is drafted without the encoder, one lexicon
is learned from all the drafts, and each shard is aligned with it. A new document thus improves the others.
A draft that leaves no doubt is not aligned again.
"""
