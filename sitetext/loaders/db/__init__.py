"""records.sqlite: its schema, and all SQL of the loaders."""
