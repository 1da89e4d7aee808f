"""Fits and measures the model that chooses a page's content. See docs/content.md."""
