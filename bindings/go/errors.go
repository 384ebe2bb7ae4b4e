package rozen

// #cgo pkg-config: rozen
// #include "native.h"
import "C"

import (
	"context"
	"errors"
	"unsafe"

	"rozen/cdr"
)

// The kinds of failure, for errors.Is.
var (
	ErrInvalidArgument = errors.New("invalid argument")
	ErrBadDefinition   = errors.New("bad definition")
	ErrUnknownType     = errors.New("unknown type")
	ErrTypeMismatch    = errors.New("type mismatch")
	ErrBadPayload      = cdr.ErrBadPayload
	ErrBadValue        = cdr.ErrBadValue
	ErrLimitExceeded   = errors.New("limit exceeded")
	ErrNoRouter        = errors.New("no router")
	ErrTransport       = errors.New("transport error")
	// ErrTimeout leaves open whether a request was carried out.
	ErrTimeout     = context.DeadlineExceeded
	ErrNotFound    = errors.New("not found")
	ErrNoServer    = errors.New("no server")
	ErrServerLost  = errors.New("server lost")
	ErrRefused     = errors.New("refused")
	ErrUnknownGoal = errors.New("unknown goal")
	ErrClosed      = errors.New("closed")
)

// In the order of rozen_status.
var kinds = [...]error{
	ErrInvalidArgument, ErrBadDefinition, ErrUnknownType, ErrTypeMismatch, ErrBadPayload,
	ErrBadValue, ErrLimitExceeded, ErrNoRouter, ErrTransport, ErrTimeout, ErrNotFound, ErrNoServer,
	ErrServerLost, ErrRefused, ErrUnknownGoal, ErrClosed,
}

type failure struct {
	kind    error
	message string
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

func check(e *C.rozen_error) error {
	if e == nil {
		return nil
	}
	defer C.rozen_free(unsafe.Pointer(e))
	return &failure{kinds[e.status-1], C.GoString(e.message)}
}
