"""Language packs, splitting and keys, shared by every stage."""
