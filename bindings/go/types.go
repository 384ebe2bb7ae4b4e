package rozen

// #include "native.h"
import "C"

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"time"
	"unsafe"

	"rozen/cdr"
)

// Type is a type that is known at run time, for raw endpoints and JSON.
type Type struct {
	Name, Hash string
	object     *object
}

func typeFrom(source func(*arena, **C.rozen_type) error) (*Type, error) {
	var memory arena
	defer memory.free()
	var made *C.rozen_type
	if err := source(&memory, &made); err != nil {
		return nil, err
	}
	return &Type{C.GoString(made.name), C.GoString(made.hash), own(made)}, nil
}

func (t *Type) native() *C.rozen_type {
	if t == nil || t.object == nil {
		return nil
	}
	return (*C.rozen_type)(t.object.pointer)
}

// FindType looks a name up among the standard types and the Context's folders.
func (c *Context) FindType(name string) (*Type, error) {
	return typeFrom(func(memory *arena, made **C.rozen_type) error {
		return c.check(C.rozen_type_find(c.native(), memory.text(name), made))
	})
}

// AnnouncedType has no layout, so it can only pass payloads on.
func AnnouncedType(name, hash string) (*Type, error) {
	return typeFrom(func(memory *arena, made **C.rozen_type) error {
		return check(C.rozen_type_announced(memory.text(name), memory.text(hash), made))
	})
}

// TopicType waits for a publisher and gives its type, for which its node is asked if need be.
func (n *Node) TopicType(ctx context.Context, topic string) (*Type, error) {
	for {
		found, err := aside(ctx, func() (*Type, error) {
			return typeFrom(func(memory *arena, made **C.rozen_type) error {
				return n.check(C.rozen_type_of(n.native(), C.ROZEN_PUBLISHER, memory.text(topic), C.int64_t(100*time.Millisecond), made))
			})
		})
		if !errors.Is(err, ErrNotFound) || n.isClosed.Load() {
			return found, err
		}
	}
}

func parseType(generated cdr.Type) (*Type, error) {
	return typeFrom(func(memory *arena, made **C.rozen_type) error {
		var definition *C.char
		if generated.Definition != "" {
			definition = memory.text(generated.Definition)
		}
		return check(C.rozen_type_parse(memory.text(generated.Name), definition, made))
	})
}

// ToJSON gives a payload as the command line prints it.
func (t *Type) ToJSON(payload []byte) ([]byte, error) {
	var pins runtime.Pinner
	defer pins.Unpin()
	slices := pinned(&pins, [][]byte{payload})
	pins.Pin(&slices[0])
	whole := C.rozen_payload{slices: &slices[0], slice_count: 1, size: slices[0].size}
	var text *C.rozen_bytes
	return t.collect(C.rozen_to_json(t.native(), &whole, &text), &text)
}

// FromJSON makes a payload of JSON or YAML.
func (t *Type) FromJSON(text []byte) ([]byte, error) {
	var memory arena
	defer memory.free()
	var payload *C.rozen_bytes
	return t.collect(C.rozen_from_json(t.native(), memory.text(string(text)), &payload), &payload)
}

func (t *Type) collect(e *C.rozen_error, result **C.rozen_bytes) ([]byte, error) {
	runtime.KeepAlive(t)
	if err := check(e); err != nil {
		return nil, err
	}
	defer C.rozen_free(unsafe.Pointer(*result))
	return bytes.Clone(bytesOf(**result)), nil
}

func pinned(pins *runtime.Pinner, pieces [][]byte) []C.rozen_bytes {
	slices := make([]C.rozen_bytes, len(pieces))
	for i, piece := range pieces {
		if len(piece) != 0 {
			pins.Pin(&piece[0])
			slices[i].data, slices[i].size = dataOf(piece)
		}
	}
	return slices
}

// open makes an endpoint of the node, from a name and a type.
func open[T any](n *Node, name string, t *Type, call func(*C.char, *C.rozen_type, **T) *C.rozen_error) (*T, error) {
	defer runtime.KeepAlive(t)
	var memory arena
	defer memory.free()
	var opened *T
	err := n.check(call(memory.text(name), t.native(), &opened))
	return opened, err
}

// codec holds a generated struct's methods, so that an endpoint needs no parameter for its pointer.
type codec[T any] func(*T) cdr.Message

func codecOf[T any, P cdr.Pointer[T]]() codec[T] {
	return func(message *T) cdr.Message { return P(message) }
}

func (c codec[T]) decode(payload *C.rozen_payload) (*T, error) {
	message := new(T)
	if err := cdr.DecodePieces(piecesOf(nil, payload), c(message)); err != nil {
		return nil, err
	}
	return message, nil
}

// encode takes nil for a message of defaults.
func (c codec[T]) encode(message *T) ([]byte, error) {
	if message == nil {
		message = new(T)
		c(message).SetDefaults()
	}
	return cdr.Append(nil, c(message))
}
