"""A pseudo-terminal to run programs on."""

import os
import select

from harness import wait_for


class Terminal:
    def __enter__(self):
        self._ours, self.fd = os.openpty()
        self.screen = ""
        return self

    def __exit__(self, *_):
        os.close(self._ours)
        os.close(self.fd)

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def read(self):
        """All that has been written to it so far."""
        while select.select([self._ours], [], [], 0)[0]:
            self.screen += os.read(self._ours, 65536).decode(errors="replace")
        return self.screen

    def expect(self, pattern):
        """Waits for a match, and forgets the screen up to its end."""
        match = wait_for(lambda: pattern.search(self.read()), pattern.pattern)
        self.screen = self.screen[match.end():]
        return match
