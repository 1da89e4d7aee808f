"""Makes a site's text from its stored pages, and publishes it."""
