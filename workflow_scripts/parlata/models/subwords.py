"""Learn a joint BPE vocabulary, in the form of NLLB's tokenizer."""

import json
import string
from collections.abc import Sequence

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers
from transformers import NllbTokenizer

MARKS = string.ascii_letters + string.digits + string.punctuation + "«»“”‘’„–—…°€"


def vocabulary_size(texts: Sequence[str]) -> int:
    """Small, so that each piece is seen often and related words share theirs."""
    return max(300, min(4000, round(0.7 * sum(map(len, texts)) ** 0.5)))


def learn_tokenizer(texts: Sequence[str], tokens: Sequence[str], size: int) -> NllbTokenizer:
    learner = Tokenizer(models.BPE(unk_token="<unk>"))
    # No piece joins a letter to a mark, or two digits: a model copies those best one by one.
    learner.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex(r"▁?[^\p{L}\p{M}▁]"), "isolated")]
    )
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=2,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=list(MARKS),
        show_progress=False,
    )
    learner.train_from_iterator(texts, trainer)
    learned = json.loads(learner.to_str())["model"]
    return NllbTokenizer(
        vocab=learned["vocab"],
        merges=[tuple(merge) for merge in learned["merges"]],
        extra_special_tokens=list(tokens),
        src_lang=tokens[0],
    )
