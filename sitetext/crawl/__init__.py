"""Getting pages: addresses, scope, robots.txt, requests and the order of the walk."""
