package rozen

// #include "native.h"
import "C"

import (
	"context"
	"runtime"
	"time"

	"rozen/cdr"
)

// Publisher publishes messages of type T.
type Publisher[T any] struct {
	*Handle
	publish func(*T) error
}

// Publisher is used as node.Publisher[std_msgs.String]("chatter", nil).
func (n *Node) Publisher[T any, P cdr.Pointer[T]](topic string, options *TopicOptions) (*Publisher[T], error) {
	t, err := parseType(P(nil).ROSType())
	if err != nil {
		return nil, err
	}
	handle, err := n.openPublisher(topic, t, options)
	if err != nil {
		return nil, err
	}
	send := handle.send
	return &Publisher[T]{handle, func(message *T) error {
		if message == nil {
			message = cdr.New[T, P]()
		}
		return cdr.Lend(P(message), send)
	}}, nil
}

// RawPublisher publishes CDR payloads.
func (n *Node) RawPublisher(topic string, t *Type, options *TopicOptions) (*Publisher[[]byte], error) {
	handle, err := n.openPublisher(topic, t, options)
	if err != nil {
		return nil, err
	}
	return &Publisher[[]byte]{handle, func(payload *[]byte) error { return handle.send([][]byte{*orDefaults(payload)}) }}, nil
}

func (n *Node) openPublisher(topic string, t *Type, options *TopicOptions) (*Handle, error) {
	opened, err := open(n, topic, t, func(name *C.char, t *C.rozen_type, made **C.rozen_publisher) *C.rozen_error {
		return C.rozen_publisher_open(n.native(), name, t, options.native(), made)
	})
	if err != nil {
		return nil, err
	}
	return adopt(n.Handle, opened, nil), nil
}

func (h *Handle) send(pieces [][]byte) error {
	publisher := (*C.rozen_publisher)(h.pointer)
	if len(pieces) == 1 {
		data, size := dataOf(pieces[0])
		return h.check(C.rozen_publish(publisher, data, size))
	}
	var pins runtime.Pinner
	defer pins.Unpin()
	return h.check(C.rozen_publish_slices(publisher, &pinned(&pins, pieces)[0], C.size_t(len(pieces))))
}

// Publish is done with the message when it returns. Only reliable keep-all waits, up to 5 s for
// room, and then fails with ErrTimeout. A nil message has its defaults.
func (p *Publisher[T]) Publish(message *T) error { return p.publish(message) }

// WaitForSubscribers waits until that many subscriptions would receive a message.
func (p *Publisher[T]) WaitForSubscribers(ctx context.Context, count int) error {
	// In stretches, since nothing announces the route that follows a subscription.
	const stretch = C.int64_t(20 * time.Millisecond)
	for reached := C.bool(false); ctx.Err() == nil; {
		e := C.rozen_wait_for_subscribers((*C.rozen_publisher)(p.pointer), C.size_t(max(count, 0)), stretch, &reached)
		if err := p.check(e); reached || err != nil {
			return err
		}
	}
	return ctx.Err()
}
