package rozen

// #include <stdlib.h>
// #include "native.h"
import "C"

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"
)

// object frees its C pointer once nothing can use that any more.
type object struct {
	pointer unsafe.Pointer
}

func own[T any](pointer *T) *object {
	made := &object{unsafe.Pointer(pointer)}
	runtime.AddCleanup(made, func(pointer unsafe.Pointer) { C.rozen_free(pointer) }, made.pointer)
	return made
}

// check keeps the object alive through the call that gave e.
func (o *object) check(e *C.rozen_error) error {
	runtime.KeepAlive(o)
	return check(e)
}

// Handle is what can be closed. Its parent keeps it until then.
type Handle struct {
	*object
	parent   *Handle
	isClosed atomic.Bool
	windDown windDown
	mutex    sync.Mutex
	children map[*Handle]struct{}
}

var process Handle

// windDown stops a handle's work before anything above it is closed. It may give a channel that is
// closed when that work has cleaned up.
type windDown func() <-chan struct{}

const longestCleanUp = 2 * time.Second

func adopt[T any](parent *Handle, pointer *T, windDown windDown) *Handle {
	child := &Handle{object: own(pointer), parent: parent, windDown: windDown}
	parent.mutex.Lock()
	if parent.children == nil {
		parent.children = map[*Handle]struct{}{}
	}
	parent.children[child] = struct{}{}
	parent.mutex.Unlock()
	if parent.isClosed.Load() {
		child.Close()
	}
	return child
}

// Close ends the handle, its waits, and all that was made from it. When it returns, none of their
// callbacks is running, unless that is the caller. It never fails.
//
// Goals are aborted first, and get up to 2 s to clean up. So from a goal, use `go node.Close()`.
func (h *Handle) Close() error {
	patience, stop := context.WithTimeout(context.Background(), longestCleanUp)
	defer stop()
	for _, cleanedUp := range h.windDownAll() {
		_ = await(patience, cleanedUp)
	}
	h.shut()
	return nil
}

func (h *Handle) shut() {
	h.isClosed.Store(true)
	C.rozen_close(h.pointer)
	for _, child := range h.listChildren() {
		child.shut()
	}
	h.parent.mutex.Lock()
	defer h.parent.mutex.Unlock()
	delete(h.parent.children, h)
}

func (h *Handle) windDownAll() (pending []<-chan struct{}) {
	if h.windDown != nil && !h.isClosed.Load() {
		if cleanedUp := h.windDown(); cleanedUp != nil {
			pending = append(pending, cleanedUp)
		}
	}
	for _, child := range h.listChildren() {
		pending = append(pending, child.windDownAll()...)
	}
	return pending
}

func (h *Handle) listChildren() []*Handle {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Collect(maps.Keys(h.children))
}

// arena holds the C memory of one call's arguments.
type arena []unsafe.Pointer

func (a *arena) free() {
	for _, pointer := range *a {
		C.free(pointer)
	}
}

// text spells out a zero byte, at which C would cut a name in silence.
func (a *arena) text(text string) *C.char {
	copied := C.CString(strings.ReplaceAll(text, "\x00", `\0`))
	*a = append(*a, unsafe.Pointer(copied))
	return copied
}

// copyOf takes elements that hold no Go pointer.
func copyOf[T any](a *arena, elements []T) *T {
	if len(elements) == 0 {
		return nil
	}
	memory := C.calloc(C.size_t(len(elements)), C.size_t(unsafe.Sizeof(elements[0])))
	*a = append(*a, memory)
	copy(unsafe.Slice((*T)(memory), len(elements)), elements)
	return (*T)(memory)
}

func orDefaults[T any](options *T) *T {
	if options == nil {
		return new(T)
	}
	return options
}

func bytesOf(bytes C.rozen_bytes) []byte {
	return unsafe.Slice((*byte)(bytes.data), bytes.size)
}

func dataOf(bytes []byte) (*C.uint8_t, C.size_t) {
	return (*C.uint8_t)(unsafe.SliceData(bytes)), C.size_t(len(bytes))
}

// piecesOf appends slices of C's memory.
func piecesOf(pieces [][]byte, payload *C.rozen_payload) [][]byte {
	for _, slice := range unsafe.Slice(payload.slices, payload.slice_count) {
		pieces = append(pieces, bytesOf(slice))
	}
	return pieces
}
