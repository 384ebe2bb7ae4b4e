// Package program is the frame that the examples share.
package program

import (
	"context"
	"errors"
	"log"
	"os"
	"os/signal"
	"syscall"

	"rozen"
)

// Run gives work a node, and a context that Ctrl-C ends.
func Run(name string, work func(context.Context, *rozen.Node) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ros, err := rozen.Open(&rozen.Options{Args: os.Args[1:]})
	if err != nil {
		log.Fatal(err)
	}
	node, err := ros.Node(name)
	if err == nil {
		err = work(ctx, node)
	}
	ros.Close() // It sends what is queued.
	if err != nil && !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
}

// IsServer tells whether the first argument is "server".
func IsServer() bool { return len(os.Args) > 1 && os.Args[1] == "server" }
