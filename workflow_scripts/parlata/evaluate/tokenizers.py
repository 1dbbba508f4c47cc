"""How BLEU and TER cut text into words. It is chosen from the references, so it needs no pack."""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import Any

from icu4py import icu_version
from sacrebleu import BLEU, TER

from parlata.errors import ParlataError
from parlata.io.files import file_digest
from parlata.text.scripts import writing_system
from parlata.text.words import split_tokens


class Spacing(Enum):
    SPACED = auto()
    TOKENIZED = auto()
    CHINESE = auto()
    JAPANESE = auto()
    UNSPACED = auto()


_BLEU_TOKENIZERS = {
    Spacing.SPACED: "13a",
    Spacing.TOKENIZED: "none",
    Spacing.CHINESE: "zh",
    Spacing.JAPANESE: "char",
    Spacing.UNSPACED: "char",
}


def spacing_of(references: Iterable[str]) -> Spacing:
    text = " ".join(references)
    script = writing_system([text])
    if script in ("Hans", "Hant"):
        return Spacing.CHINESE
    if script == "Jpan":
        return Spacing.JAPANESE
    return Spacing.UNSPACED if len(split_tokens(text)) > 1.5 * len(text.split()) else Spacing.SPACED


def bleu(spacing: Spacing, lowercase: bool) -> BLEU:
    return BLEU(lowercase=lowercase, tokenize=_BLEU_TOKENIZERS[spacing])


def ter(spacing: Spacing, normalize: bool) -> TER:
    if spacing in (Spacing.CHINESE, Spacing.JAPANESE):
        # sacreBLEU parts their characters only when it also normalises.
        return TER(normalized=True, no_punct=normalize, asian_support=True)
    metric: Any = TER(normalized=normalize and spacing != Spacing.TOKENIZED, no_punct=normalize)
    if spacing == Spacing.UNSPACED:
        # sacreBLEU would take a whole phrase for one word.
        tercom = metric.tokenizer
        metric.tokenizer = lambda text: tercom(" ".join(split_tokens(text)).replace("\u200b", ""))
        metric.tokenizer_signature += f"+icu-{icu_version}"
    return metric


def sp_bleu(pieces: Path, lowercase: bool) -> BLEU:
    """BLEU on the pieces of a SentencePiece model. sacreBLEU's own would download it while scoring."""
    from sentencepiece import SentencePieceProcessor

    try:
        model = SentencePieceProcessor(model_file=str(pieces))
    except (OSError, RuntimeError) as error:
        raise ParlataError(f"{pieces} is not a SentencePiece model, which spBLEU needs: {error}") from error
    metric: Any = BLEU(lowercase=lowercase, tokenize="none")
    metric.tokenizer = lambda text: " ".join(model.encode(text, out_type=str))
    metric.tokenizer_signature = f"spm-{file_digest(pieces)[:8]}"
    return metric
