"""A small typesetter, for PDFs whose right reading is known. The text is the model-written demo's."""

from functools import cache
from itertools import groupby

import pymupdf

from parlata import ROOT
from parlata.io.notes import Notes
from parlata.io.tables import read_table
from parlata.sources.pdf.reader import read_pdf

LANGUAGES = ("scn", "eng")
WIDTH, HEIGHT, LEFT, TOP = 420, 595, 50, 80
MEASURE = WIDTH - 2 * LEFT
ROWS = list(read_table(ROOT / "resources" / "demo" / "journal.tsv"))
PIECES = [list(rows) for _, rows in groupby(ROWS, lambda row: row["scn_title"])]
font = cache(pymupdf.Font)


def texts(language, pieces):
    return [row[language] for piece in pieces for row in piece]


class Book:
    def __init__(self, face="tiro", size=10, justified=False, first_number=11):
        self.face, self.size, self.justified, self.first_number = face, size, justified, first_number
        self.document = pymupdf.open()

    def new_page(self, furniture=True):
        self.page = self.document.new_page(width=WIDTH, height=HEIGHT)
        if furniture:
            number = self.first_number + self.page.number
            self.put("Quaderni di prova" if number % 2 else "Annata terza", LEFT, 40, face="tiit")
            self.put(str(number), WIDTH / 2, HEIGHT - 40)
            self.put(f"master.indd {number} 3/4/2021 10:{number % 60:02}:41", LEFT, HEIGHT - 15)
        return self

    def width(self, text, size=None, face=None):
        return font(face or self.face).text_length(text, size or self.size)

    def put(self, text, x, y, size=None, face=None):
        """Draw text, and return the x at which it ends."""
        return self.put_all([(text, x, y)], size, face)

    def put_all(self, items, size=None, face=None, **options):
        writer = pymupdf.TextWriter(self.page.rect)
        for text, x, y in items:
            writer.append((x, y), text, font(face or self.face), size or self.size)
        writer.write_text(self.page, **options)
        return writer.last_point.x

    def wrap(self, sentences, measure=MEASURE, per_paragraph=5):
        """Lines as (indent, words, stretch): the room to share among a justified line's spaces."""
        lines = []
        for start in range(0, len(sentences), per_paragraph):
            indent, words = self.size * 1.2, []
            for word in " ".join(sentences[start : start + per_paragraph]).split():
                if indent + self.width(" ".join([*words, word])) > measure:
                    lines.append(
                        (indent, words, self.justified * (measure - indent - self.width(" ".join(words))))
                    )
                    indent, words = 0, []
                words.append(word)
            lines.append((indent, words, 0))
        return lines

    def placed(self, lines, x=LEFT, y=TOP):
        """Each line's words with their positions. Spaces are left as gaps, as TeX leaves them."""
        rows = []
        for number, (indent, words, stretch) in enumerate(lines):
            row, at = [], x + indent
            for word in words:
                row.append((word, at, y + number * self.size * 1.25))
                at += self.width(word + " ") + stretch / max(1, len(words) - 1)
            rows.append(row)
        return rows

    def column(self, lines, x=LEFT, y=TOP, **options):
        """Draw wrapped lines, and return the y of the next."""
        if lines:
            self.put_all([word for row in self.placed(lines, x, y) for word in row], **options)
        return y + len(lines) * self.size * 1.25

    def lines(self, texts, x=LEFT, y=TOP):
        return self.column([(0, [text], 0) for text in texts], x, y)

    def scan_background(self):
        grey = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 8, 8))
        grey.clear_with(240)
        self.page.insert_image(self.page.rect, pixmap=grey, keep_proportion=False)

    def save(self, path, **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.document.save(path, **options)
        return path


def shares(lines, count):
    size = -(-len(lines) // count)
    return [lines[start : start + size] for start in range(0, size * count, size)]


def facing(book, pieces, order=LANGUAGES, spreads=2):
    """Sentences run on from each page to the one after next."""
    sides = [shares(book.wrap(texts(language, pieces)), spreads) for language in order]
    for spread in zip(*sides, strict=True):
        for lines in spread:
            book.new_page().column(lines)
    return book


def pictured(page, degrees=0):
    """The page as a scanner sees it."""
    picture = page.get_pixmap(matrix=pymupdf.Matrix(3, 3).prerotate(degrees), colorspace="gray")
    picture.set_dpi(216, 216)
    return picture


def read_both(path, languages=LANGUAGES):
    return [[sentence.text for sentence in side] for side in read_pdf(path, languages, Notes()).sides]


def read_one(path, language, notes=None):
    return [x.text for x in read_pdf(path, [language], notes or Notes()).sides[0]]
