"""The loss of a batch, computed with no work spent on padding."""
