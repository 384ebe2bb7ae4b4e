package cdr

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf16"
	"unsafe"
)

const (
	mostPadding = 8
	bulkBytes   = 16 << 10
)

// Writer makes little-endian CDR. Its first error sticks.
type Writer struct {
	buffer []byte
	origin int // Where in the buffer position 0 would be, if the borrowed arrays were in it.
	// Large arrays that were left where they are.
	borrowed  []loan
	mayBorrow bool
	pieces    [][]byte
	err       error
}

type loan struct {
	offset int
	bytes  []byte
}

var writers = sync.Pool{New: func() any { return new(Writer) }}

// Append appends the message's payload to the buffer.
func Append(buffer []byte, message Message) ([]byte, error) {
	w := writers.Get().(*Writer)
	own := w.buffer
	w.start(buffer, false)
	message.EncodeCDR(w)
	payload, err := w.buffer, w.err
	w.buffer = own
	writers.Put(w)
	if err != nil {
		return buffer, err
	}
	return payload, nil
}

// Lend passes the message's payload to use, in pieces that last until that returns. Large arrays
// are not copied.
func Lend(message Message, use func(pieces [][]byte) error) error {
	w := writers.Get().(*Writer)
	defer w.release()
	w.start(w.buffer[:0], true)
	if message.EncodeCDR(w); w.err != nil {
		return w.err
	}
	done := 0
	for _, one := range w.borrowed {
		w.pieces = append(w.pieces, w.buffer[done:one.offset], one.bytes)
		done = one.offset
	}
	w.pieces = append(w.pieces, w.buffer[done:])
	return use(w.pieces)
}

func (w *Writer) start(buffer []byte, mayBorrow bool) {
	w.buffer = append(buffer, 0, 1, 0, 0)
	w.origin, w.mayBorrow, w.err = len(w.buffer), mayBorrow, nil
}

func (w *Writer) release() {
	clear(w.borrowed)
	clear(w.pieces)
	w.borrowed, w.pieces = w.borrowed[:0], w.pieces[:0]
	writers.Put(w)
}

// extend gives room for size bytes of numbers of that width, after zeroed padding.
func (w *Writer) extend(size, width int) unsafe.Pointer {
	used := len(w.buffer)
	if cap(w.buffer)-used <= size+mostPadding {
		w.buffer = slices.Grow(w.buffer, size+2*mostPadding)
	}
	end := unsafe.Add(unsafe.Pointer(unsafe.SliceData(w.buffer)), used)
	*(*[mostPadding]byte)(end) = [mostPadding]byte{}
	padding := (w.origin - used) & (width - 1)
	w.buffer = w.buffer[:used+padding+size]
	return unsafe.Add(end, padding)
}

// Write is for generated code: T must be nothing but numbers of that width.
func Write[T any](w *Writer, value *T, width int) {
	*(*T)(w.extend(int(unsafe.Sizeof(*value)), width)) = *value
}

// WriteSlice writes a sequence of the same.
func WriteSlice[T any](w *Writer, elements []T, width int) {
	w.Count(len(elements))
	bytes := bytesOf(elements)
	if w.mayBorrow && len(bytes) >= bulkBytes {
		w.extend(0, width)
		w.borrowed = append(w.borrowed, loan{len(w.buffer), bytes})
		w.origin -= len(bytes)
	} else if len(bytes) != 0 {
		w.extend(0, width)
		w.buffer = append(w.buffer, bytes...)
	}
}

func bytesOf[T any](elements []T) []byte {
	first := unsafe.SliceData(elements)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), len(elements)*int(unsafe.Sizeof(*first)))
}

// Count starts a sequence.
func (w *Writer) Count(count int) {
	if int(uint32(count)) != count {
		w.Bound(count, 1<<31-1, "a sequence")
	}
	*(*uint32)(w.extend(4, 4)) = uint32(count)
}

// Bound fails if a sequence or a string is too long for its field.
func (w *Writer) Bound(length, most int, field string) {
	if length > most && w.err == nil {
		w.err = fmt.Errorf("%w: %s has the length %d, over its bound of %d", ErrBadValue, field, length, most)
	}
}

func (w *Writer) Bool(value bool) { *(*bool)(w.extend(1, 1)) = value }

func (w *Writer) String(text string) {
	size := len(text) + 1
	start := w.extend(4+size, 4)
	*(*uint32)(start) = uint32(size)
	characters := unsafe.Slice((*byte)(unsafe.Add(start, 4)), size)
	characters[copy(characters, text)] = 0
}

func (w *Writer) WString(text string) {
	units := utf16.Encode([]rune(text))
	w.Count(len(units))
	for _, unit := range units {
		*(*uint32)(w.extend(4, 4)) = uint32(unit)
	}
}

// Units is the length of a wstring.
func Units(text string) int { return len(utf16.Encode([]rune(text))) }
