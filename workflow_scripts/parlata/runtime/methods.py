"""For each stage, the release in which its method last changed. Editing code reruns nothing; this does.

When a release changes what a stage would write, put its number here, and say so in the changelog.
"""

FIRST_TRAINING_METHOD = "feb6feeba897b5ea"

# By package or module; the longest match holds. The methods that are as they were in 0.3.0 keep the
# digests by which that release knew them, so that its downloads and its trained weights stay valid.
METHODS = {
    "fetch": "e4a6a0577479b2b4",
    "fetch.encoder": "0.4.0",
    "fetch.laser": "0.4.0",
    "sources": "0.4.0",
    "lexicon": "0.4.0",
    "align": "0.4.0",
    "corpus": "0.4.0",
    "people": "0.4.0",
    "models": "0.4.0",
    "models.train": FIRST_TRAINING_METHOD,
    "models.back_translation": "c7881123b643a38a",
    "evaluate": "0.4.0",
    "report": "0.4.0",
}


def method_of(module: str) -> str:
    return METHODS[max((name for name in METHODS if f"{module}.".startswith(f"{name}.")), key=len)]


def job(function: str) -> dict[str, str]:
    """A rule's `job` param, for a function such as `corpus.clean:clean_pairs`."""
    return {"function": f"parlata.{function}", "code": method_of(function.partition(":")[0])}
