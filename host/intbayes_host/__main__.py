"""`python -m intbayes_host` is the `intbayes` command."""

from .cli import main

raise SystemExit(main())
