"""Split running text into sentences."""

import regex

_BOUNDARY = regex.compile(r"""(?<=[.!?…][»”’"')\]]*)(?<!\b\p{Lu}\.)\s+(?=[«“‘’"'(\[]*[\p{Lu}\d])""")


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences of one tidy paragraph. Joined with spaces, they give the paragraph back."""
    return [sentence for sentence in _BOUNDARY.split(text) if sentence]
