import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import invented
from parlata import ROOT
from parlata.corpus.guard import Guard
from parlata.io.files import read_lines
from parlata.io.tables import read_table
from parlata.text.tidy import tidy
from parlata.text.words import split_tokens
from support import shared

DEMO = list(read_table(ROOT / "resources/demo/journal.tsv"))
HELD_OUT = [row[code] for row in DEMO[::2] for code in ("scn", "eng")]
OTHERS = [row[code] for row in DEMO[1::2] for code in ("scn", "eng")]


def guard_of(texts):
    return Guard((text, "scn", "test") for text in texts)


GUARD = guard_of(HELD_OUT)
RETYPINGS = [
    str.upper,
    str.title,
    lambda text: unicodedata.normalize("NFD", text),
    lambda text: text.translate(str.maketrans("àèìòù", "aeiou")),
    lambda text: text.translate(str.maketrans("aeidu", "âéïḍú")),
    lambda text: text.replace("à", "a'").replace("è", "e`"),
    lambda text: text.replace("'", "’ "),
    lambda text: text.replace("'", "ʼ"),
    lambda text: text.replace(" ", ""),
    lambda text: text.replace("a", "a- ").replace("t", "\u00adt"),
    lambda text: text.replace("fi", "ﬁ"),
    lambda text: f"«{text.replace(',', ' ;').rstrip('.')}…!»",
]
retypings = st.lists(st.sampled_from(RETYPINGS), max_size=3)
NEW_WORDS = st.sampled_from(["e", "poi", "never", "granni", "tomorrow", "l'omu"])


def retyped(text, ways):
    for way in ways:
        text = way(text)
    return text


@st.composite
def changed(draw, words, most):
    words = list(words)
    for _ in range(draw(st.integers(0, most))):
        at = draw(st.integers(0, len(words) - 1))
        old, new = draw(st.sampled_from([(1, 1), (1, 0), (0, 1)]))
        words[at : at + old] = [draw(NEW_WORDS)] * new
    return " ".join(words)


@settings(max_examples=600)
@given(st.sampled_from(HELD_OUT), retypings, st.data())
def test_a_retyped_sentence_with_a_word_or_two_changed_is_caught(sentence, ways, data):
    words = sentence.split()
    assert GUARD.leak(retyped(data.draw(changed(words, 2 if len(words) >= 7 else 1)), ways))


@settings(max_examples=300)
@given(
    st.sampled_from(HELD_OUT), st.sampled_from(["", *OTHERS]), st.sampled_from(OTHERS), retypings, st.data()
)
def test_a_sentence_inside_a_longer_text_is_caught(sentence, before, after, ways, data):
    words = sentence.split()
    inner = data.draw(changed(words, 2 if len(words) >= 10 else 1 if len(words) >= 7 else 0))
    assert GUARD.leak(retyped(f"{before} {inner} {after}", ways)).sentence == sentence


@settings(max_examples=300)
@given(st.sampled_from(HELD_OUT), retypings, st.data())
def test_a_part_of_a_sentence_is_caught(sentence, ways, data):
    words = sentence.split()
    start = data.draw(st.integers(0, len(words) - 6))
    part = " ".join(words[start : data.draw(st.integers(start + 6, len(words)))])
    assert GUARD.leak(retyped(part, ways) if len(part) > 30 else part)


@given(st.sampled_from(invented.pairs(50, lengths=(30, 40))), st.data())
def test_a_long_part_with_words_changed_is_caught(pair, data):
    assert guard_of([pair.text]).leak(data.draw(changed(pair.text.split()[5:22], 2))).kind == "part"


def test_sentences_joined_to_other_neighbours_are_caught():
    guard = guard_of([f"{HELD_OUT[0]} {HELD_OUT[2]}", "Unni vai, cumpari?"])
    assert guard.leak(f"{HELD_OUT[2]} {OTHERS[0]}")
    assert guard.leak(f"Unni vai cumpari? {OTHERS[0]}")


def test_either_side_is_checked_and_the_match_is_named():
    assert str(GUARD.leak(OTHERS[0], HELD_OUT[5].lower())) == f"same: test: {HELD_OUT[5]}"


def test_unrelated_sentences_on_the_same_subjects_pass():
    assert [text for text in OTHERS if GUARD.leak(text)] == []


@pytest.mark.parametrize(
    ("held_out", "text"),
    [
        ("Sì.", "Sì, dumani partu pi Missina."),
        ("It is late.", "I know that it is late in the year for figs."),
        ("It is late.", "It is cold."),
        ("The harvest was poor at the end of that year.", "The end."),
        ("He is one of the best cooks in town.", "She was one of the worst singers on the stage."),
        ("…", "?!"),
    ],
)
def test_a_common_phrase_is_no_leak(held_out, text):
    assert guard_of([held_out]).leak(text) is None


@pytest.mark.parametrize("code", ["scn", "eng"])
def test_real_unrelated_text_passes(code):
    guard = guard_of(read_lines(shared(f"data/flores200/{code}_Latn.dev")))
    assert [text for text in read_lines(shared(f"data/seed/{code}_Latn.txt")) if guard.leak(text)] == []


@pytest.mark.parametrize(
    ("held_out", "text", "kind"),
    [
        ("我奶奶每天早上去市场。", "我爷爷每天早上去市场。", "changed"),
        ("我奶奶每天早上去市场。", "他说我奶奶每天早上去市场买菜。", "contains"),
        ("外面下雨了。", "别出门！外面下雨了。带把伞。", "contains"),
        ("我奶奶每天早上去市场，下午在家里休息。", "我奶奶每天早上去市场。", "part"),
        ("我奶奶每天早上去市场。", "市场每天早上七点开门。", None),
        ("祖母は毎朝早く市場へ行きます。", "祖父は毎朝早く市場へ行きます。", "changed"),
        ("ยายไปตลาดทุกเช้าเพื่อซื้อผัก", "ยายไปตลาดทุกเช้าเพื่อซื้อปลา", "changed"),
        ("ខ្ញុំ\u200bទៅ\u200bផ្សារ\u200bរាល់\u200bថ្ងៃ។", "ខ្ញុំទៅផ្សាររាល់ថ្ងៃ ។", "same"),
        ("סָבָתִי הוֹלֶכֶת אֶל הַשּׁוּק.", "סבתי הולכת אל השוק", "same"),
        ("वह काम करता है।", "वह कम करती थी।", None),
    ],
)
def test_leaks_in_scripts_without_spaces_or_with_marks(held_out, text, kind):
    leak = guard_of([held_out]).leak(text)
    assert (leak and leak.kind) == kind


@pytest.mark.parametrize("name", ["zho_Hans", "tha_Thai", "khm_Khmr", "mya_Mymr", "bod_Tibt", "amh_Ethi"])
def test_real_text_of_other_scripts_leaks_when_a_word_is_dropped_and_not_by_chance(name):
    lines = list(map(tidy, read_lines(shared(f"data/flores200/{name}.dev"))))
    held_out, others = lines[:150], lines[155:500]
    guard = guard_of(held_out)
    for tokens in map(split_tokens, held_out):
        if len(tokens) >= 4:
            del tokens[len(tokens) // 2]
            assert guard.leak("".join(tokens))
    assert not list(filter(guard.leak, others))
