"""`parlata serve`: a model behind one page and LibreTranslate's API."""
