package rozen

// #include <stdlib.h>
// #include "native.h"
// void rozenRelease(void*);
// void rozenCall(void*);
import "C"

import (
	"context"
	"runtime/cgo"
	"sync"
	"unsafe"
)

// callbacks are what the library may call for one handle.
type callbacks struct {
	call        func()
	release     func()
	onEvent     func(*C.rozen_event)
	onRequest   func(*C.rozen_payload, *C.rozen_responder)
	onGoal      func(*C.rozen_payload) bool
	onAccepted  func(*C.rozen_task)
	onCancel    func(GoalID) bool
	onFeedback  func(*C.rozen_payload)
	onParameter func(string, *C.rozen_value)
}

// user must be passed to exactly one call, which releases it.
func (c *callbacks) user() C.rozen_user {
	cell := C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))
	*(*cgo.Handle)(cell) = cgo.NewHandle(c)
	return C.rozen_user{data: cell, release: (*[0]byte)(C.rozenRelease)}
}

func callbacksAt(cell unsafe.Pointer) *callbacks { return (*cgo.Handle)(cell).Value().(*callbacks) }

//export rozenRelease
func rozenRelease(cell unsafe.Pointer) {
	if release := callbacksAt(cell).release; release != nil {
		release()
	}
	(*cgo.Handle)(cell).Delete()
	C.free(cell)
}

//export rozenCall
func rozenCall(cell unsafe.Pointer) { callbacksAt(cell).call() }

//export rozenOnEvent
func rozenOnEvent(cell unsafe.Pointer, event *C.rozen_event) { callbacksAt(cell).onEvent(event) }

//export rozenOnRequest
func rozenOnRequest(cell unsafe.Pointer, request *C.rozen_payload, responder *C.rozen_responder) {
	callbacksAt(cell).onRequest(request, responder)
}

//export rozenOnGoal
func rozenOnGoal(cell unsafe.Pointer, goal *C.rozen_payload) C.bool {
	return C.bool(callbacksAt(cell).onGoal(goal))
}

//export rozenOnAccepted
func rozenOnAccepted(cell unsafe.Pointer, task *C.rozen_task) { callbacksAt(cell).onAccepted(task) }

//export rozenOnCancel
func rozenOnCancel(cell unsafe.Pointer, id *C.uint8_t) C.bool {
	return C.bool(callbacksAt(cell).onCancel(*(*GoalID)(unsafe.Pointer(id))))
}

//export rozenOnFeedback
func rozenOnFeedback(cell unsafe.Pointer, feedback *C.rozen_payload) {
	callbacksAt(cell).onFeedback(feedback)
}

//export rozenOnParameter
func rozenOnParameter(cell unsafe.Pointer, name *C.char, value *C.rozen_value) {
	callbacksAt(cell).onParameter(C.GoString(name), value)
}

// signal is something that the library tells once each time it is asked. Waiters share one request,
// so those that give up leave no pile of them.
type signal struct {
	mutex sync.Mutex
	fired chan struct{}
	ask   func(wake *C.rozen_wake, user C.rozen_user) error
}

// next gives a channel that is closed when it next happens.
func (s *signal) next() (<-chan struct{}, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	select {
	case <-s.fired:
	default:
		if s.fired != nil {
			return s.fired, nil
		}
	}
	fired := make(chan struct{})
	if err := s.ask((*C.rozen_wake)(C.rozenCall), (&callbacks{call: func() { close(fired) }}).user()); err != nil {
		return nil, err
	}
	s.fired = fired
	return fired, nil
}

func (s *signal) wait(ctx context.Context) error {
	fired, err := s.next()
	if err != nil {
		return err
	}
	return await(ctx, fired)
}

func await(ctx context.Context, fired <-chan struct{}) error {
	select {
	case <-fired:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// aside runs a call that ends by itself within seconds, and that nothing can interrupt.
func aside[T any](ctx context.Context, call func() (T, error)) (none T, err error) {
	if err = ctx.Err(); err != nil {
		return none, err
	}
	var result T
	var failed error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, failed = call()
	}()
	if err = await(ctx, done); err != nil {
		return none, err
	}
	return result, failed
}
