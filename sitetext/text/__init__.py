"""The steps that textclean.py composes to turn a page into paragraphs."""
