"""A router that enforces a policy, with a certificate for each role."""

from certificates import Authority
from harness import Router, free_port, run


def write_rules(folder, policy, *flags):
    """Returns the file that `rozen acl write` makes of a policy's text."""
    (folder / "policy.yaml").write_text(policy)
    config = folder / "router.json5"
    config.write_text(run("acl", "write", folder / "policy.yaml", *flags).out)
    return config


class TlsRouter(Router):
    """Its `endpoint` is for plain links from this machine, and `secured` for TLS."""

    def __init__(self, identity, *arguments, **options):
        self.secured = f"tls/127.0.0.1:{free_port()}"
        super().__init__("--listen", self.secured, *identity.flags, *arguments, **options)


class GuardedRouter(TlsRouter):
    def __init__(self, folder, policy):
        self.authority = Authority(folder)
        super().__init__(self.authority.issue("router"), "--config", write_rules(folder, policy))

    def start(self, kind, name):
        """A puppet with that name on its node and its certificate."""
        return kind(self.secured, name=name, env=self.authority.issue(name).env)
