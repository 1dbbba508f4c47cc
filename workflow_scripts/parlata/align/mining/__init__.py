"""Find the few translations among the sentences of comparable texts."""
