"""What is known of a language: its spelling rules, sentences, words and dictionaries."""
