"""Loaders: listings become classified records, a daily index and reports."""
