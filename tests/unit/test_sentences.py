import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.io.files import read_lines
from parlata.io.notes import Notes
from parlata.sources.document import read_document
from parlata.text.sentences import ends_sentence, join_sentences, split_sentences
from parlata.text.tidy import tidy
from pdfs import PIECES, texts
from support import shared


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        (
            "scn",
            "Accattai 'n panaru.|'Nta via c'era fudda.|«Trasi!» gridau lu dutt. Russu.|Nni vogghiu un po'.",
        ),
        ("scn", "Fu fattu ntô 300 a.C.|Li mura sunnu di petra e li porti di lignu."),
        ("calabrese", "Parrau lu prof. Greco.|Poi si nni jiu."),
        ("eng", "Dr. Hale met J. R. Moss at St. Ann's.|They spoke of fig. 3, e.g. Its colours."),
        ("eng", 'She asked, "Are you sure?"|"Quite sure."|He said no.|No. 7 was empty.'),
        ("eng", "He left the U.S. Navy in 1950.|It rained... and rained.|1951 was dry."),
        ("eng", "They chose plan B.|The rest of the crew agreed."),
        ("eng", "The wall fell.[4]|Nobody (not even Capt. Ray. He slept) saw it."),
        ("eng", "(It was late.)|He starred in Run! (1931) and retired."),
        ("eng", "1. Boil the water.|Add 2.5 g of salt."),
        ("eng", "Harbour means the inner basin. (port)"),
        ("ita", "– Vieni? – chiese lui.|– No, resto qui."),
        ("fra", "« Viens ici ! »|M. Blanc ne bougea pas."),
        ("spa", "Llegó tarde.|¿Por qué?|¡Nadie lo sabe!"),
        ("hin", "वह घर गया।|बारिश हुई।"),
        ("unheard_of", "Aba ulo.|Éma ti!"),
        ("unheard_of", "aba ulo.|éma ti!|ka dr. sola."),
        ("eng", "She was 28.|Rome was far."),
        ("deu", "Er kam am 2. Juni.|Ihr 80. Geburtstag fiel ins XX. Jahrhundert.|Es war 1950.|Wir gingen."),
        ("deu", "Vom 3.–5. Mai lag die Zahl bei 20.|Die Stadt schwieg."),
        ("ltz", "Hien ass den 23. Juni komm.|Si war do."),
        ("ces", "Přijel 3. 4. 1920 s prof. Novákem.|Ušel 5 km.|Pak spal."),
        ("rus", "Он жил в г. Твери.|Это было в 1990 г.|Потом он уехал."),
        ("afr", "Dit reën.|'n Man loop verby."),
        ("zul", "Kuyana.|uThemba uyahamba."),
        ("fra", "Quoi ?|« Il dort ! » dit-elle ; puis : « Va. »|— Ah ! non.|— Si !"),
        ("eng", '"Where?" Anna asked.|"Here!" I said.|"Run!"|The dog ran to the gate.'),
        ("eng", 'He wrote "I am well. Come soon" on a card.|She said, "Good.|Let us go."|They went.'),
        ("deu", "„Es regnet. Bleib hier“, sagte sie.|»Nein.«|Er ging."),
        ("ell", "Πού πας;|Στο σπίτι του κ. Νίκου· εκεί μένω."),
        ("grc", "τίς εἶ;|ἐγώ εἰμι ὁ ποιμήν.|καὶ ἀπῆλθεν."),
        ("eng", "It means λόγος in Greek; Plato used it."),
        ("hye", "Նա ասաց. «Ժամը 11:00 է»:|Մենք գնացինք։|Անձրև էր:"),
        ("kat", "ის წავიდა.|ეს ე.წ. ძველი სახლია 20 კვ. მეტრზე."),
        ("arb", "أين د. سمير؟|ذهب إلى السوق.|«هل عاد؟» سألت أمه."),
        ("urd", "وہ گھر گیا۔|بارش ہوئی۔"),
        ("heb", "הַגֶּשֶׁם יָרַד׃|הָאִישׁ הָלַךְ.|מָה קָרָה?"),
        ("amh", "ወደ ገበያ ሄደ።|ዝናብ ዘነበ፡፡|እ.ኤ.አ. በ1990 ተወለደ::|መጣ፤ ሄደ።"),
        ("hin", "ए. के. शर्मा घर पर है.|डॉ. राव आए ॥ १ ॥|बारिश हुई।~वह गया।"),
        ("mya", "မိုးရွာတယ်၊ အေးတယ်။|သူ ပြန်လာတယ်။"),
        ("khm", "ខ្ញុំទិញត្រី សាច់ ។ល។|គាត់ទៅផ្ទះ។~ភ្លៀងធ្លាក់។"),
        ("bod", "ང་ཚོས་ཇ་དང་མར་དང། ཚྭ་ཉོས་པ་ཡིན།|ཁོ་ནང་ལ་འདུག|ཆར་པ་བབས་སོང་། །"),
        ("zho", "下雨了。~他说：“走吧！”~“好！”她回答。~气温是3.5度（很冷。真的）。"),
        ("jpn", "雨だ。~「行こう。早く！」と彼は言った。~本当?~はい。"),
        ("jpn", "「もう帰ろう。」~翌日は晴れた。"),
        ("zho", "他喊着“快跑！”冲了出去。~“天黑了。”~我们回到了家里。"),
        ("zho", "她说：“下雨了。~回去吧。”~他问道：“现在？”"),
        ("sin", "එය පොතක් ය.|මම කියවමි."),
        ("heb", 'הוא גר בארה"ב.|היא גרה כאן.'),
        ("cym", "Dyma'r llyfr hwn.|Mae Siân yma."),
        ("kor", '비가 온다.|"가자!" 그가 말했다.|우리는 갔다.'),
        ("sat", "ᱤᱧ ᱥᱮᱱᱚᱜᱼᱟ ᱾|ᱟᱢ ᱦᱤᱡᱩᱜ ᱢᱮ ᱾"),
        ("tha", "ดร. สมชายเกิดปี พ.ศ. 2500 ที่เชียงใหม่"),
    ],
)
def test_sentence_boundaries(language, marked):
    """A sentence ends at `|`, which stands for a space, and at `~`, which stands for nothing."""
    sentences = split_sentences(marked.replace("|", " ").replace("~", ""), language)
    assert sentences == re.split("[|~]", marked)
    assert all(map(ends_sentence, sentences[:-1]))


