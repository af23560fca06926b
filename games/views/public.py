"""The pages that search engines may have."""

INDEXED = ("/", "/computer/", "/local/", "/daily/")
