"""People keep, fix or drop pairs, on review sheets or in a table of corrections. Both give verdicts."""
