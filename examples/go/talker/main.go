// Publishes "Hello World: N" on /chatter each second.
package main

import (
	"context"
	"fmt"
	"time"

	"examples/internal/program"
	"rozen"
	"rozen/msgs/std_msgs"
)

func main() {
	program.Run("talker", func(ctx context.Context, node *rozen.Node) error {
		chatter, err := node.Publisher[std_msgs.String]("chatter", nil)
		for count, ticks := 1, time.Tick(time.Second); err == nil; count++ {
			select {
			case <-ticks:
				message := std_msgs.String{Data: fmt.Sprint("Hello World: ", count)}
				node.Logf(rozen.LevelInfo, "Publishing: '%s'", message.Data)
				err = chatter.Publish(&message)
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}
