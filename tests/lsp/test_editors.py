import json
import os
import re
import subprocess
import zipfile

from tests.support import CHECKOUT, HANDOFF, PROGRAM, THREAD, edited, missing, need

EXTENSION = CHECKOUT / "editors/vscode"
DRIVE_NEOVIM = """
vim.defer_fn(function()
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end))
  io.stdout:write(vim.diagnostic.get(0)[1].code)
  vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
  vim.wait(60000, function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("wq")
end, 0)
"""


def test_neovim_with_the_manuals_snippet_gets_a_finding_and_applies_its_fix(ferry, tmp_path):
    snippet = re.search(r"```lua\n(.*?)```", (CHECKOUT / "docs/editors.md").read_text("utf-8"), re.DOTALL)[1]
    (tmp_path / "init.lua").write_text(snippet + DRIVE_NEOVIM)
    ferry.write(THREAD, edited(HANDOFF, "**From", "😀 **Frmo"))
    environment = os.environ | {"PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    command = [need("nvim"), "--headless", "-u", tmp_path / "init.lua", THREAD]
    done = subprocess.run(command, cwd=ferry.root, env=environment, capture_output=True, text=True, timeout=150)
    assert (done.stdout, ferry.read(THREAD)) == ("missing-field", edited(HANDOFF, "**From", "😀 **From"))


def test_the_extension_packages_with_its_client(tmp_path):
    if not (EXTENSION / "node_modules/.bin/vsce").exists():
        missing("vsce (`make node-tools`, which needs Node)")
    subprocess.run([need("npm"), "run", "package", "--", "--out", tmp_path / "a.vsix"], cwd=EXTENSION, check=True)
    wanted = {
        f"extension/{name}" for name in ("extension.js", "program.js", "node_modules/vscode-languageclient/node.js")
    }
    assert wanted <= set(zipfile.ZipFile(tmp_path / "a.vsix").namelist())


def test_the_extension_prefers_the_projects_environment_to_path(folder):
    def found(setting, path):
        arguments = json.dumps([setting, [str(folder.root)], {"PATH": path}])
        script = f"console.log(require('./program').findProgram(...{arguments}))"
        return subprocess.run(
            [need("node"), "-e", script], cwd=EXTENSION, capture_output=True, text=True, check=True
        ).stdout.strip()

    assert [found("", ""), found("", os.path.dirname(PROGRAM)), found("nowhere", os.path.dirname(PROGRAM))] == [
        "undefined",
        PROGRAM,
        "undefined",
    ]
    own = folder.write(".venv/bin/rally-lint", "").root / ".venv/bin/rally-lint"
    own.chmod(0o755)
    assert found("", os.path.dirname(PROGRAM)) == str(own)
