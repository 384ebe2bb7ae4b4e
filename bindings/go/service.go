package rozen

// #include "native.h"
// void rozenOnRequest(void*, rozen_payload*, rozen_responder*);
import "C"

import (
	"context"
	"iter"
	"time"
	"unsafe"

	"rozen/cdr"
)

// Serve answers requests one at a time, in their order. An error or a panic refuses that request.
// The handler's context ends when the service closes. A nil response has its defaults.
func (n *Node) Serve[Request, Response any, In cdr.Pointer[Request], Out cdr.Pointer[Response]](
	name string, service cdr.Service[Request, Response], handler func(context.Context, *Request) (*Response, error),
) (*Handle, error) {
	t, err := parseType(service.Type)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	answer := func(payload *C.rozen_payload, responder *C.rozen_responder) error {
		request, err := codecOf[Request, In]().decode(payload)
		if err != nil {
			return err
		}
		response, err := handler(ctx, request)
		if err != nil {
			return err
		}
		encoded, err := codecOf[Response, Out]().encode(response)
		if err != nil {
			return err
		}
		data, size := dataOf(encoded)
		return check(C.rozen_respond(responder, data, size))
	}
	user := (&callbacks{release: stop, onRequest: func(payload *C.rozen_payload, responder *C.rozen_responder) {
		defer C.rozen_free(unsafe.Pointer(responder))
		if err := n.guarded(name, func() error { return answer(payload, responder) }); err != nil {
			var memory arena
			defer memory.free()
			_ = check(C.rozen_refuse(responder, memory.text(err.Error())))
		}
	}}).user()
	opened, err := open(n, name, t, func(name *C.char, t *C.rozen_type, made **C.rozen_handle) *C.rozen_error {
		return C.rozen_service_open(n.native(), name, t, (*[0]byte)(C.rozenOnRequest), user, made)
	})
	if err != nil {
		return nil, err
	}
	return adopt(n.Handle, opened, func() <-chan struct{} { stop(); return nil }), nil
}

// ClientOptions are those of a service's or an action's client.
type ClientOptions struct {
	// Timeout is for a reply, where the context has no deadline. By default 30 s.
	Timeout time.Duration
	// DiscoveryTimeout is for a server to appear. By default 2 s.
	DiscoveryTimeout time.Duration
	// These are for an action's feedback.
	FeedbackQoS QoS
	BufferGroup BufferGroup
}

func (o *ClientOptions) native() *C.rozen_client_options {
	o = orDefaults(o)
	return &C.rozen_client_options{
		timeout:           C.int64_t(o.Timeout),
		discovery_timeout: C.int64_t(o.DiscoveryTimeout),
		feedback_qos:      o.FeedbackQoS.native(),
		buffer_group:      C.rozen_buffer_group(o.BufferGroup),
	}
}

// caller is what both kinds of client have.
type caller struct {
	*Handle
	context *Context
	isReady func(*C.bool) *C.rozen_error
}

func (c *caller) ready() (bool, error) {
	var reached C.bool
	err := c.check(c.isReady(&reached))
	return bool(reached), err
}

// WaitForServer waits until a server of the right type can be reached.
func (c *caller) WaitForServer(ctx context.Context) error { return c.context.waitUntil(ctx, c.ready) }

// Server yields whether a server can be reached, now and after each change, until ctx or the
// client ends.
func (c *caller) Server(ctx context.Context) iter.Seq[bool] {
	return c.context.changes(ctx, c.ready)
}

// Client calls a service.
type Client[Request, Response any] struct {
	caller
	requests  codec[Request]
	responses codec[Response]
}

// Client is used as node.Client("dock", std_srvs.Trigger, nil).
func (n *Node) Client[Request, Response any, In cdr.Pointer[Request], Out cdr.Pointer[Response]](
	name string, service cdr.Service[Request, Response], options *ClientOptions,
) (*Client[Request, Response], error) {
	t, err := parseType(service.Type)
	if err != nil {
		return nil, err
	}
	opened, err := open(n, name, t, func(name *C.char, t *C.rozen_type, made **C.rozen_client) *C.rozen_error {
		return C.rozen_client_open(n.native(), name, t, options.native(), made)
	})
	if err != nil {
		return nil, err
	}
	isReady := func(reached *C.bool) *C.rozen_error { return C.rozen_wait_for_service(opened, 0, reached) }
	return &Client[Request, Response]{caller{adopt(n.Handle, opened, nil), n.context, isReady}, codecOf[Request, In](), codecOf[Response, Out]()}, nil
}

// Call ends with the response, or with the reason why there is none. Ending ctx does not take the
// request back. A nil request has its defaults.
func (c *Client[Request, Response]) Call(ctx context.Context, request *Request) (response *Response, err error) {
	encoded, err := c.requests.encode(request)
	if err != nil {
		return nil, err
	}
	var timeout time.Duration
	if deadline, has := ctx.Deadline(); has {
		timeout = max(time.Until(deadline), 1)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	data, size := dataOf(encoded)
	err = awaitReply(ctx, func(future **C.rozen_future) error {
		return c.check(C.rozen_call((*C.rozen_client)(c.pointer), data, size, C.int64_t(timeout), future))
	}, func(reply *C.rozen_reply) (err error) {
		response, err = c.responses.decode(&reply.payload)
		return err
	})
	return response, err
}

func awaitReply(ctx context.Context, start func(**C.rozen_future) error, read func(*C.rozen_reply) error) error {
	var future *C.rozen_future
	if err := start(&future); err != nil {
		return err
	}
	defer C.rozen_free(unsafe.Pointer(future))
	ended := signal{ask: func(wake *C.rozen_wake, user C.rozen_user) error {
		return check(C.rozen_when_ended(future, wake, user))
	}}
	if err := ended.wait(ctx); err != nil {
		return err
	}
	var reply *C.rozen_reply
	if err := check(C.rozen_future_get(future, &reply)); err != nil {
		return err
	}
	defer C.rozen_free(unsafe.Pointer(reply))
	return read(reply)
}
