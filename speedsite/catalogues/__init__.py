"""The translations: one catalogue for each language, which serves both the pages and the script."""