@pytest.mark.parametrize("text", ["He said;", "Note:", "မိုးရွာတယ်၊", "ወደ ገበያ፡", "a | b |", "Mr. Hale", ""])
def test_a_pause_is_no_end(text):
    assert not ends_sentence(text)


def test_sentences_join_as_their_script_writes_them():
    assert join_sentences(["下雨了。", "“走吧！”", "OK.", "Go."]) == "下雨了。“走吧！”OK. Go."


@given(st.text("aAÈé1 .!?…'’«»\"()[]-", max_size=60).map(tidy))
def test_splitting_loses_nothing(text):
    sentences = split_sentences(text, "scn")
    assert " ".join(sentences) == text
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


@given(st.text('aA1 .!;:。“”「」"（）我ག་།ក។ល\u200bወ፡աλ।॥', max_size=60).map(tidy))
def test_sentences_of_any_script_are_the_paragraph_in_order(text):
    sentences = split_sentences(text, "unheard_of")
    assert re.fullmatch(" ?".join(map(re.escape, sentences)), text)
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


PARAGRAPHS = [" ".join(texts("scn", [piece])) for piece in PIECES[:3]]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(PARAGRAPHS),
        "\ufeff" + "\r\n\r\n".join(PARAGRAPHS) + "\r\n",
        "\n\n".join(textwrap.fill(text, 72, break_on_hyphens=False) for text in PARAGRAPHS),
        "\n\n".join(textwrap.fill(text, 45, break_on_hyphens=False) for text in PARAGRAPHS),
        "\n".join(
            textwrap.fill(text, 100, initial_indent="\t", break_on_hyphens=False) for text in PARAGRAPHS
        ),
        "\n".join(texts("scn", PIECES[:3])),
    ],
)
def test_text_files_give_the_same_sentences_however_they_are_wrapped(tmp_path, content):
    (tmp_path / "text.txt").write_bytes(content.encode())
    assert [x.text for x in read_sentences(tmp_path / "text.txt", "scn", False)] == texts("scn", PIECES[:3])


def read_sentences(path, language, by_line):
    return read_document(path, [language], Notes(), one_sentence_per_line=by_line).sides[0]


def test_titles_and_verse_in_a_text_file_keep_their_lines(tmp_path):
    lines = ["The Harbour", "The boats go out at dusk", "and leave the harbour bare. The gulls", "stay home."]
    (tmp_path / "poem.txt").write_text("\n\n".join([lines[0], "\n".join(lines[1:])]))
    assert [(x.text, x.first) for x in read_sentences(tmp_path / "poem.txt", "eng", True)] == list(
        zip(lines, "1345", strict=True)
    )
    assert [x.text for x in read_sentences(tmp_path / "poem.txt", "eng", False)][:2] == lines[:2]


@pytest.mark.parametrize(
    "name", ["amh_Ethi", "bod_Tibt", "hin_Deva", "hye_Armn", "kat_Geor", "khm_Khmr", "mya_Mymr", "zho_Hans"]
)
def test_real_lines_come_back_whole_from_their_paragraph(name):
    """Some lines hold two sentences, and a few lack their stop."""
    lines = list(map(tidy, read_lines(shared(f"data/flores200/{name}.dev"))))[:300]
    sentences = split_sentences(join_sentences(lines), name[:3])
    assert len(set(lines) & set(sentences)) > 0.7 * len(lines)
