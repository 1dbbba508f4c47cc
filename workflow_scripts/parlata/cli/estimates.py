"""Roughly what each job of a plan will cost, offline, from the sizes of files and from the recipes.

The speeds are those of docs/benchmarks.md, in seconds of one core. A rule's `runtime` is no guide: it is
a limit, and is set far above the usual time.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from parlata.config.bases import Scratch
from parlata.config.recipes import Stage
from parlata.config.source import files_in
from parlata.config.stage_data import BackTranslation, Denoising, StageData
from parlata.config.wikipedia import WikipediaSource
from parlata.io.files import COMPRESSED
from parlata.io.tables import Languages
from parlata.planning import dumps
from parlata.planning.models import Model
from parlata.runtime.fingerprints import files_under
from parlata.wiring import encoder, models, sources, wikipedia
from parlata.wiring.plan import Language, Wildcards, plan

GPU_SPEED = 50  # Times that of two cores.
UNKNOWN_PAIRS = 20_000
_MB = 1e6

_START_SECONDS = 1.5
_DOWNLOADED_PER_SECOND = 4 * _MB
_PAIR_BYTES, _PAIR_TOKENS, _RESULT_BYTES_PER_PAIR = 250, 68, 6000
_TEST_LINES, _DRAWN_SHARE = 1000, 0.05
# A document holds about as much text as it has bytes, up to this. The rest is pictures, or a scan.
_MOST_TEXT, _ALIGNING_PER_MB, _OCR_PER_MB = _MB, 40, 16
# pmswiki and itwiki, and what a megabyte of the smaller one's dump gives and takes.
_OWN_DUMP, _PARTNER_DUMP, _LANGUAGE_LINKS = 17 * _MB, 4600 * _MB, 10 * _MB
_MINED_PER_MB, _SENTENCES_PER_MB, _MINING_PER_MB, _PARTNER_READING_PER_MB = 1000, 20_000, 105, 0.13
_ENCODER_DOWNLOAD, _PREPARED_ENCODER = 1900 * _MB, 850 * _MB  # LaBSE.
_RESCORING_PER_PAIR, _CLEANING_PER_PAIR, _PHRASES_PER_PAIR = 0.03, 2e-4, 0.006
# For each token and each billion weights. A small network uses a core less well.
_ADAPTER_TRAINING, _FULL_TRAINING, _SCRATCH_TRAINING = 0.0053, 0.02, 0.03
_DECODING_PER_BILLION, _LEAST_DECODING = 0.55, 0.05  # For each sentence.
_WEIGHT_BYTES = 4e9  # For each billion.
_ADAPTER_SHARE, _WORKING_MEMORY = 0.03, 1e9


class Cost(NamedTuple):
    seconds: float = 0  # Of one core.
    gpu_seconds: float = 0  # In their place, for work that a GPU helps.
    gpu_memory: float = 0
    disk: float = 0
    download: tuple[str, float] | None = None  # Its name, and its size if that is known.


class Estimator:
    def __init__(self, dag: Any) -> None:
        self._shards = Counter(map(_whole, dag.jobs))
        self.guessed = False  # Whether a source's size had to be assumed.
        self._source_pairs = cache(self._count_pairs)

    def cost(self, job: Any) -> Cost:
        w, shards = job.wildcards, self._shards[_whole(job)]
        match job.rule.name:
            case "download_file":
                return Cost(download=(w.file, 0))
            case "download_dump":
                self.guessed = True
                size = _LANGUAGE_LINKS if w.content == "langlinks" else _dump_size(w.wiki)
                return _fetched(w.wiki if w.content == "articles" else f"{w.wiki} links", size)
            case "prepare_encoder":
                cost = _from_hub(encoder.model(w), _ENCODER_DOWNLOAD)
                return cost._replace(seconds=cost.seconds + 60, disk=cost.disk + _PREPARED_ENCODER)
            case "download_base":
                base = models.base(w)
                return (
                    Cost()
                    if base.folder
                    else _from_hub(base.model, _WEIGHT_BYTES * _base_billions(base.model))
                )
            case "prepare_laser" | "prepare_comet":
                return Cost(download=(job.rule.name, 0))
            case "align_translations":
                sizes = [_bytes([path]) for path in sources.document_files(w)]
                text = sum(min(size, _MOST_TEXT) for size in sizes)
                return Cost((_ALIGNING_PER_MB * text + _OCR_PER_MB * (sum(sizes) - text)) / _MB)
            case "read_partner_wiki":
                return Cost(
                    _PARTNER_READING_PER_MB * _dump_bytes(wikipedia.partner_dump(w), _PARTNER_DUMP) / _MB
                )
            case "mine_articles":
                return Cost(5 + _MINING_PER_MB * _own_dump_mb(w, w.source) / shards)
            case "rescore_parallel":
                return _helped(_RESCORING_PER_PAIR * self._pairs(w, [w.source]) / shards, _ENCODER_DOWNLOAD)
            case "clean_pairs":
                pairs = self._pairs(w, [w.source])
                return Cost(_CLEANING_PER_PAIR * pairs, disk=_RESULT_BYTES_PER_PAIR * pairs)
            case "learn_phrases":
                most = sum(corpus.limit for corpus in models.model(w).phrase_corpora.values())
                return Cost(_PHRASES_PER_PAIR * min(most, self._pairs(w, plan.corpora(w).sources)))
            case "train_stage":
                return self._training(w)
            case "finish_model":  # In float32, and again for CTranslate2.
                billions = _billions(models.model(w))
                return Cost(60 * billions, disk=2 * _WEIGHT_BYTES * billions)
            case "export_model":
                return Cost(disk=2 * _WEIGHT_BYTES * _billions(models.model(w)))
            case "back_translate":
                sentences = min(self._sentences(w), models.synthetic(w).data.limit or float("inf"))
                return _decoding(models.model(w), sentences / shards)
            case "translate_test_set":
                drawn = _DRAWN_SHARE * self._pairs(w, plan.corpora(w).sources)
                lines = _bytes([job.input.table]) / _PAIR_BYTES
                is_outside = w.test_set in plan.entry(w).test_sets
                return _decoding(
                    models.model(w), lines or (_TEST_LINES if is_outside else min(drawn, _TEST_LINES))
                )
        return Cost()

    def _training(self, w: Wildcards) -> Cost:
        """As if it ran to its last epoch, and as if the store held no such weights."""
        model, stage = models.model(w), models.stage(w)
        examples = sum(self._examples(w, data, direction) for data, direction in model.parts(stage))
        tokens = min(examples * (1 + stage.patchwork) * stage.epochs * _PAIR_TOKENS, _most_tokens(stage))
        rate = _ADAPTER_TRAINING if stage.lora else _FULL_TRAINING if model.pretrained else _SCRATCH_TRAINING
        size = _WEIGHT_BYTES * _billions(model)
        # A card holds frozen weights at half size, and trained ones with gradients and two moments.
        cost = _helped(5 + tokens * rate * _billions(model), size * (0.5 if stage.lora else 4))
        return cost._replace(disk=2 * size * (_ADAPTER_SHARE if stage.lora else 1))  # The store has a copy.

    def _examples(self, w: Wildcards, data: StageData, direction: Languages) -> float:
        if isinstance(data, BackTranslation):
            limits = (data.limit, data.select.best, data.select.worst)
            return min([self._sentences(w), *filter(None, limits)])
        if isinstance(data, Denoising):
            return min([self._sentences(w), *filter(None, [data.limit])])
        corpora = plan.corpora(w)
        pair = direction if direction in corpora.pairs else (direction[1], direction[0])
        names = corpora.training_sources(pair, data.training_set)
        return min([self._pairs(w, names), *filter(None, [data.limit])])

    def _pairs(self, w: Wildcards, names: Iterable[str]) -> float:
        return sum(self._source_pairs(Language(w.results, w.lang), name) for name in names)

    def _count_pairs(self, w: Language, name: str) -> float:
        source = plan.corpora(w).sources[name]
        if not source.languages(w.lang):
            return 0
        if kept := _bytes([f"{w.results}/{w.lang}/sources/{name}/pairs.tsv"]):
            return kept / _PAIR_BYTES
        if source.type == "wikipedia":
            return _MINED_PER_MB * _own_dump_mb(w, name)
        return self._text_bytes(source) / _PAIR_BYTES

    def _sentences(self, w: Wildcards) -> float:
        """Of monolingual text."""
        if kept := _bytes([f"{w.results}/{w.lang}/corpus/mono.tsv"]):
            return 2 * kept / _PAIR_BYTES
        found = plan.corpora(w).sources
        wikis = sum(_own_dump_mb(w, name) for name, x in found.items() if x.type == "wikipedia")
        texts = sum(self._text_bytes(x) for x in found.values() if x.type == "monolingual")
        return _SENTENCES_PER_MB * wikis + 2 * texts / _PAIR_BYTES

    def _text_bytes(self, source: Any) -> float:
        paths = [Path(plan.local(file)) for _, given in source.files() for file in files_in(given)]
        if not all(map(Path.exists, paths)):
            self.guessed = True
            return UNKNOWN_PAIRS * _PAIR_BYTES
        sizes = (_bytes([path]) * (3 if path.suffix in COMPRESSED else 1) for path in paths)
        return sum(
            min(size, _MOST_TEXT) if source.needs_encoder and source.type != "parallel" else size
            for size in sizes
        )


def wall_seconds(costs: Mapping[Any, Cost], dag: Any, cores: int, nodes: int, gpus: int) -> float:
    """The longest of the cores' work, the cards' work, and the slowest chain of jobs."""
    on_cpu = {
        job: _START_SECONDS + (0 if gpus and cost.gpu_seconds else cost.seconds)
        for job, cost in costs.items()
    }
    on_gpu = {job: cost.gpu_seconds if gpus else 0 for job, cost in costs.items()}
    ends: dict[Any, float] = {}
    before = {job: [other for other in dag.dependencies[job] if other in costs] for job in costs}
    for job in TopologicalSorter(before).static_order():
        start = max((ends[other] for other in before[job]), default=0)
        ends[job] = start + on_cpu[job] / max(1, min(job.threads, cores)) + on_gpu[job]
    return max(sum(on_cpu.values()) / (cores * nodes), sum(on_gpu.values()) / max(1, gpus), *ends.values())


def _whole(job: Any) -> tuple[str, ...]:
    """What the job is a shard of."""
    return job.rule.name, *(value for name, value in job.wildcards.items() if name != "shard")


def _helped(seconds: float, weights: float) -> Cost:
    """Work that a GPU can do, with this many bytes on it. For less than a minute, none is needed."""
    return (
        Cost(seconds, seconds / 2 / GPU_SPEED, weights + _WORKING_MEMORY) if seconds > 60 else Cost(seconds)
    )


def _decoding(model: Model, sentences: float) -> Cost:
    seconds = sentences * max(_LEAST_DECODING, _DECODING_PER_BILLION * _billions(model))
    return _helped(seconds, _WEIGHT_BYTES * model.billions / 2) if model.pretrained else Cost(seconds)


def _most_tokens(stage: Stage) -> float:
    batch = stage.batch_pairs * _PAIR_TOKENS if stage.batch_pairs else stage.batch_tokens
    return (stage.max_steps or float("inf")) * batch


def _billions(model: Model) -> float:
    shape = model.recipe.base
    if not isinstance(shape, Scratch):
        return model.billions
    attention, feed_forward = 4 * shape.width**2, 2 * shape.width * shape.feed_forward
    layers = shape.encoder_layers * (attention + feed_forward) + shape.decoder_layers * (
        2 * attention + feed_forward
    )
    return (layers + shape.width * (shape.vocabulary or 4000)) / 1e9 * model.recipe.has_network


def _base_billions(name: str) -> float:
    entries = (
        plan.models(Language(results, lang)) for results, c in plan.configs.items() for lang in c.languages
    )
    every = (own[recipe] for own in entries for recipe in own.seeded)
    return max((one.billions for one in every if one.pretrained and one.pretrained.model == name), default=0)


def _fetched(name: str, size: float) -> Cost:
    return Cost(size / _DOWNLOADED_PER_SECOND, disk=size, download=(name, size))


def _from_hub(name: str, size: float) -> Cost:
    from huggingface_hub.constants import HF_HUB_CACHE

    is_here = Path(name).is_dir() or Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}").exists()
    return Cost() if is_here else _fetched(name.rpartition("/")[2], size)


def _dump_size(wiki: str) -> float:
    """The wiki of one of the config's languages is taken to be small, and any other to be large."""
    own = (
        dumps.to_download(source, code).get("dump")
        for code, entry in plan.entries()
        for source in entry.sources.values()
        if isinstance(source, WikipediaSource)
    )
    return _OWN_DUMP if wiki in (dump.wiki for dump in own if dump) else _PARTNER_DUMP


def _dump_bytes(paths: Iterable[str], assumed: float) -> float:
    """As when compressed."""
    return sum(_bytes([path]) / (4 if path.endswith(".xml") else 1) for path in paths) or assumed


def _own_dump_mb(w: Wildcards, source: str) -> float:
    return (
        _dump_bytes(wikipedia.dump(SimpleNamespace(results=w.results, lang=w.lang, source=source)), _OWN_DUMP)
        / _MB
    )


def _bytes(paths: Iterable[str | Path]) -> int:
    return sum(file.stat().st_size for path in paths for file in files_under(Path(path)))
