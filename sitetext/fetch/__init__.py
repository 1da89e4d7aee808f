"""One request to one response: politely, within a deadline, and to allowed addresses only."""
