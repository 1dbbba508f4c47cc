"""Stage 7: tell the user what happened."""
