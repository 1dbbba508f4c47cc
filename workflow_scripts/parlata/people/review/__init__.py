"""A speaker accepts, fixes or rejects pairs. `verdicts` and `corrections` import no stage, and serve any."""
