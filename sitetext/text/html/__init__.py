"""Bytes to blocks: what a reader of the page sees."""
