"""Start Stratiscope."""

import sys
from pathlib import Path


def main() -> int:
    # Installed, the packages sit beside this file in one folder, as they do in the checkout.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from app.launch import launch

    return launch(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
