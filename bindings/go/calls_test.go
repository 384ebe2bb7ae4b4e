package rozen_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rozen"
	examples "rozen/msgs/example_interfaces"
)

type (
	request  = examples.AddTwoInts_Request
	response = examples.AddTwoInts_Response
	goal     = examples.Fibonacci_Goal
	result   = examples.Fibonacci_Result
	task     = rozen.Task[goal, examples.Fibonacci_Feedback]
)

func TestEveryCallEnds(t *testing.T) {
	n := newNetwork(t)
	node := n.node("client")
	client := must(node.Client("divide", examples.AddTwoInts, &rozen.ClientOptions{DiscoveryTimeout: time.Millisecond}))
	n.fails(failure(client.Call(n.ctx, nil)), rozen.ErrNoServer)
	next, stop := iter.Pull(client.Server(n.ctx))
	defer stop()
	n.equal(fmt.Sprint(next()), "false true")

	server := n.node("server")
	must(server.Serve("divide", examples.AddTwoInts, func(ctx context.Context, r *request) (*response, error) {
		if r.A < 0 {
			<-ctx.Done()
		}
		if r.A == 0 {
			return nil, errors.New("nothing to divide")
		}
		return &response{Sum: r.A / r.B}, nil
	}))
	runtime.GC() // Its node keeps it.
	n.equal(fmt.Sprint(next()), "true true")
	for reason, bad := range map[string]*request{"nothing to divide": nil, "divide by zero": {A: 1}} {
		err := failure(client.Call(n.ctx, bad))
		n.fails(err, rozen.ErrRefused)
		n.equal(strings.Contains(err.Error(), reason), true)
	}
	n.equal(must(client.Call(n.ctx, &request{A: 6, B: 2})).Sum, 3)
	soon, cancel := context.WithTimeout(n.ctx, 200*time.Millisecond)
	defer cancel()
	n.fails(failure(client.Call(soon, &request{A: -1, B: 1})), rozen.ErrTimeout)
	server.Close()
	n.equal(fmt.Sprint(next()), "false true")
	client.Close()
	n.equal(fmt.Sprint(next()), "false false")
	n.ok(n.ctx.Err())
}

func TestAHandlerMayCallAnotherOfItsNode(t *testing.T) {
	n := newNetwork(t)
	node := n.node("n")
	must(node.Serve("inner", examples.AddTwoInts, func(_ context.Context, r *request) (*response, error) {
		return &response{Sum: r.A + r.B}, nil
	}))
	must(node.Serve("outer", examples.AddTwoInts, must(node.Client("inner", examples.AddTwoInts, nil)).Call))
	n.equal(must(must(node.Client("outer", examples.AddTwoInts, nil)).Call(n.ctx, &request{A: 1, B: 2})).Sum, 3)
}

func drive(ctx context.Context, task *task) (*result, error) {
	switch task.Goal.Order {
	case 1:
		return &result{Sequence: []int32{1}}, nil
	case 2:
		return &result{Sequence: []int32{2}}, errors.New("jammed")
	case 3:
		panic("broken")
	}
	for ctx.Err() == nil {
		must(0, task.Feedback(&examples.Fibonacci_Feedback{Sequence: []int32{0}}))
		time.Sleep(time.Millisecond)
	}
	return &result{Sequence: []int32{9}}, ctx.Err()
}

func ending(n *network, running *rozen.RunningGoal[result, examples.Fibonacci_Feedback]) string {
	status, result, err := running.Result(n.ctx)
	n.ok(err)
	for range running.Feedback { // It must close.
	}
	return fmt.Sprint(status, result.Sequence)
}

