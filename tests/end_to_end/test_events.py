"""Matching, QoS mismatches, deadline, lifespan and liveliness."""

import time

import zenoh

import foreign
from harness import wait_until
from puppet import INT


def counts(events):
    return [event["count"] for event in events]


def test_both_ends_hear_of_matches(puppet):
    publisher = puppet(name="sender").publisher("/t")
    first, second = puppet(name="first").subscribe("/t"), puppet().subscribe("/t")
    publisher.matched(2)
    first.ask("drop")
    events = publisher.wait_for_events("matched", 3)
    assert counts(events) == [1, 2, 1]
    assert (events[-1]["change"], events[-1]["detail"]) == (-1, "/first")
    publisher.puppet.kill()
    assert counts(second.wait_for_events("matched", 2)) == [1, 0]


def test_a_qos_mismatch_is_reported_and_data_still_flows(puppet):
    subscription = puppet().subscribe("/t", deadline=100)
    publisher = puppet().publisher("/t", best_effort=True).matched()
    publisher.publish()
    assert subscription.numbers(1) == [0]
    for end in (publisher, subscription):
        [event] = end.wait_for_events("qos")
        assert "reliability" in event["detail"] and "deadline" in event["detail"]
        assert len(end.puppet.finish().warnings()) == 1


def test_a_missed_deadline_is_reported_at_both_ends_from_the_first_message_on(puppet):
    receiver, sender = puppet(), puppet()
    ends = {
        deadline: (
            sender.publisher(topic, deadline=deadline),
            receiver.subscribe(topic, deadline=deadline),
        )
        for topic, deadline in [("/silent", 0.01), ("/kept", 1000), ("/missed", 0.05)]
    }
    for deadline in (1000, 0.05):
        ends[deadline][0].matched().publish()
    for end in ends[0.05]:
        assert counts(end.wait_for_events("deadline", 2))[-1] >= 2
    assert [end.events("deadline") for end in ends[0.01] + ends[1000]] == [[]] * 4


def test_a_message_past_its_publishers_lifespan_is_counted_and_not_delivered(puppet, stranger):
    publisher = stranger.publisher("/t", INT, qos="::,10:,:100,0:,,")
    subscription = puppet().subscribe("/t").matched()
    publisher.matched().put(foreign.number(1), time_ns=time.time_ns() - 101 * 10**9)
    publisher.put(foreign.number(2))
    assert subscription.numbers(1) == [2]
    assert subscription.statistics()["expired"] == 1
    subscription.puppet.expect("outlived its lifespan")


def test_history_expires_too(puppet, stranger):
    sender = puppet(client=True)
    for lifespan in (0.000001, 1000):
        sender.publisher("/t", latched=True, lifespan=lifespan).publish(first=int(lifespan))
    key = stranger.describe("MS", "/t", INT)[0]
    tokens = stranger.watch(f"{key}/@adv/**")
    wait_until(lambda: len(tokens) == 2)
    replies = stranger.session.get(f"{key}/@adv/**?_anyke", target=zenoh.QueryTarget.ALL)
    assert [reply.ok.payload.to_bytes() for reply in replies] == [foreign.number(1000)]


def test_a_manual_lease_runs_out_and_is_renewed(puppet):
    subscription = puppet().subscribe("/t")
    publisher = puppet().publisher("/t", manual=True, lease=0.3).matched()
    assert counts(subscription.wait_for_events("liveliness", 2)) == [1, 0]
    assert counts(publisher.wait_for_events("liveliness", 2)) == [1, 0]
    publisher.ask("assert_liveliness")
    assert counts(subscription.wait_for_events("liveliness", 4)) == [1, 0, 1, 0]
    publisher.publish()
    assert counts(subscription.wait_for_events("liveliness", 6))[4:] == [1, 0]
    assert counts(publisher.wait_for_events("liveliness", 6)) == [1, 0] * 3


def test_an_automatic_lease_runs_out_only_while_its_process_is_frozen(puppet, stranger):
    subscription = puppet().subscribe("/t")
    # It sends no heartbeats, as rmw_zenoh sends none.
    stranger.publisher("/t", INT, qos="::,10:,:,:,0,1000000")
    heartbeats = stranger.listen("0/t/*/*/@rozen/alive")
    publisher = puppet(name="ours").publisher("/t", lease=1)
    wait_until(lambda: len(heartbeats) >= 5)
    assert counts(subscription.events("liveliness")) == [1, 2]
    with publisher.puppet.frozen():
        assert subscription.wait_for_events("liveliness", 3)[-1]["detail"] == "/ours"
    assert counts(subscription.wait_for_events("liveliness", 4)) == [1, 2, 1, 2]
