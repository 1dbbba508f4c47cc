"""Stage 4: clean, deduplicate, split, and guard against leaks."""
