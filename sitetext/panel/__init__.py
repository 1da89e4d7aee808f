"""The web panel. It reads what runs have written, and queues work for the next one."""
