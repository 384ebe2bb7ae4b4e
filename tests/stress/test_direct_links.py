"""A direct link that closes while both peers keep their router. Zenoh does not dial it again."""

from broken_link import IMPATIENT, break_link
from harness import wait_until
from stress.site_checks import Provider, User


def test_it_is_noticed_and_mended_while_other_traffic_goes_on(keep, router, timed):
    def start(kind, name, **settings):
        return keep(kind(router.endpoint, name=name, env=IMPATIENT, **settings))

    def reports(words):
        """Whichever end is first mends it."""
        return provider.topics.lines(words) + user.topics.lines(words)

    provider, user = Provider(start), User(start)
    remote = User(lambda kind, name: start(kind, name, client=True), name="remote")
    user.topics.subscribe("/bulk", api="image", keep_all=True)
    bulk = provider.topics.publisher("/bulk", api="image", keep_all=True, max_blocking_time=0.1)
    for _ in range(3):
        user.check(provider)
        before = len(reports("is back"))
        break_link(bulk.matched(), user.topics, size=1 << 20)
        provider.latch()
        with timed("mended"):
            remote.check(provider)
            wait_until(lambda before=before: len(reports("is back")) > before, "the link")
        user.check(provider)
    remote.check(provider)
    assert reports("lost the direct link")
    assert remote.live.statistics()["lost"] == 0
    assert provider.topics.lines("lost the router") == []


def test_it_gives_up_on_a_peer_that_does_not_say_where_it_listens(puppet):
    writer = puppet(name="writer", env=IMPATIENT)
    reader = puppet(name="reader", env={"ZENOH_CONFIG_OVERRIDE": "adminspace/enabled=false"})
    reader.subscribe("/bulk", api="image", keep_all=True)
    bulk = writer.publisher("/bulk", api="image", keep_all=True, max_blocking_time=0.1)
    break_link(bulk.matched(), reader, size=1 << 20)
    for end in (writer, reader):
        wait_until(lambda end=end: end.lines("cannot mend the direct link"), "it to give up")


def test_a_peer_that_ends_is_not_missed(puppet):
    stayer, other = puppet(name="stayer"), puppet(name="other")
    for end in ("finish", "kill"):
        leaver = puppet(name="leaver")
        leaver.status()
        wait_until(lambda: "/leaver" in stayer.status()["nodes"])
        getattr(leaver, end)()
        wait_until(lambda: "/leaver" not in stayer.status()["nodes"])
    # Longer than it waits before it asks the router.
    assert not stayer.subscribe("/none").ask("wait", count=1, timeout=2)
    assert stayer.finish().warnings() == other.finish().warnings() == []
