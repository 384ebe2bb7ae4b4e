package rozen

// #include "native.h"
// void rozenOnParameter(void*, char*, rozen_value*);
import "C"

import (
	"context"
	"fmt"
	"slices"
	"unsafe"
)

// Value is what a parameter can be. One that is read is never an int, but an int64.
type Value interface {
	bool | int | int64 | float64 | string | []byte | []bool | []int64 | []float64 | []string
}

// Parameters are a node's own, or another's, for whose reply each call waits.
type Parameters struct {
	handle   *Handle
	isRemote bool
}

// RemoteParameters gives those of the node with that name. They last as long as this node.
func (n *Node) RemoteParameters(node string) (*Parameters, error) {
	var memory arena
	defer memory.free()
	return n.openParameters(memory.text(node))
}

func (n *Node) openParameters(owner *C.char) (*Parameters, error) {
	var opened *C.rozen_parameters
	if err := n.check(C.rozen_parameters_open(n.native(), owner, &opened)); err != nil {
		return nil, err
	}
	return &Parameters{adopt(n.Handle, opened, nil), owner != nil}, nil
}

func (p *Parameters) native() *C.rozen_parameters { return (*C.rozen_parameters)(p.handle.pointer) }

// ParameterOptions describe a parameter.
type ParameterOptions struct {
	Description string
	ReadOnly    bool
	// Range is the least and the most: a []int64 or a []float64 of two.
	Range any
}

// Declare gives the value in effect, which may be an override.
func (n *Node) Declare[T Value](name string, standard T, options *ParameterOptions) (T, error) {
	p, chosen := n.Parameters, orDefaults(options)
	value, err := p.call(context.Background(), func(memory *arena, result **C.rozen_value) error {
		bounds, err := nativeValue(memory, chosen.Range)
		if err != nil {
			return err
		}
		value, _ := nativeValue(memory, standard)
		described := C.rozen_parameter_options{description: memory.text(chosen.Description), _range: bounds, read_only: C.bool(chosen.ReadOnly)}
		return p.handle.check(C.rozen_parameter_declare(p.native(), memory.text(name), &value, &described, result))
	})
	if err != nil {
		return standard, err
	}
	if _, isInt := any(standard).(int); isInt {
		value = int(value.(int64))
	}
	return value.(T), nil
}

// Get gives a Value, or nil if the parameter is not set.
func (p *Parameters) Get(ctx context.Context, name string) (any, error) {
	return p.call(ctx, func(memory *arena, result **C.rozen_value) error {
		return p.handle.check(C.rozen_parameter_get(p.native(), memory.text(name), result))
	})
}

// Set fails with ErrBadValue if the node refuses.
func (p *Parameters) Set[T Value](ctx context.Context, name string, value T) error {
	// The call may outlast this one.
	var kept arena
	converted, _ := nativeValue(&kept, value)
	copied := goValue(&converted)
	kept.free()
	_, err := p.call(ctx, func(memory *arena, _ **C.rozen_value) error {
		converted, _ := nativeValue(memory, copied)
		return p.handle.check(C.rozen_parameter_set(p.native(), memory.text(name), &converted))
	})
	return err
}

// Names lists them all.
func (p *Parameters) Names(ctx context.Context) ([]string, error) {
	names, err := p.call(ctx, func(_ *arena, result **C.rozen_value) error {
		return p.handle.check(C.rozen_parameter_names(p.native(), result))
	})
	list, _ := names.([]string)
	return list, err
}

// Watch calls back for each new value.
func (p *Parameters) Watch(onChange func(name string, value any)) (*Handle, error) {
	user := (&callbacks{onParameter: func(name string, value *C.rozen_value) { onChange(name, goValue(value)) }}).user()
	var watch *C.rozen_handle
	if err := p.handle.check(C.rozen_parameters_watch(p.native(), (*[0]byte)(C.rozenOnParameter), user, &watch)); err != nil {
		return nil, err
	}
	return adopt(p.handle, watch, nil), nil
}

func (p *Parameters) call(ctx context.Context, ask func(*arena, **C.rozen_value) error) (any, error) {
	run := func() (any, error) {
		var memory arena
		defer memory.free()
		var result *C.rozen_value
		if err := ask(&memory, &result); err != nil || result == nil {
			return nil, err
		}
		defer C.rozen_free(unsafe.Pointer(result))
		return goValue(result), nil
	}
	if p.isRemote {
		return aside(ctx, run)
	}
	return run()
}

func valueOf[T any](memory *arena, kind C.rozen_value_type, elements ...T) C.rozen_value {
	return C.rozen_value{_type: kind, elements: unsafe.Pointer(copyOf(memory, elements)), count: C.size_t(len(elements))}
}

func textsOf(memory *arena, kind C.rozen_value_type, texts ...string) C.rozen_value {
	elements := make([]C.rozen_bytes, len(texts))
	for i, text := range texts {
		elements[i] = C.rozen_bytes{data: (*C.uint8_t)(copyOf(memory, []byte(text))), size: C.size_t(len(text))}
	}
	return valueOf(memory, kind, elements...)
}

func nativeValue(memory *arena, value any) (C.rozen_value, error) {
	switch v := value.(type) {
	case nil:
		return C.rozen_value{}, nil
	case bool:
		return valueOf(memory, C.ROZEN_BOOL, v), nil
	case int:
		return valueOf(memory, C.ROZEN_INTEGER, int64(v)), nil
	case int64:
		return valueOf(memory, C.ROZEN_INTEGER, v), nil
	case float64:
		return valueOf(memory, C.ROZEN_DOUBLE, v), nil
	case string:
		return textsOf(memory, C.ROZEN_STRING, v), nil
	case []byte:
		return valueOf(memory, C.ROZEN_BYTE_ARRAY, v...), nil
	case []bool:
		return valueOf(memory, C.ROZEN_BOOL_ARRAY, v...), nil
	case []int64:
		return valueOf(memory, C.ROZEN_INTEGER_ARRAY, v...), nil
	case []float64:
		return valueOf(memory, C.ROZEN_DOUBLE_ARRAY, v...), nil
	case []string:
		return textsOf(memory, C.ROZEN_STRING_ARRAY, v...), nil
	}
	return C.rozen_value{}, &failure{ErrBadValue, fmt.Sprintf("a %T is no rozen.Value", value)}
}

func elementsOf[T any](value *C.rozen_value) []T {
	return slices.Clone(unsafe.Slice((*T)(value.elements), value.count))
}

func stringsOf(value *C.rozen_value) (texts []string) {
	for _, text := range elementsOf[C.rozen_bytes](value) {
		texts = append(texts, string(bytesOf(text)))
	}
	return texts
}

func goValue(value *C.rozen_value) any {
	switch value._type {
	case C.ROZEN_BOOL:
		return elementsOf[bool](value)[0]
	case C.ROZEN_INTEGER:
		return elementsOf[int64](value)[0]
	case C.ROZEN_DOUBLE:
		return elementsOf[float64](value)[0]
	case C.ROZEN_STRING:
		return stringsOf(value)[0]
	case C.ROZEN_BYTE_ARRAY:
		return elementsOf[byte](value)
	case C.ROZEN_BOOL_ARRAY:
		return elementsOf[bool](value)
	case C.ROZEN_INTEGER_ARRAY:
		return elementsOf[int64](value)
	case C.ROZEN_DOUBLE_ARRAY:
		return elementsOf[float64](value)
	case C.ROZEN_STRING_ARRAY:
		return stringsOf(value)
	}
	return nil
}
