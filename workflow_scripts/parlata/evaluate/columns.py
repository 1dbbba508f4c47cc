"""The names in the tables of scores. Planning and the report read them, so this imports nothing heavy."""

ALL, RAW = "all", "raw"
CHRF_METRICS = ("chrF", "chrF++")
COMET, SP_BLEU = "COMET", "spBLEU"
RIGHT_LANGUAGE, SOURCE_CHRF, DROPPED = CHECKS = ("right_language", "source_chrF", "dropped")
SIGNIFICANCE = 0.05
FEWEST_LINES = 20  # With fewer, the bootstrap understates chance, and no difference is called clear.
BETTER, WORSE, UNCLEAR = "better", "worse", "unclear"

# Scores can be compared only where all of these are equal.
CONDITION = ("test_set", "direction", "space", "references", "subset")
SCORES = ("model", *CONDITION, "metric", "score", "low", "high", "signature")
COMPARISONS = (
    "model",
    "against",
    *CONDITION,
    "metric",
    "difference",
    "low",
    "high",
    "p",
    "p_holm",
    "verdict",
)
SEEDS = ("recipe", *CONDITION, "metric", "seeds", "mean", "sd", "min", "max")
SENTENCES = ("model", "line", "metric", "score")
