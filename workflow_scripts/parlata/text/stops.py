"""The marks that can end a sentence, in any script. They are Unicode's, with what people type instead."""

import regex

# Unicode counts these as ends of sentences, but they are used as commas.
_COMMAS = "․၊꧈᭞"
_CJK = r"\p{Han}\p{Hiragana}\p{Katakana}"
# A mark that has no other use ends a sentence whatever follows it, even with no space.
_OWN_STOP = "|".join(
    (
        rf"[[\p{{Sentence_Terminal}}׃৷๚๛៚]--[.!?．{_COMMAS}]](?!(?<=។)ល។)",  # ។ល។ is Khmer's "etc."
        r"[།-༒](?: ?[།-༒])*",
        r"ག(?<=\p{Tibetan}ག)(?= |$)",  # Tibetan leaves the shad out after this letter.
        r"[፡:](?<=\p{Ethiopic}\W{0,3}.) ?[፡:]",
        rf"[!?．](?<=[{_CJK}][’”」』）]?.)",
    )
)
# Keys that stand in for a script's own mark, and the stops that many scripts share.
_SHARED_STOP = "|".join(
    (
        r"[!?…]",
        r"\.(?<![\p{Armenian}\p{Thai}]\.)",  # There it is a semicolon, or marks an abbreviation.
        r":(?<=\p{Armenian}\P{Armenian}{0,30}:)",
        r";(?<=\p{Greek}\p{M}*[^\p{L};]{0,8};)",
        r"\|(?<=[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]\W{0,3}\|)",
    )
)
_VERSE_NUMBER = r"(?: ?\d[\d.]* ?[।॥])?"
_REFERENCES = r"(?: ?\[\d[\d, –-]*\])*"
# Any quotation mark can close, if a space follows. French and careless typing put a space before it too.
_CLOSERS = (
    r"(?:[\p{Pe}\p{Pf}\p{Cf}]|[\p{Pi}\"']+(?=[\p{Pe}\p{Pf}\p{Cf}]*(?: |$|\[))"
    r"| [»›](?!\w)| [\"”]+(?= |$))*+"
)
_END = (
    rf"(?P<stop>(?:(?P<own>{_OWN_STOP}){_VERSE_NUMBER}|{_SHARED_STOP})++)"
    rf"(?P<closers>{_CLOSERS}){_REFERENCES}"
)
# The look-ahead lets the search pass over letters quickly.
END = regex.compile(rf"(?V1)(?=[\p{{Po}}|ག]){_END}")
