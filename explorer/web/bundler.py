"""Joins an ES module and its imports into one module, because Streamlit and an offline page take a single script."""

import re
from pathlib import Path

_IMPORT = re.compile(r'^import \{([^}]*)\} from "(\.[^"]+)";$', re.MULTILINE)
_NAMED_EXPORT = re.compile(r"^export ((?:async )?function|class|const) (\w+)", re.MULTILINE)
_DEFAULT_EXPORT = re.compile(r"^export default ", re.MULTILINE)


def bundle_modules(entry_path: Path) -> str:
    """Return a module with the exports of `entry_path`. Each dependency is evaluated once, in a scope of its own.

    Modules may use named imports from relative paths, without cycles, and exported declarations.
    """
    variable_names: dict[Path, str] = {}
    definitions: list[str] = []

    def resolve_imports(path: Path) -> str:
        def replace_import(match: re.Match[str]) -> str:
            return f"const {{{match[1]}}} = {define_module((path.parent / match[2]).resolve())};"

        return _IMPORT.sub(replace_import, path.read_text("utf-8"))

    def define_module(path: Path) -> str:
        if path not in variable_names:
            source = resolve_imports(path)
            exports = ", ".join(name for _, name in _NAMED_EXPORT.findall(source))
            body = _DEFAULT_EXPORT.sub("const defaultExport = ", _NAMED_EXPORT.sub(r"\1 \2", source))
            variable_names[path] = f"bundledModule{len(variable_names)}"
            definitions.append(f"const {variable_names[path]} = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();")
        return variable_names[path]

    entry_source = resolve_imports(entry_path)
    return "\n".join([*definitions, entry_source])
