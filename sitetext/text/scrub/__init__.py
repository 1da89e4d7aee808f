"""What is cut out of a paragraph, and which characters are replaced."""
