"""Node, with the package that `make web` builds installed from its tarball."""

import json
import shutil
import subprocess
from pathlib import Path

TARBALL = Path(__file__).parent.parent / "build" / "web" / "wingbeat.tgz"


class Project:
    """A new project in a folder, as a user would make one."""

    def __init__(self, folder):
        assert TARBALL.exists(), "run `make web` first"
        self.folder = folder
        (folder / "package.json").write_text('{"type": "module"}')
        self.run("npm", "install", "--offline", "--no-audit", "--cache", folder / "cache", TARBALL)

    def run(self, *command, given=None):
        done = subprocess.run(command, cwd=self.folder, input=given, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def script(self, file, given=None):
        """What a script prints as JSON, when it reads `given` as JSON."""
        copy = shutil.copy(file, self.folder)
        return json.loads(self.run("node", copy, given=json.dumps(given)))
