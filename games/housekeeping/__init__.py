"""Looking after the site: the cleanup, forgetting, health, metrics, and the work that is done by the clock."""
