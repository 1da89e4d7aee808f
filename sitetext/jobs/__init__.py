"""Which jobs are due, how they ended, and who is told."""
