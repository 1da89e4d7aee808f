"""The parts that crawler.py is built from."""
