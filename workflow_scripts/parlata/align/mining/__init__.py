"""Find the few translations among the sentences of comparable texts.

A link's score is the product of two probabilities: that the match is not by chance, and that each side says
all that the other says.

1. Every two sentences of linked articles get a cheap similarity, from the lexicon, their letters and their
   lengths. From each similarity we subtract the mean of the two next best on each side. Two sentences are
   linked if each is the other's best (`margin.py`).
2. We rule those links out and search again. These decoys show which margins chance reaches in this data, so
   a margin becomes a probability (`calibration.py`). A link that continues a translated passage is likelier.
3. Sure links teach the lexicon, two sentences that translate one are joined, and the search is repeated.
4. The unsettled sentences are embedded in order of promise, until that changes little. A few articles are
   then embedded whole; if that finds many more links, everything is. So related languages embed few of their
   sentences, and unrelated ones nearly all (`miner.py`).
5. A paraphrase beats its rivals as easily as a translation does. So the words of each plausible link are
   matched one to one, and the larger unmatched share gives the second probability (`meaning.py`). Its scales
   are LaBSE's. LASER has no vectors for words, so with it the lexicon alone matches them.
"""
