"""The site: settings, commands, pages, API and the organiser's desk."""

import sys
from importlib.util import find_spec

# Here, because any other import could be the one that fails.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Laurels needs Python 3.11 or newer.")
if sys.platform == "win32" or not (find_spec("fcntl") and find_spec("resource")):
    sys.exit("Laurels runs on Linux, macOS and other Unix systems. On Windows, run it in WSL or in a container.")
