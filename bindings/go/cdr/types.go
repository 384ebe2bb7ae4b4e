// Package cdr is what the code from `rozen gen --lang go` stands on. It does not need cgo.
package cdr

import "errors"

// Type names a message, service or action. A standard one of Jazzy has no Definition.
type Type struct {
	Name, Definition string
}

// Message is a pointer to a generated struct.
type Message interface {
	ROSType() Type
	// SetDefaults gives each field its default in ROS, which is not always Go's zero.
	SetDefaults()
	EncodeCDR(*Writer)
	DecodeCDR(*Reader)
}

// Pointer lets a generic function go from a generated struct to its methods.
type Pointer[T any] interface {
	*T
	Message
}

// Service is a generated service type.
type Service[Request, Response any] struct{ Type }

// Action is a generated action type.
type Action[Goal, Result, Feedback any] struct{ Type }

// These are also rozen.ErrBadPayload and rozen.ErrBadValue.
var (
	ErrBadPayload = errors.New("bad payload")
	ErrBadValue   = errors.New("bad value")
)

// New returns a message with its defaults.
func New[T any, P Pointer[T]]() *T {
	message := new(T)
	P(message).SetDefaults()
	return message
}

const headerSize = 4
