"""Read PDFs from their geometry and fonts: glyphs, lines, columns, blocks, languages, sentences."""
