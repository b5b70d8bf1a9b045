"""A private PostgreSQL that has the extension of the build under test."""

import subprocess

from harness import BUILD, SOURCE, Postgres
from harness.process import Command


class Extended(Postgres):
    def command(self) -> Command:
        root = self.dir / "root"
        if not root.exists():
            root.mkdir(mode=0o755)
            self._server = subprocess.check_output(
                [SOURCE / "bindings/postgres/relocate", BUILD, root], text=True).strip()
        return [self._server, "-D", self.data]
