"""A script without spaces, from a table to its scores, with no pack."""

from itertools import product

from sacrebleu import BLEU
from sentencepiece import SentencePieceTrainer

from parlata.io.files import write_lines
from parlata.io.tables import count_rows, read_table, write_table
from support import workflow

WHO = {"我奶奶": "My grandmother", "那位医生": "That doctor", "他的邻居": "His neighbour"}
WHERE = {"市场": "the market", "火车站": "the railway station", "图书馆": "the library"}
ROWS = [
    (f"{who}每天早上走路去{where}。", f"{WHO[who]} walks all the way to {WHERE[where]} every morning.")
    for who, where in product(WHO, WHERE)
]


def test_true_pairs_are_kept_and_scored_by_the_character(tmp_path):
    references = [chinese for chinese, _ in ROWS]
    outputs = [text.replace("早", "晚") for text in references]
    write_table(tmp_path / "pairs.tsv", ["zho", "eng"], ROWS)
    write_lines(tmp_path / "near.txt", outputs)
    SentencePieceTrainer.train(
        sentence_iterator=iter(references + outputs),
        model_prefix=tmp_path / "m",
        model_type="char",
        minloglevel=2,
    )
    table = {"partner": "eng", "path": "pairs.tsv"}
    near = {"outputs": [{"test_set": "own", "direction": "eng-zho", "path": "near.txt"}]}
    entry = {
        "sources": {"table": {"type": "parallel", "filters": {"min_words": 4}, **table}},
        "test_sets": {"own": table},
        "evaluation": {"systems": {"near": near}, "spbleu": "m.model"},
    }
    config = {"languages": {"zho": entry}}
    kept, scores = "results/zho/sources/table/pairs.tsv", "results/zho/scores/own.eng-zho.tsv"
    workflow(tmp_path, kept, scores, config=config)

    assert count_rows(tmp_path / kept) == len(ROWS)
    rows = {row["metric"]: row for row in read_table(tmp_path / scores) if row["model"] == "near"}
    assert rows["BLEU"]["score"] == f"{BLEU(tokenize='zh').corpus_score(outputs, [references]).score:.2f}"
    assert "tok:zh" in rows["BLEU"]["signature"] and "asian:yes" in rows["TER"]["signature"]
    assert "tok:spm-" in rows["spBLEU"]["signature"] and 60 < float(rows["spBLEU"]["score"]) < 100

    entry["evaluation"]["spbleu"] = True
    assert "flores200sacrebleuspm" in workflow(tmp_path, "fetch", "-n", config=config)
