"""Finds config.py, checks it, and gives frozen values and a list of problems."""
