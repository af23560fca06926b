"""Looking after the site: the cleanup, health, metrics, and the work that is done by the clock."""
