"""What is published: corpora, test translations, a data card and a report, with no withheld text."""
