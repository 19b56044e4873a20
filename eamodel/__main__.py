"""`python -m eamodel`, for machines where the `eamodel` command is not on the path."""

from eamodel.cli import main

raise SystemExit(main())
