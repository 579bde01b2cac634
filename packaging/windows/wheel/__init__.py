"""Clarion's driver and command, which lie in this folder as in any other prefix.

Python imports this at every start, so it imports the rest only when that is needed.
"""

import os
import sys

_PREFIX = os.path.dirname(os.path.abspath(__file__))


def _run(program: str) -> None:
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)  # The console sends it to the program too.
    status = subprocess.call([os.path.join(_PREFIX, "bin", program), *sys.argv[1:]])
    sys.exit(status - 2**32 if status >= 2**31 else status)


def main() -> None:
    """Runs the clarion command."""
    _run("clarion.exe")


def register() -> None:
    """Runs clarion-register."""
    _run("clarion-register.exe")


def offer_driver() -> None:
    """Adds Clarion to the drivers of any loader that this process has yet to use."""
    import ctypes
    import warnings

    drivers = []
    visitor = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p, ctypes.c_void_p)
    loader = ctypes.CDLL(os.path.join(_PREFIX, "bin", "OpenCL.dll"))
    loader.clarion_list_drivers(visitor(lambda library, _file, _data: drivers.append(library.decode(errors="replace"))))
    if not any(os.path.basename(driver).lower() == "clarion.dll" for driver in drivers):
        # Loaders put these before the registry's, so those are named again, to keep a GPU first.
        os.environ["OCL_ICD_FILENAMES"] = ";".join([*drivers, os.path.join(_PREFIX, "lib", "clarion.dll")])
        if ctypes.CDLL("shell32").IsUserAnAdmin():
            warnings.warn("for an administrator, PyOpenCL finds Clarion only after `clarion-register`", stacklevel=1)


class _ImportWatcher:
    """Finds no module, but is asked for each."""

    def find_spec(self, name: str, _path: object = None, target: object = None) -> None:
        if name == "pyopencl":
            try:
                offer_driver()
            except OSError as error:
                print(f"clarion: cannot offer the driver to PyOpenCL: {error}", file=sys.stderr)


def watch_imports() -> None:
    """Makes `import pyopencl` call offer_driver."""
    sys.meta_path.insert(0, _ImportWatcher())
