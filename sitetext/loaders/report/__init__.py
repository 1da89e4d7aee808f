"""From matched items to the daily index, the exports and report.html."""
