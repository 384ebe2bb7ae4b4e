// `action server` serves /fibonacci, and `action client` sends it a goal, which Ctrl-C cancels.
package main

import (
	"context"
	"time"

	"examples/internal/program"
	"rozen"
	examples "rozen/msgs/example_interfaces"
)

type task = rozen.Task[examples.Fibonacci_Goal, examples.Fibonacci_Feedback]

func execute(ctx context.Context, task *task) (*examples.Fibonacci_Result, error) {
	numbers := []int32{0, 1}
	var err error
	for at := 2; at <= int(task.Goal.Order) && err == nil; at++ {
		select {
		case <-time.After(100 * time.Millisecond):
			numbers = append(numbers, numbers[at-1]+numbers[at-2])
			err = task.Feedback(&examples.Fibonacci_Feedback{Sequence: numbers})
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return &examples.Fibonacci_Result{Sequence: numbers}, err
}

func serve(ctx context.Context, node *rozen.Node) error {
	fitsIn32Bits := func(goal *examples.Fibonacci_Goal) bool { return goal.Order <= 46 }
	judges := &rozen.Judges[examples.Fibonacci_Goal]{AcceptGoal: fitsIn32Bits}
	if _, err := node.ServeAction("fibonacci", examples.Fibonacci, execute, judges); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func ask(ctx context.Context, node *rozen.Node) error {
	client, err := node.ActionClient("fibonacci", examples.Fibonacci, nil)
	if err != nil {
		return err
	}
	if err := client.WaitForServer(ctx); err != nil {
		return err
	}
	goal, err := client.Send(ctx, &examples.Fibonacci_Goal{Order: 10})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = goal.Cancel(ctx) })()
	for feedback := range goal.Feedback {
		node.Logf(rozen.LevelInfo, "Feedback: %v", feedback.Sequence)
	}
	status, result, err := goal.Result(context.WithoutCancel(ctx))
	if err == nil {
		node.Logf(rozen.LevelInfo, "%v: %v", status, result.Sequence)
	}
	return err
}

func main() {
	if program.IsServer() {
		program.Run("fibonacci_action_server", serve)
	} else {
		program.Run("fibonacci_action_client", ask)
	}
}
