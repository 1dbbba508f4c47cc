"""Give a pretrained model the language tokens and the characters that it lacks."""

import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, PreTrainedModel, TokenizersBackend

from parlata.errors import ParlataError
from parlata.io.files import read_json, write_json
from parlata.models.vocabulary import END, UNKNOWN, Conventions, mend_unknown_id, name_in, prefix_for
from parlata.text.languages import language

log = logging.getLogger(__name__)
_MADLAD_PREFIX, _T5_PREFIX = "<2{target_code}>", "translate {source} to {target}:"
_LOOK_ALIKE = dict.fromkeys("«»“”„", '"') | dict.fromkeys("‘’‚ʼ", "'") | dict.fromkeys("‐‒–—―", "-")


def base_folder(located: Path) -> Path:
    folder = Path(read_json(located)["folder"])
    if not folder.is_dir():
        raise ParlataError(f"{folder} is gone. Delete {located}, then run the target 'fetch'.")
    return folder


def extend_tokenizer(
    base: Path, prefix: str | None, scripts: Mapping[str, str], characters: Iterable[str], folder: Path
) -> dict[str, Any]:
    """Save the tokenizer in `folder`, with no old id moved. Return its conventions, and what was added.

    `scripts` has the model's languages, each with the script of its text.
    """
    tokenizer, is_t5 = _open(base)
    known = tokenizer.get_vocab()
    if sorted(known.values()) != [*range(len(known))]:
        raise ParlataError(f"The tokenizer in {base} skips or repeats ids, so tokens cannot be added to it.")
    if is_t5:
        prefix = prefix or (_MADLAD_PREFIX if "<2en>" in known else _T5_PREFIX)
    elif prefix:
        raise ParlataError(f"{base} is an NLLB model, which takes language tokens: remove 'prefix'.")

    def token(code: str) -> str:
        if prefix:
            return prefix_for(prefix, (code, code), {})
        own = language(code).token_in(scripts[code])
        # With no text to show its script, a language takes the one that the base has.
        return (
            own
            if scripts[code] or language(code).pack_sets_token
            else next(iter(_nllb_tokens(code, "", known)), own)
        )

    def in_base(code: str, script: str) -> list[int]:
        names = [token(code)] if prefix else _nllb_tokens(code, script, known)
        return [known[name] for name in names if name in known]

    tokens = {}
    if not prefix or re.fullmatch(r"<\S+>", prefix):
        tokens = {
            token(code): _starting_rows(code, token(code), partial(in_base, script=script))
            for code, script in scripts.items()
            if token(code) not in known
        }
    normaliser = tokenizer.backend_tokenizer.normalizer
    letters = {
        found for one in characters for found in (normaliser.normalize_str(one) if normaliser else one)
    }
    missing = {one: _look_alike(one, known) for one in sorted(letters - known.keys()) if not one.isspace()}

    tokenizer.save_pretrained(folder)
    _append_pieces(folder / "tokenizer.json", known, [*tokens, *missing])
    tokenizer = AutoTokenizer.from_pretrained(folder)
    if not is_t5:
        tokenizer.add_special_tokens({"extra_special_tokens": [*tokens]}, replace_extra_special_tokens=False)
    tokenizer.save_pretrained(folder)
    if is_t5:
        _keep_unknown_id(folder)

    names = {code: name_in(prefix, code) if prefix else token(code) for code in scripts}
    return Conventions(tokens=names, prefix=prefix).model_dump() | {
        "added_tokens": [*tokens],
        "added_characters": [*missing],
        "first_added_row": len(known),
        "rows_from": [*tokens.values(), *missing.values()],
    }