func TestGoalsEndWithTheirRealStatus(t *testing.T) {
	n := newNetwork(t)
	server := must(n.node("server").ServeAction("drive", examples.Fibonacci, drive, &rozen.Judges[goal]{
		AcceptGoal: func(g *goal) bool { return g.Order >= 0 },
	}))
	client := must(n.node("client").ActionClient("drive", examples.Fibonacci, nil))
	n.ok(client.WaitForServer(n.ctx))
	n.fails(failure(client.Send(n.ctx, &goal{Order: -1})), rozen.ErrRefused)
	for order, want := range map[int32]string{1: "SUCCEEDED [1]", 2: "ABORTED [2]", 3: "ABORTED []"} {
		n.equal(ending(n, must(client.Send(n.ctx, &goal{Order: order}))), want)
	}

	running := must(client.Send(n.ctx, nil))
	n.until(func() bool { return running.DroppedFeedback() > 0 && running.Status() == rozen.Executing })
	other := must(n.node("other").ActionClient("drive", examples.Fibonacci, nil))
	n.ok(other.WaitForServer(n.ctx))
	attached := must(other.Attach(running.ID))
	n.equal(len((<-attached.Feedback).Sequence), 1)
	n.ok(attached.Cancel(n.ctx))
	n.equal(ending(n, running)+ending(n, attached), "CANCELED [9]CANCELED [9]")
	_, _, err := must(other.Attach(rozen.GoalID{1})).Result(n.ctx)
	n.fails(err, rozen.ErrUnknownGoal)

	running = must(client.Send(n.ctx, nil))
	n.ok(other.CancelAll(n.ctx))
	n.equal(ending(n, running), "CANCELED [9]")
	running = must(client.Send(n.ctx, nil))
	n.until(func() bool { return running.DroppedFeedback() > 0 })
	server.Close()
	n.equal(ending(n, running), "ABORTED []")
}

func TestAGoalThatNobodyCouldFollowIsCanceled(t *testing.T) {
	n := newNetwork(t)
	sending, giveUp := context.WithCancel(n.ctx)
	gaveUp, stopped := make(chan error, 1), make(chan struct{})
	must(n.node("server").ServeAction("drive", examples.Fibonacci, func(ctx context.Context, _ *task) (*result, error) {
		<-ctx.Done()
		close(stopped)
		return nil, ctx.Err()
	}, &rozen.Judges[goal]{AcceptGoal: func(*goal) bool {
		giveUp()
		return errors.Is(<-gaveUp, context.Canceled)
	}}))
	client := must(n.node("client").ActionClient("drive", examples.Fibonacci, nil))
	n.ok(client.WaitForServer(n.ctx))
	gaveUp <- failure(client.Send(sending, nil))
	select {
	case <-stopped:
	case <-n.ctx.Done():
		t.Fatal("the goal goes on")
	}
}

func TestALostServerEndsItsGoal(t *testing.T) {
	n := newNetwork(t)
	must(must(n.open(rozen.Options{Mode: rozen.ModeClient}).Node("server")).ServeAction("drive", examples.Fibonacci, drive, nil))
	client := must(n.node("client").ActionClient("drive", examples.Fibonacci, nil))
	n.ok(client.WaitForServer(n.ctx))
	running := must(client.Send(n.ctx, nil))
	n.stopRouter()
	_, _, err := running.Result(n.ctx)
	n.fails(err, rozen.ErrServerLost)
}

func TestClosingStopsAllGoalsBeforeItWaitsForAny(t *testing.T) {
	n := newNetwork(t)
	node := n.node("n")
	var started, stopped sync.WaitGroup
	var cleanedUp atomic.Int32
	for _, name := range []string{"arm", "base"} {
		started.Add(1)
		stopped.Add(1)
		must(node.ServeAction(name, examples.Fibonacci, func(ctx context.Context, _ *task) (*result, error) {
			started.Done()
			<-ctx.Done()
			stopped.Done()
			stopped.Wait()
			if failure(node.Timer(time.Hour, func() {})) == nil {
				cleanedUp.Add(1)
			}
			return nil, nil
		}, nil))
		must(must(node.ActionClient(name, examples.Fibonacci, nil)).Send(n.ctx, nil))
	}
	started.Wait()
	node.Close()
	n.equal(cleanedUp.Load(), 2)
}
