"""The page store, and the policy that decides when a stored copy will do."""
