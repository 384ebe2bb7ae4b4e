// Logs what it hears on /chatter.
package main

import (
	"context"

	"examples/internal/program"
	"rozen"
	"rozen/msgs/std_msgs"
)

func main() {
	program.Run("listener", func(ctx context.Context, node *rozen.Node) error {
		chatter, err := node.Subscribe[std_msgs.String]("chatter", nil)
		if err != nil {
			return err
		}
		for message, err := range chatter.All(ctx) {
			if err != nil {
				return err
			}
			node.Logf(rozen.LevelInfo, "I heard: [%s]", message.Data)
		}
		return nil
	})
}
