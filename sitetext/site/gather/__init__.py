"""Walks a site depth-first, and stores each page that is worth a request."""
