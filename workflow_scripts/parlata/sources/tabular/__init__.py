"""Tables of pairs as people save them."""
