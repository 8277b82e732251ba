"""The linked plots."""

import PySide6  # noqa: F401  pyqtgraph uses whichever Qt binding was imported first.
