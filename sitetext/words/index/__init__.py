"""Turns the sites' text into counts, unknown words, examples and their CSV files."""
