"""Stage 6: score translations."""
