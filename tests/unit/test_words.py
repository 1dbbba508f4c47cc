import pytest
from hypothesis import given
from hypothesis import strategies as st

from parlata.text.keys import folded, folded_words
from parlata.text.words import split_tokens, split_words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("«Veni ccà», dissi l'omu (1920).", "Veni ccà dissi l omu 1920"),
        ("我们明天去北京。", "我们 明天 去 北京"),
        ("𠀀在2020年买了iPhone。", "𠀀 在 2020 年 买 了 iPhone"),
        ("私はコーヒーを飲む。", "私 は コーヒー を 飲む"),
        ("ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
        ("ខ្ញុំ\u200bទៅផ្សារ។", "ខ្ញុំ ទៅ ផ្សារ"),
        ("ང་ཁྲོམ་ལ་འགྲོ།", "ང ཁྲོམ ལ འགྲོ"),
        ("ወደ፡ገበያ፡ሄደ።", "ወደ ገበያ ሄደ"),
        ("वह किताब पढ़ता है।", "वह किताब पढ़ता है"),
        ("من می\u200cروم.", "من می\u200cروم"),
    ],
)
def test_words_of_any_script(text, words):
    assert split_words(text) == words.split()
    assert folded_words(text) == [folded(word) for word in words.split()]


def test_punctuation_clings_to_its_word():
    assert split_tokens("“我们去北京。” He said: well-known.") == [
        *("“我们", "去", "北京。”"),
        *("He", "said:", "well-known."),
    ]


@given(st.text("a1 ,。我们𠀀😀のーฉันខ្ញុំང་།ወ፡\u200b\u0301", max_size=40))
def test_cutting_into_tokens_loses_only_spaces(text):
    tokens = split_tokens(text)
    assert all(tokens)
    assert "".join(tokens) == text.replace(" ", "")
