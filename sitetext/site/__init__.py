"""The text job: gathers each site's pages, then composes its text."""
