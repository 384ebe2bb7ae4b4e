package rozen_test

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rozen"
	"rozen/msgs/sensor_msgs"
	"rozen/msgs/std_msgs"
)

var keepAll = &rozen.TopicOptions{QoS: rozen.QoS{KeepAll: true}}

func TestSeveralReadersShareEveryMessage(t *testing.T) {
	n := newNetwork(t)
	const count = 5000
	numbers := must(n.node("reader").Subscribe[std_msgs.Int64]("n", keepAll))
	out := must(n.node("writer").Publisher[std_msgs.Int64]("n", keepAll))
	n.ok(out.WaitForSubscribers(n.ctx, 1))
	var sum atomic.Int64
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for message, err := range numbers.All(n.ctx) {
				sum.Add(must(message, err).Data)
			}
		})
		all.Go(func() {
			for number := range int64(count) {
				must(0, out.Publish(&std_msgs.Int64{Data: number}))
			}
		})
	}
	n.until(func() bool { return sum.Load() == 4*count*(count-1)/2 })
	numbers.Close()
	all.Wait()
	n.fails(failure(numbers.Receive(n.ctx)), rozen.ErrClosed)
}

func TestAWaitEndsWithItsContextAndLosesNothing(t *testing.T) {
	n := newNetwork(t)
	node := n.node("n")
	numbers := must(node.Subscribe[std_msgs.Int64]("n", nil))
	out := must(node.Publisher[std_msgs.Int64]("n", nil))
	soon, stop := context.WithTimeout(n.ctx, 10*time.Millisecond)
	defer stop()
	n.fails(failure(numbers.Receive(soon)), context.DeadlineExceeded)
	n.fails(out.WaitForSubscribers(soon, 2), context.DeadlineExceeded)
	n.equal(must(numbers.Latest()), nil)
	for number := range int64(3) {
		n.ok(out.Publish(&std_msgs.Int64{Data: number}))
	}
	var message std_msgs.Int64
	var info rozen.Info
	n.ok(numbers.ReceiveInto(n.ctx, &message, &info))
	n.equal([2]int64{message.Data, info.Sequence}, [2]int64{0, 1})
	n.equal(must(numbers.Latest()).Data, 2)
	n.equal(must(numbers.Statistics()), rozen.Statistics{Received: 3, Publishers: 1})
}

func TestALargeImageArrivesWhole(t *testing.T) {
	n := newNetwork(t)
	images := must(n.node("viewer").Subscribe[sensor_msgs.Image]("image", keepAll))
	camera := must(n.node("camera").Publisher[sensor_msgs.Image]("image", keepAll))
	n.ok(camera.WaitForSubscribers(n.ctx, 1))
	pixels := bytes.Repeat([]byte("odd"), 1<<20)
	sent := sensor_msgs.Image{Data: bytes.Clone(pixels)}
	n.ok(camera.Publish(&sent))
	clear(sent.Data)
	n.equal(bytes.Equal(must(images.Receive(n.ctx)).Data, pixels), true)
}

func TestRawMessagesJSONAndBadPayloads(t *testing.T) {
	n := newNetwork(t)
	ros := n.open(rozen.Options{})
	node := must(ros.Node("n"))
	known := must(ros.FindType("std_msgs/msg/String"))
	out := must(node.RawPublisher("s", must(rozen.AnnouncedType(known.Name, known.Hash)), nil))
	heard := must(node.TopicType(n.ctx, "s"))
	raw := must(node.SubscribeRaw("s", heard, nil))
	typed := must(node.Subscribe[std_msgs.String]("s", nil))
	n.ok(out.Publish(new(must(known.FromJSON([]byte("data: é"))))))
	n.ok(out.Publish(&[]byte{0, 1, 0, 0, 255, 255, 255, 255}))
	n.equal(string(must(heard.ToJSON(*must(raw.Receive(n.ctx))))), `{"data":"é"}`)
	n.equal(must(typed.Receive(n.ctx)).Data, "é")
	n.fails(failure(typed.Receive(n.ctx)), rozen.ErrBadPayload)
	n.fails(failure(node.SubscribeRaw("s", nil, nil)), rozen.ErrInvalidArgument)
	n.fails(failure(node.SubscribeRaw("s\x00t", known, nil)), rozen.ErrInvalidArgument)
	n.fails(failure(ros.FindType("std_msgs/msg/Strng")), rozen.ErrUnknownType)
}

