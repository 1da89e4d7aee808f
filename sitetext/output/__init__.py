"""What a run writes: the text files and both logs."""
