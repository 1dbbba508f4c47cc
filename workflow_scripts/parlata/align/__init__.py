"""Stage 3: find which sentences translate each other."""
