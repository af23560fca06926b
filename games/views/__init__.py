"""Pages, and the fragments that HTMX puts into them."""
