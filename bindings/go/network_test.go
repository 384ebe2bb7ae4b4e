package rozen_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"rozen"
)

// network is a router of the test's own. No goroutine may outlive the test.
type network struct {
	*testing.T
	ctx      context.Context
	router   *exec.Cmd
	endpoint string
}

func newNetwork(t *testing.T) *network {
	ctx, stop := context.WithTimeout(context.Background(), 40*time.Second)
	n := &network{T: t, ctx: ctx}
	n.startRouter("127.0.0.1:0")
	t.Cleanup(func() {
		defer stop()
		n.stopRouter()
		var stacks []byte
		defer func() { t.Logf("%s", stacks) }()
		n.until(func() bool {
			stacks = make([]byte, 1<<20)
			stacks = stacks[:runtime.Stack(stacks, true)]
			return !bytes.Contains(stacks, []byte("\nrozen."))
		})
	})
	return n
}

func (n *network) startRouter(address string) {
	n.router = exec.Command("rozen", "router", "--json", "--listen", address)
	output := must(n.router.StdoutPipe())
	n.ok(n.router.Start())
	var ready struct{ Listening []string }
	n.ok(json.Unmarshal(must(bufio.NewReader(output).ReadBytes('\n')), &ready))
	n.endpoint = ready.Listening[0]
}

func (n *network) stopRouter() {
	_ = n.router.Process.Kill()
	_ = n.router.Wait()
}

func (n *network) open(options rozen.Options) *rozen.Context {
	options.Connect, options.IgnoreEnvironment = []string{n.endpoint}, true
	ros := must(rozen.Open(&options))
	n.Cleanup(func() { ros.Close() })
	return ros
}

func (n *network) node(name string) *rozen.Node { return must(n.open(rozen.Options{}).Node(name)) }

func (n *network) until(condition func() bool) {
	n.Helper()
	for !condition() {
		n.ok(n.ctx.Err())
		time.Sleep(5 * time.Millisecond)
	}
}

func (n *network) ok(err error) {
	n.Helper()
	n.fails(err, nil)
}

func (n *network) fails(err, kind error) {
	n.Helper()
	if !errors.Is(err, kind) {
		n.Fatalf("got the error %v, want %v", err, kind)
	}
}

func (n *network) equal[T comparable](got, want T) {
	n.Helper()
	if got != want {
		n.Fatalf("got %v, want %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }
