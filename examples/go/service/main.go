// `service server` serves /add_two_ints, and `service client` asks it for 2 + 3.
package main

import (
	"context"

	"examples/internal/program"
	"rozen"
	examples "rozen/msgs/example_interfaces"
)

func add(_ context.Context, request *examples.AddTwoInts_Request) (*examples.AddTwoInts_Response, error) {
	return &examples.AddTwoInts_Response{Sum: request.A + request.B}, nil
}

func serve(ctx context.Context, node *rozen.Node) error {
	if _, err := node.Serve("add_two_ints", examples.AddTwoInts, add); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func ask(ctx context.Context, node *rozen.Node) error {
	client, err := node.Client("add_two_ints", examples.AddTwoInts, nil)
	if err != nil {
		return err
	}
	if err := client.WaitForServer(ctx); err != nil {
		return err
	}
	response, err := client.Call(ctx, &examples.AddTwoInts_Request{A: 2, B: 3})
	if err == nil {
		node.Logf(rozen.LevelInfo, "Result of add_two_ints: %d", response.Sum)
	}
	return err
}

func main() {
	if program.IsServer() {
		program.Run("add_two_ints_server", serve)
	} else {
		program.Run("add_two_ints_client", ask)
	}
}
