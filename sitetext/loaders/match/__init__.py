"""From found values to the user's own: catalogues, decisions and moderation."""
