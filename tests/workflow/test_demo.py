from parlata import ROOT
from parlata.io.tables import read_pairs, read_table
from support import DOWNLOADS, PARLATA, workflow


def test_the_demo_takes_a_pdf_and_two_dumps_to_scores(tmp_path, labse):
    said = workflow(tmp_path, "demo", "--config", f"downloads={DOWNLOADS}", program=PARLATA)
    results = tmp_path / "results/demo"
    assert f"results are in {results}" in said and "toy scores" in said
    assert len(said.splitlines()) < 50 and said.count("! This was a trial run: max_steps ends") == 2

    printed = {(row["scn"], row["eng"]) for row in read_table(ROOT / "resources/demo/journal.tsv")}
    found = {pair.texts for pair in read_pairs(results / "scn/sources/journal/pairs.tsv")}
    assert found <= printed and len(found) >= 95
    mined = {pair.texts for pair in read_pairs(results / "pms/sources/wiki/pairs.tsv")}
    assert ("Minca cristal ëd giassa a l'ha ses ponte.", "Ogni cristallo di ghiaccio ha sei punte.") in mined
    assert 55 <= len(mined) <= 68

    for language, partner in (("scn", "eng"), ("pms", "ita")):
        scored = {(row["model"], row["direction"]) for row in read_table(results / language / "scores.tsv")}
        directions = (f"{language}-{partner}", f"{partner}-{language}")
        assert scored == {(model, direction) for model in ("copy", "small") for direction in directions}
        assert "Learning curves" in (results / language / "report.html").read_text(encoding="utf-8")
    assert (tmp_path / "results/demo-store/scn/splits/scn-eng/v1/test.tsv").exists()
