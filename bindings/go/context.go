package rozen

// #include "native.h"
import "C"

import (
	"context"
	"iter"
	"strings"
	"unsafe"
)

// Mode is how a Context is linked to the others.
type Mode int

const (
	ModeAuto Mode = iota
	ModePeer
	ModeClient
)

// Options of a Context. What is not set comes from Args, then from the environment.
type Options struct {
	Connect    []string
	Domain     *uint32
	Distro     string // humble, jazzy, kilted or lyrical
	Interfaces []string
	KeyFormat  string // rmw_zenoh or ros2dds
	// Args, such as os.Args[1:], are read for --ros-args, --connect and the like.
	Args              []string
	Mode              Mode
	RequireRouter     bool
	SharedMemory      bool
	IgnoreEnvironment bool
}

// Context is one connection to one ROS network. A program may have several, on different distros.
type Context struct {
	*Handle
	changed signal
}

// Open takes up to two seconds. If no router answers, it warns and joins when one appears.
func Open(options *Options) (*Context, error) {
	options = orDefaults(options)
	var memory arena
	defer memory.free()
	var args []*C.char
	for _, word := range options.Args {
		args = append(args, memory.text(word))
	}
	chosen := C.rozen_context_options{
		connect:            memory.text(strings.Join(options.Connect, ",")),
		distro:             memory.text(options.Distro),
		interfaces:         memory.text(strings.Join(options.Interfaces, ":")),
		key_format:         memory.text(options.KeyFormat),
		args:               copyOf(&memory, args),
		arg_count:          C.size_t(len(args)),
		domain:             C.uint32_t(*orDefaults(options.Domain)),
		has_domain:         options.Domain != nil,
		require_router:     C.bool(options.RequireRouter),
		shared_memory:      C.bool(options.SharedMemory),
		ignore_environment: C.bool(options.IgnoreEnvironment),
		threaded:           true,
		mode:               C.rozen_mode(options.Mode),
	}
	var opened *C.rozen_context
	if err := check(C.rozen_context_open(&chosen, &opened)); err != nil {
		return nil, err
	}
	c := &Context{Handle: adopt(&process, opened, nil)}
	c.changed.ask = func(wake *C.rozen_wake, user C.rozen_user) error {
		return c.check(C.rozen_when_changed(opened, wake, user))
	}
	return c, nil
}

func (c *Context) native() *C.rozen_context { return (*C.rozen_context)(c.pointer) }

// Connected tells whether a router is linked.
func (c *Context) Connected() bool {
	var connected C.bool
	return c.check(C.rozen_connected(c.native(), &connected)) == nil && bool(connected)
}

// Connection yields Connected now and after each change, until ctx or the Context ends.
func (c *Context) Connection(ctx context.Context) iter.Seq[bool] {
	return c.changes(ctx, func() (bool, error) { return c.Connected(), nil })
}

func (c *Context) changes(ctx context.Context, state func() (bool, error)) iter.Seq[bool] {
	return func(yield func(bool) bool) {
		for last, err := state(); err == nil && yield(last); last = !last {
			err = c.waitUntil(ctx, func() (bool, error) {
				now, err := state()
				return now != last, err
			})
		}
	}
}

// WaitUntil tests the condition now, and after each change of the graph or the connection.
func (c *Context) WaitUntil(ctx context.Context, condition func() bool) error {
	return c.waitUntil(ctx, func() (bool, error) { return condition(), nil })
}

func (c *Context) waitUntil(ctx context.Context, condition func() (bool, error)) error {
	for {
		changed, err := c.changed.next()
		if err != nil {
			return err
		}
		holds, err := condition()
		if c.isClosed.Load() {
			return &failure{ErrClosed, "the context is closed"}
		}
		if holds || err != nil {
			return err
		}
		if err := await(ctx, changed); err != nil {
			return err
		}
	}
}

// Kind is that of an Entity.
type Kind int

const (
	KindNode Kind = iota
	KindPublisher
	KindSubscription
	KindService
	KindClient
	KindAction
)

// Entity is part of the graph. A node has only Node, and an action only Name and Type.
type Entity struct {
	Kind                   Kind
	Node, Name, Type, Hash string
}

// Graph lists who is on the network. That fills in the background, so see WaitUntil.
func (c *Context) Graph() ([]Entity, error) {
	var graph *C.rozen_graph
	if err := c.check(C.rozen_graph_get(c.native(), &graph)); err != nil {
		return nil, err
	}
	defer C.rozen_free(unsafe.Pointer(graph))
	entities := make([]Entity, graph.count)
	for i, e := range unsafe.Slice(graph.entities, graph.count) {
		entities[i] = Entity{Kind(e.kind), C.GoString(e.node), C.GoString(e.name), C.GoString(e._type), C.GoString(e.hash)}
	}
	return entities, nil
}
