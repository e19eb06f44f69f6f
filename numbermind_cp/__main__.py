"""The `numbermind` process."""

import gc
import sys
from typing import NoReturn

# Most runs end before there is garbage to collect, and looking for it is a tenth of their time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main() -> NoReturn:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    from .cli.main import run
    from .cli.streams import prepare_streams

    prepare_streams()
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    main()