def load_extended(base: Path, record: dict[str, Any]) -> tuple[PreTrainedModel, slice]:
    """The model with a row for each added token, and where those rows are."""
    model = AutoModelForSeq2SeqLM.from_pretrained(base, dtype=torch.float32)
    # NLLB's settings for generating would cut long outputs short.
    model.generation_config.max_length = 1000
    first = record["first_added_row"]
    added = slice(first, first + len(record["rows_from"]))
    model.config.vocab_size = max(model.config.vocab_size, added.stop)
    # Grown in place: transformers' resizing would tie T5's separate output layer to its embeddings.
    for table in {model.get_input_embeddings().weight, model.lm_head.weight}:
        rows = table.data
        if len(rows) < added.stop:
            rows = table.data = torch.cat([rows, rows.new_zeros(added.stop - len(rows), rows.shape[1])])
        centre = rows[:first].mean(0)
        for index, ids in enumerate(record["rows_from"]):
            like = rows[ids].mean(0) if ids else centre
            # Untrained, a character must not be written in place of its look-alike.
            rows[first + index] = like if index < len(record["added_tokens"]) else (like + centre) / 2
    return model, added


def _open(base: Path) -> tuple[TokenizersBackend, bool]:
    try:
        config = AutoConfig.from_pretrained(base)
        tokenizer = AutoTokenizer.from_pretrained(base)
    except (OSError, ValueError) as error:
        raise ParlataError(f"{base} is not a model that transformers can load: {error}") from error
    is_nllb = config.model_type == "m2m_100"
    if not (is_nllb or config.model_type == "t5") or not hasattr(tokenizer, "backend_tokenizer"):
        raise ParlataError(f"{base} is a '{config.model_type}' model, and neither NLLB nor T5.")
    found = tokenizer.eos_token, tokenizer.eos_token_id, tokenizer.unk_token
    if found != (END, config.eos_token_id, UNKNOWN):
        raise ParlataError(
            f"The tokenizer in {base} must have {UNKNOWN}, and end a text with {END} at the config's "
            f"eos_token_id, {config.eos_token_id}. It has {tokenizer.unk_token}, and {tokenizer.eos_token} "
            f"at {tokenizer.eos_token_id}."
        )
    return tokenizer, not is_nllb


def _nllb_tokens(code: str, script: str, known: dict[str, int]) -> list[str]:
    """The language's tokens in the base: the one for this script or, failing that, any other."""
    own = language(code).token_in(script)
    return (
        [own] if own in known else [other for other in known if re.fullmatch(rf"{code}_[A-Z]\w{{3}}", other)]
    )


def _starting_rows(code: str, token: str, in_base: Callable[[str], list[int]]) -> list[int]:
    """The language in its other scripts, and its relatives. A relative that the base lacks gives its own."""
    found = in_base(code)
    for relative in language(code).relatives:
        stand_ins = [relative] if in_base(relative) else language(relative).relatives
        if not (ids := [row for other in stand_ins for row in in_base(other)]):
            log.warning("The base lacks '%s' too, so '%s' starts from its other relatives", relative, code)
        found += ids
    if not found:
        raise ParlataError(
            f"The base has no token '{token}' for the language '{code}'. Check the code, or name "
            f"its 'relatives' in resources/languages/{code}/pack.yaml: a new token starts from theirs."
        )
    return found


def _look_alike(character: str, known: dict[str, int]) -> list[int]:
    plain = _LOOK_ALIKE.get(character) or unicodedata.normalize("NFKD", character)[0]
    return [known[other] for other in (character.lower(), plain, plain.lower()) if other in known][:1]


def _append_pieces(path: Path, known: dict[str, int], pieces: list[str]) -> None:
    """As pieces of the subword model. An "added token" would put a space inside each word that has it."""
    saved = read_json(path)
    vocabulary = saved["model"]["vocab"]
    ordered = [*sorted(known, key=known.__getitem__), *pieces]
    if isinstance(vocabulary, dict):
        saved["model"]["vocab"] = {piece: number for number, piece in enumerate(ordered)}
    else:
        vocabulary += ([piece, 0.0] for piece in ordered[len(vocabulary) :])
    write_json(path, saved)


def _keep_unknown_id(folder: Path) -> None:
    """For whoever loads the finished model. T5's own class would undo it; the general one reads the file."""
    saved, settings = (read_json(folder / name) for name in ("tokenizer.json", "tokenizer_config.json"))
    mend_unknown_id(saved["model"])
    write_json(folder / "tokenizer.json", saved)
    write_json(folder / "tokenizer_config.json", settings | {"tokenizer_class": TokenizersBackend.__name__})
