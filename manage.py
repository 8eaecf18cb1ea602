#!/usr/bin/env python
from seren.cli import main

if __name__ == "__main__":
    main()
