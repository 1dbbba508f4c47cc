"""Stage 5: train and decode."""
