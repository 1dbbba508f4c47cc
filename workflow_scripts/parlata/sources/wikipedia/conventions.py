"""What differs between wikis: names of namespaces, templates, sections and categories."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from pydantic import Field

from parlata.config.base import Settings
from parlata.text.keys import folded
from parlata.text.packs import PACKS, pack_files, read_pack

# What holds on every wiki. A pack's wikipedia.yaml adds to it.
COMMON = PACKS.parent / "wikipedia.yaml"
_FILE, _TEMPLATE, _CATEGORY = 6, 10, 14


class Pack(Settings):
    """A pack's `wikipedia.yaml`. It adds to the English names in `resources/wikipedia.yaml`."""

    fallback: str | None = None
    """A language whose file applies too."""
    file_namespaces: tuple[str, ...] = ()
    """Aliases of the namespace of files. A dump lists only each namespace's main name."""
    template_namespaces: tuple[str, ...] = ()
    """Aliases of the namespace of templates."""
    category_namespaces: tuple[str, ...] = ()
    """Aliases of the namespace of categories."""
    inline_templates: Mapping[str, str | tuple[str, ...]] = Field(default_factory=dict)
    """What each template shows, as in `lang: "{2}"`. Of a list, the first form whose arguments are all
    given is used. `{0}` is what follows the colon in `{{formatnum:12}}`."""
    silent_templates: tuple[str, ...] = ()
    """Templates that show no words."""
    disambiguation_templates: tuple[str, ...] = ()
    """Templates that mark a disambiguation page."""
    end_sections: tuple[str, ...] = ()
    """Headings of the sections to leave out, with their subsections."""
    skip_categories: tuple[str, ...] = ()
    """Categories whose articles are skipped. Those that a template adds are not seen."""


def name_key(name: str) -> str:
    """MediaWiki ignores underscores, spacing and some case in names; we ignore all case."""
    return " ".join(name.replace("_", " ").split()).casefold()


@dataclass(frozen=True)
class Conventions:
    """Names are held by `name_key`, and sections `folded`."""

    language: str
    file_namespaces: frozenset[str]
    template_namespaces: frozenset[str]
    category_namespaces: frozenset[str]
    inline_templates: Mapping[str, tuple[str, ...]]
    disambiguation_templates: frozenset[str]
    end_sections: frozenset[str]
    skip_categories: frozenset[str]

    @classmethod
    def of(cls, code: str, namespaces: Mapping[int, str], skip_categories: Iterable[str] = ()) -> Self:
        """From the common file, the language's pack and its fallback's, and the dump's own names."""
        own = read_pack(Pack, pack_files(code, COMMON.name))
        fallback = [read_pack(Pack, pack_files(own.fallback, COMMON.name))] if own.fallback else []
        packs = [read_pack(Pack, [COMMON]), *fallback, own]

        def names(key: str, *more: str) -> frozenset[str]:
            listed = (name for pack in packs for name in getattr(pack, key))
            return frozenset(map(name_key, filter(None, [*listed, *more])))

        inline: dict[str, tuple[str, ...]] = dict.fromkeys(names("silent_templates"), ("",))
        for name, forms in (item for pack in packs for item in pack.inline_templates.items()):
            inline[name_key(name)] = (forms,) if isinstance(forms, str) else forms
        categories = names("category_namespaces", namespaces.get(_CATEGORY, ""))
        skipped = names("skip_categories", *skip_categories)
        return cls(
            code,
            file_namespaces=names("file_namespaces", namespaces.get(_FILE, "")),
            template_namespaces=names("template_namespaces", namespaces.get(_TEMPLATE, "")),
            category_namespaces=categories,
            inline_templates=inline,
            disambiguation_templates=names("disambiguation_templates"),
            end_sections=frozenset(map(folded, names("end_sections"))),
            skip_categories=frozenset(without_namespace(name, categories) for name in skipped),
        )


def without_namespace(name: str, namespaces: frozenset[str]) -> str:
    prefix, colon, rest = name.partition(":")
    return name_key(rest if colon and name_key(prefix) in namespaces else name)
