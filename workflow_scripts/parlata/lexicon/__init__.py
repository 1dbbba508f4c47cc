"""Which words and word parts of two languages translate which, and how their spellings correspond."""
