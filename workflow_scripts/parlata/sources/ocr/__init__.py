"""Read pages from their pictures, and hand the words to the same layout code as any PDF."""

DOT_BELOW = "\u0323"
