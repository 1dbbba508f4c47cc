"""Fit the aligner's weights again, as is needed after any change to `monotonic/features.py`.

    ./run fetch
    python -m parlata.align.fitting FOLDER --encoder downloads/encoders/sentence-transformers_LaBSE-131295a4

It takes about five minutes on one core, and replaces `monotonic/weights.json`. FOLDER holds what
`training_set.py` lists: Text+Berg's dev text, which Sennrich and Volk aligned, and lines of Sicilian3bank and
FLORES dev. From those lines we generate documents, by joining, cutting, loosening and omitting them, and by
enciphering some languages. The weights of pages and times rest on generated documents alone.
"""
