#!/usr/bin/env python
from speedsite.cli import main

if __name__ == "__main__":
    main()
