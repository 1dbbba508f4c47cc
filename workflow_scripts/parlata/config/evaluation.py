"""What is scored, and how."""

from parlata.config.base import Settings


class Evaluation(Settings):
    """What is scored beside the models, and how."""
