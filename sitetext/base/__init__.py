"""What every layer uses: URLs, selectors, databases, files, the clock and wording."""
