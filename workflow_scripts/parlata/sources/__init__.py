"""Stage 2: read what users have into sentences and pairs."""
