"""Where addresses come from besides links: sitemaps, feeds, folders and archives."""
