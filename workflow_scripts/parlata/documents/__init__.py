"""Translate a document into one of the same kind. Each format's module has `translated(path, translator)`."""
