package rozen

// #include "native.h"
// void rozenCall(void*);
import "C"

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// Node makes endpoints and timers. The callbacks of each run one at a time, beside those of others.
type Node struct {
	*Handle
	// Parameters are the node's own.
	Parameters *Parameters
	context    *Context
}

// Node takes a name that may have a namespace, such as /arm/driver.
func (c *Context) Node(name string) (*Node, error) {
	var memory arena
	defer memory.free()
	var opened *C.rozen_node
	err := c.check(C.rozen_node_open(c.native(), memory.text(name), &opened))
	if err != nil {
		return nil, err
	}
	n := &Node{Handle: adopt(c.Handle, opened, nil), context: c}
	if n.Parameters, err = n.openParameters(nil); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Node) native() *C.rozen_node { return (*C.rozen_node)(n.pointer) }

// Now is the node's time, which under use_sim_time is that of /clock.
func (n *Node) Now() (time.Time, error) {
	var now C.int64_t
	err := n.check(C.rozen_now(n.native(), &now))
	return time.Unix(0, int64(now)), err
}

// Level is that of a log line.
type Level int

const (
	LevelDebug Level = 10 * (iota + 1)
	LevelInfo
	LevelWarn
	LevelError
	LevelFatal
)

// Logf writes to stderr and /rosout.
func (n *Node) Logf(level Level, format string, arguments ...any) {
	var memory arena
	defer memory.free()
	level = min(max(level, LevelDebug), LevelFatal) / 10 * 10
	_ = n.check(C.rozen_log(n.native(), C.int(level), memory.text(fmt.Sprintf(format, arguments...))))
}

// Timer calls back every period of the node's time. For the machine's, use time.Ticker.
func (n *Node) Timer(period time.Duration, tick func()) (*Handle, error) {
	var timer *C.rozen_handle
	user := (&callbacks{call: tick}).user()
	if err := n.check(C.rozen_timer_open(n.native(), C.int64_t(period), false, (*[0]byte)(C.rozenCall), user, &timer)); err != nil {
		return nil, err
	}
	return adopt(n.Handle, timer, nil), nil
}

// guarded logs a handler's panic and makes it an error, so that it fails only its request.
func (n *Node) guarded(what string, handler func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			for line := range strings.Lines(fmt.Sprintf("the handler of %s: %v\n%s", what, err, debug.Stack())) {
				n.Logf(LevelError, "%s", strings.TrimSpace(line))
			}
		}
	}()
	return handler()
}
