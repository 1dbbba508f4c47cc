"""Show what became of each part of a PDF: proof sheets, sample pages, and the pages where text was lost."""
