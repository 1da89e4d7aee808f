"""Which of a page's blocks are its own content."""
