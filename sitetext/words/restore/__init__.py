"""Puts diacritics back into text, by a model learned from the index."""
