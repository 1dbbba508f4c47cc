"""One reader for each format in `config/formats.py`, and what the readers share."""
