"""Turn parsed wikitext into plain lines, with a marker wherever something could not be shown."""

import re
from dataclasses import dataclass

from iso639 import is_language
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from parlata.sources.wikipedia.conventions import Conventions, name_key, without_namespace

# Noncharacters, which no article holds.
HOLE = "\ufdd0"  # Words are missing here.
TEMPLATE = "\ufdd1"  # An unknown template: a hole, unless it stands apart from the sentences.
BREAK = "\ufdd2"  # A sentence cannot go on past this.
APOSTROPHE = "\ufdd3"  # One that is text for certain.
ITEM = "\ufdd4"  # A list item begins.
UNSEEN = "\ufdd5"  # A picture or a note: a hole only if the sentence was pointing at it.

_LIST_TAGS = {"li", "dd", "dt"}
_BLOCK_TAGS = {"br", "p", "div", "hr", "ul", "ol", "dl", "blockquote", "poem"}
_APART_TAGS = {"table", "tr", "td", "th", "caption", "center", "h1", "h2", "h3", "h4", "h5", "h6"}
_RAISED = {
    "sup": dict(zip("0123456789+-−ao°ºª", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ªº°ºª", strict=True)),
    "sub": dict(zip("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋", strict=True)),
}
_ARGUMENT = re.compile(r"\{(\w+)\}")
_LANGUAGE_PREFIX = re.compile(r"([a-z]{2,3})(-[a-z]+)*|simple")


@dataclass
class Renderer:
    wiki: Conventions

    def render(self, code: Wikicode) -> str:
        return "".join([node.value if type(node) is Text else self._node(node) for node in code.nodes])

    def _node(self, node: Node) -> str:
        match node:
            case Wikilink():
                return self._link(node)
            case Template():
                return self._template(node)
            case Tag():
                return self._tag(node)
            case HTMLEntity():
                return node.normalize().replace("'", APOSTROPHE)
            case ExternalLink() if node.brackets:
                # With no title, it is shown as a footnote's number.
                return self.render(node.title) if node.title else UNSEEN
        return HOLE

    def _link(self, link: Wikilink) -> str:
        target = self.render(link.title).strip()
        prefix, colon, rest = target.partition(":")
        if colon:
            if name_key(prefix) in self.wiki.category_namespaces:
                return ""
            if name_key(prefix) in self.wiki.file_namespaces or _is_picture(rest):
                return UNSEEN
            if not link.text and _is_language_prefix(prefix):
                return ""
            if not link.text and not prefix:  # Shown with its namespace, which is no prose.
                return HOLE
        shown = self.render(link.text) if link.text else target
        # Brackets part a link's own apostrophes from the bold and italic marks around it.
        return re.sub(r"^'(?!')|(?<!')'$", APOSTROPHE, shown) if "'" in shown else shown

    def _template(self, template: Template) -> str:
        title = self.render(template.name)
        name = without_namespace(title, self.wiki.template_namespaces)
        arguments = {}
        if ":" in name:  # A parser function, whose first argument follows the colon.
            name, arguments["0"] = name.partition(":")[0].strip(), title.partition(":")[2].strip()
        if name not in self.wiki.inline_templates:
            boxed = any("\n" in str(part) for part in (title, *template.params[:2]))
            return f"\n{TEMPLATE}\n" if boxed else TEMPLATE
        forms = self.wiki.inline_templates[name]
        if any(forms):
            arguments |= {str(p.name).strip(): self.render(p.value).strip() for p in template.params}
        return _fill(forms, {key: value for key, value in arguments.items() if value}) or UNSEEN

    def _tag(self, tag: Tag) -> str:
        name = str(tag.tag).strip().lower()
        if name in _LIST_TAGS and tag.wiki_markup:
            return ITEM
        if name in _APART_TAGS:
            return BREAK
        inner = self.render(tag.contents) if tag.contents else ""
        if name in _LIST_TAGS:
            return f"\n{ITEM}{inner}\n"
        if name in _BLOCK_TAGS:
            return f"{BREAK}{inner}{BREAK}"
        if name == "nowiki":
            # An empty one is there to part two runs of apostrophes.
            return inner.replace("'", APOSTROPHE) or "\u2060"
        if name in _RAISED:
            return _raised(inner, _RAISED[name])
        return inner


def _fill(forms: tuple[str, ...], arguments: dict[str, str]) -> str:
    """The first form whose arguments are all given."""
    for form in forms:
        if set(_ARGUMENT.findall(form)) <= arguments.keys():
            return _ARGUMENT.sub(lambda place: arguments[place[1]], form.replace("'", APOSTROPHE))
    return HOLE


def _raised(text: str, forms: dict[str, str]) -> str:
    """Set flat, 10<sup>6</sup> would read as 106."""
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return text if text.isalpha() and "a" in forms else HOLE


def _is_picture(name: str) -> bool:
    """Catches the aliases of the file namespace on wikis that have no pack."""
    return name.rstrip().lower().endswith((".jpg", ".jpeg", ".png", ".svg", ".gif", ".tif", ".ogg", ".webm"))


def _is_language_prefix(prefix: str) -> bool:
    found = _LANGUAGE_PREFIX.fullmatch(prefix)
    return bool(found and (found[2] or not found[1] or is_language(found[1], ("pt1", "pt3", "pt5"))))
