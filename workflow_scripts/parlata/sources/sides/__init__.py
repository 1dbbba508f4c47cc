"""Tell a document's two languages apart, from the document itself."""

from parlata.sources.sides.divide import guess_warning, sides

__all__ = ["guess_warning", "sides"]
