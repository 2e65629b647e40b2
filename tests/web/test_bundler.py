from explorer.web.bundler import bundle_modules


def test_shared_dependency_is_defined_once_before_its_importers(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "base.js").write_text("export const BASE = 1;\nexport default function render() {}")
    (tmp_path / "parts/part.js").write_text('import { BASE } from "../base.js";\nexport class Part {}')
    entry = 'import {\n  Part,\n} from "./parts/part.js";\nimport { BASE } from "./base.js";\nexport default Part;'
    (tmp_path / "entry.js").write_text(entry)
    bundle = bundle_modules(tmp_path / "entry.js")
    assert (bundle.count("const BASE = 1"), bundle.count("export "), bundle.count("import ")) == (1, 1, 0)
    assert (
        bundle.index("return { BASE }") < bundle.index("const { BASE } = bundledModule0") < bundle.index("class Part")
    )
