"""From Wikipedia's dumps to the sentences of linked articles."""
