"""An authority of a test's own, made with the commands that docs/access.md gives."""

import subprocess
from typing import NamedTuple


class Identity(NamedTuple):
    ca: object
    cert: object = None
    key: object = None

    @property
    def flags(self):
        return [word for name, file in self._files() for word in (f"--tls-{name}", file)]

    @property
    def env(self):
        return {f"ROZEN_TLS_{name.upper()}": str(file) for name, file in self._files()}

    def _files(self):
        return [(name, file) for name, file in self._asdict().items() if file]


class Authority:
    def __init__(self, folder, name="ca"):
        self.folder, self.name = folder, name
        self.cert, self.key = self._make(name)

    def _make(self, name, *options):
        cert, key = (self.folder / f"{name}.{kind}" for kind in ("pem", "key"))
        command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2"
        files = ("-subj", f"/CN={name}", "-out", cert, "-keyout", key)
        subprocess.run([*command.split(), *files, *options], check=True, capture_output=True)
        return cert, key

    def issue(self, name, *addresses):
        hosts = ",".join(f"IP:{address}" for address in addresses or ["127.0.0.1"])
        extensions = ("basicConstraints=CA:FALSE", f"subjectAltName={hosts}")
        options = [word for extension in extensions for word in ("-addext", extension)]
        return Identity(
            self.cert, *self._make(name, "-CA", self.cert, "-CAkey", self.key, *options)
        )
