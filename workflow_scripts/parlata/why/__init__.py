"""`parlata why`: find a text in the results, and say where it came from and what became of it."""
