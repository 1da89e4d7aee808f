"""The word index: counts, unknown words, examples and diacritics. Opt-in, through WORDS."""
