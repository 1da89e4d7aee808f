"""words.sqlite: its schema and all of its SQL."""
