package rozen

// #include "native.h"
import "C"

import (
	"context"
	"errors"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"rozen/cdr"
)

// Subscription fills by itself, up to its depth. A payload that is no T is an ErrBadPayload, after
// which reading goes on.
type Subscription[T any] struct {
	*Handle
	decode  func(pieces [][]byte, into *T) error
	arrived signal

	reading sync.Mutex
	batch   *object
	taken   []C.rozen_sample
	pieces  [][]byte
	// Whether the last wait was so short that the next is best spent inside the library.
	isBusy atomic.Bool
}

// shortWait is how long a reader of a busy topic holds its thread, and is deaf to its context.
// Being woken by a call into Go takes the receiving thread many times as long.
const shortWait = time.Millisecond

// Info tells where a message came from. Without a Sequence, the sender did not say.
type Info struct {
	Publisher      [16]byte
	Sequence       int64
	Sent, Received time.Time
}

// Subscribe is used as node.Subscribe[std_msgs.String]("chatter", nil).
func (n *Node) Subscribe[T any, P cdr.Pointer[T]](topic string, options *TopicOptions) (*Subscription[T], error) {
	t, err := parseType(P(nil).ROSType())
	if err != nil {
		return nil, err
	}
	return subscribe(n, topic, t, options, func(pieces [][]byte, into *T) error { return cdr.DecodePieces(pieces, P(into)) })
}

// SubscribeRaw gives CDR payloads.
func (n *Node) SubscribeRaw(topic string, t *Type, options *TopicOptions) (*Subscription[[]byte], error) {
	return subscribe(n, topic, t, options, func(pieces [][]byte, into *[]byte) error {
		*into = (*into)[:0]
		for _, piece := range pieces {
			*into = append(*into, piece...)
		}
		return nil
	})
}

func subscribe[T any](n *Node, topic string, t *Type, options *TopicOptions, decode func([][]byte, *T) error) (*Subscription[T], error) {
	// What has been taken can no longer be replaced by something newer, or outlive its lifespan.
	capacity := C.size_t(1)
	if qos := orDefaults(options).QoS; qos.KeepAll && qos.Lifespan == 0 {
		capacity = 64
	}
	var batch *C.rozen_batch
	if err := check(C.rozen_batch_new(capacity, &batch)); err != nil {
		return nil, err
	}
	s := &Subscription[T]{decode: decode, batch: own(batch)}
	opened, err := open(n, topic, t, func(name *C.char, t *C.rozen_type, made **C.rozen_subscription) *C.rozen_error {
		return C.rozen_subscription_open(n.native(), name, t, options.native(), made)
	})
	if err != nil {
		return nil, err
	}
	s.Handle = adopt(n.Handle, opened, nil)
	s.arrived.ask = func(wake *C.rozen_wake, user C.rozen_user) error {
		return s.check(C.rozen_when_sample(opened, wake, user))
	}
	return s, nil
}

func (s *Subscription[T]) native() *C.rozen_subscription { return (*C.rozen_subscription)(s.pointer) }

// Receive waits for the oldest message.
func (s *Subscription[T]) Receive(ctx context.Context) (*T, error) {
	message := new(T)
	if err := s.ReceiveInto(ctx, message, nil); err != nil {
		return nil, err
	}
	return message, nil
}

// ReceiveInto does the same, and reuses the memory of the message's slices. The info may be nil.
func (s *Subscription[T]) ReceiveInto(ctx context.Context, message *T, info *Info) error {
	for err := ctx.Err(); ; err = s.wait(ctx) {
		if err != nil {
			return err
		}
		if found, err := s.take(message, info); found || err != nil {
			return err
		}
	}
}

func (s *Subscription[T]) wait(ctx context.Context) error {
	start := time.Now()
	err := s.arrived.wait(ctx)
	s.isBusy.Store(time.Since(start) < shortWait/2)
	return err
}

// All yields each message, or the reason why one could not be read, until ctx or the subscription
// ends.
func (s *Subscription[T]) All(ctx context.Context) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for {
			message, err := s.Receive(ctx)
			if err != nil && (errors.Is(err, ErrClosed) || ctx.Err() != nil) || !yield(message, err) {
				return
			}
		}
	}
}

// Latest gives the newest message so far, again and again, or nil. It discards those that wait.
func (s *Subscription[T]) Latest() (*T, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	batch := (*C.rozen_batch)(s.batch.pointer)
	s.taken = nil
	if err := s.check(C.rozen_latest(s.native(), batch)); err != nil || batch.count == 0 {
		return nil, err
	}
	message := new(T)
	if err := s.read(batch.samples, message, nil); err != nil {
		return nil, err
	}
	return message, nil
}

func (s *Subscription[T]) take(message *T, info *Info) (bool, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	if len(s.taken) == 0 || s.isClosed.Load() {
		batch := (*C.rozen_batch)(s.batch.pointer)
		s.taken = nil
		var timeout C.int64_t
		if s.isBusy.Load() {
			timeout = C.int64_t(shortWait)
		}
		if err := s.check(C.rozen_take(s.native(), timeout, batch)); err != nil || batch.count == 0 {
			s.isBusy.Store(false)
			return false, err
		}
		s.taken = unsafe.Slice(batch.samples, batch.count)
	}
	sample := &s.taken[0]
	s.taken = s.taken[1:]
	return true, s.read(sample, message, info)
}

func (s *Subscription[T]) read(sample *C.rozen_sample, message *T, info *Info) error {
	defer runtime.KeepAlive(s.batch)
	if info != nil {
		*info = Info{idOf(&sample.publisher), int64(sample.sequence), time.Unix(0, int64(sample.source_time)), time.Unix(0, int64(sample.receive_time))}
	}
	s.pieces = piecesOf(s.pieces[:0], &sample.payload)
	return s.decode(s.pieces, message)
}

func idOf(bytes *[16]C.uint8_t) [16]byte { return *(*[16]byte)(unsafe.Pointer(bytes)) }

// Statistics count a subscription's messages, and its publishers.
type Statistics struct {
	Received  uint64
	Dropped   uint64 // Pushed out of the queue.
	Lost      uint64 // Never arrived.
	Expired   uint64 // Outlived their lifespan.
	Malformed uint64 // Could not be converted from the distro's layout.

	Publishers uint64
}

// Statistics are as of now.
func (s *Subscription[T]) Statistics() (Statistics, error) {
	var c C.rozen_statistics
	err := s.check(C.rozen_statistics_get(s.native(), &c))
	return Statistics{uint64(c.received), uint64(c.dropped), uint64(c.lost), uint64(c.expired), uint64(c.malformed), uint64(c.publishers)}, err
}