func TestEachContextHasItsDistro(t *testing.T) {
	n := newNetwork(t)
	old := n.open(rozen.Options{Distro: "humble"})
	node := must(old.Node("old"))
	events := make(chan rozen.Event, 10)
	must(n.node("new").Subscribe[sensor_msgs.Range]("r", &rozen.TopicOptions{OnEvent: func(e rozen.Event) { events <- e }}))
	ranges := must(node.Subscribe[sensor_msgs.Range]("r", nil))
	n.ok(must(node.Publisher[sensor_msgs.Range]("r", nil)).Publish(&sensor_msgs.Range{Range: 2, Variance: 3}))
	// Humble's has no variance.
	n.equal(*must(ranges.Receive(n.ctx)), sensor_msgs.Range{Range: 2})
	n.equal((<-events).Kind, rozen.IncompatibleType)
	n.ok(old.WaitUntil(n.ctx, func() bool {
		return slices.Contains(must(old.Graph()), rozen.Entity{Kind: rozen.KindNode, Node: "/new"})
	}))
}

func TestEachContextHasItsKeyFormat(t *testing.T) {
	n := newNetwork(t)
	must(n.open(rozen.Options{KeyFormat: "ros2dds"}).Node("bridged"))
	ros := n.open(rozen.Options{Args: []string{"--key-format", "ros2dds"}})
	n.ok(ros.WaitUntil(n.ctx, func() bool {
		return slices.Contains(must(ros.Graph()), rozen.Entity{Kind: rozen.KindNode, Node: "/bridged"})
	}))
}

func TestTheConnectionIsFollowed(t *testing.T) {
	n := newNetwork(t)
	ros := n.open(rozen.Options{Mode: rozen.ModeClient})
	next, stop := iter.Pull(ros.Connection(n.ctx))
	defer stop()
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "true true"},
		{func() { time.AfterFunc(50*time.Millisecond, func() { _ = n.router.Process.Kill() }) }, "false true"},
		{func() { n.stopRouter(); n.startRouter(n.endpoint) }, "true true"},
		{func() { ros.Close() }, "false false"},
	} {
		step.change()
		n.equal(fmt.Sprint(next()), step.want)
	}
}

func TestParametersAndTimers(t *testing.T) {
	n := newNetwork(t)
	node := must(n.open(rozen.Options{Args: []string{"--ros-args", "-p", "wheels:=6"}}).Node("/base/driver"))
	n.equal(must(node.Declare("wheels", 4, &rozen.ParameterOptions{Range: []int64{2, 8}})), 6)
	must(node.Declare("names", []string{"a", ""}, nil))
	must(node.Declare("flags", []bool{true, false}, &rozen.ParameterOptions{ReadOnly: true}))
	changes := make(chan string, 10)
	must(node.Parameters.Watch(func(name string, value any) { changes <- fmt.Sprint(name, "=", value) }))
	remote := must(n.node("tuner").RemoteParameters("/base/driver"))
	n.equal(fmt.Sprintf("%q %v", must(remote.Get(n.ctx, "names")), must(remote.Get(n.ctx, "flags"))), `["a" ""] [true false]`)
	n.fails(remote.Set(n.ctx, "wheels", 9), rozen.ErrBadValue)
	n.fails(remote.Set(n.ctx, "flags", []bool{}), rozen.ErrBadValue)
	n.ok(remote.Set(n.ctx, "wheels", 8))
	n.equal(<-changes, "wheels=8")
	n.equal(slices.Contains(must(remote.Names(n.ctx)), "use_sim_time"), true)

	closed := make(chan error)
	must(node.Timer(time.Millisecond, func() { closed <- node.Close() }))
	n.ok(<-closed)
	n.fails(failure(node.Timer(time.Second, func() {})), rozen.ErrClosed)
}
