"""From a site's listings and item pages to each item's found values."""
