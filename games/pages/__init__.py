"""What all pages share, and the pages that belong to no feature: rules, errors and the service worker."""
