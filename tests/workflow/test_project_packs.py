from parlata.io.tables import read_table
from support import workflow


def test_a_pack_in_the_project_is_read_tracked_and_checked(tmp_path):
    (tmp_path / "pairs.tsv").write_text("Leccese\tTricasinu\tItalian\nMoi\tMo\tAdesso\n", encoding="utf-8")
    source = {"type": "parallel", "partner": "ita", "path": "pairs.tsv"}
    config = {"languages": {"salentino": {"sources": {"table": source}}}}
    target = "results/salentino/sources/table/parts/table.links.tsv"
    pack = tmp_path / "resources/languages/salentino/pack.yaml"
    pack.parent.mkdir(parents=True)

    for name, text in (("Leccese", "Moi"), ("Tricasinu", "Mo")):
        pack.write_text(f"names: [{name}]")
        workflow(tmp_path, target, config=config)
        assert [row["salentino"] for row in read_table(tmp_path / target)] == [text]

    pack.write_text("token: scn_latn")
    printed = workflow(tmp_path, "-n", succeeds=False)
    assert "resources/languages/salentino/pack.yaml" in printed
    assert "Did you mean 'scn_Latn'?" in printed
    assert "Traceback" not in printed
