"""Gives Graphviz a font on a server that has none. Liberation Sans has the metrics of Arial, which diagrams request.

Graphviz finds fonts through the fontconfig library that it links, so that library is called directly.
"""

import ctypes
import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

_FONT_DIRECTORY = Path(__file__).parent


@cache
def register_fonts() -> ctypes.CDLL | None:
    """Call this before the first layout. Return fontconfig, or None where Graphviz uses the system's text engine."""
    library = ctypes.CDLL(import_module("pygraphviz._graphviz").__file__)
    if not hasattr(library, "FcConfigAppFontAddFile"):
        return None
    for path in _FONT_DIRECTORY.glob("*.ttf"):
        library.FcConfigAppFontAddFile(None, os.fsencode(path))
    library.FcNameParse.restype = ctypes.c_void_p
    library.FcFontList.restype = ctypes.POINTER(ctypes.c_int)  # an FcFontSet, whose first field is its length
    return library


def find_unsupported_characters(characters: Iterable[str]) -> list[str]:
    """Return the printable `characters` that are in none of the server's fonts."""
    library, unsupported = register_fonts(), []
    for character in dict.fromkeys(characters):
        if library and character.isprintable() and not character.isascii():
            pattern = ctypes.c_void_p(library.FcNameParse(f":charset={ord(character):x}".encode()))
            fonts = library.FcFontList(None, pattern, None)
            if not fonts[0]:
                unsupported.append(character)
            library.FcFontSetDestroy(fonts)
            library.FcPatternDestroy(pattern)
    return unsupported
