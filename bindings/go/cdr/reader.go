package cdr

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf16"
	"unsafe"
)

// Reader reads CDR of either byte order across the pieces of a payload. After its first error it
// reads nothing more.
type Reader struct {
	// Positions count from the end of the header.
	position int
	size     int
	piece    []byte
	start    int // The position of the piece.
	limit    int // Where it ends; 0 if the bytes need swapping, or after an error.
	rest     [][]byte
	swaps    bool
	err      error
}

var readers = sync.Pool{New: func() any { return new(Reader) }}

// Decode overwrites the message, and reuses the memory of its slices. It keeps no part of the
// payload.
func Decode(payload []byte, message Message) error { return decode(payload, nil, message) }

// DecodePieces does the same for a payload in pieces.
func DecodePieces(pieces [][]byte, message Message) error {
	if len(pieces) == 0 {
		return Decode(nil, message)
	}
	return decode(pieces[0], pieces[1:], message)
}

func decode(first []byte, rest [][]byte, message Message) error {
	r := readers.Get().(*Reader)
	r.piece, r.rest, r.start, r.position, r.size = first, rest, -headerSize, 0, len(first)-headerSize
	for _, piece := range rest {
		r.size += len(piece)
	}
	if len(first) >= headerSize && first[0] == 0 && first[1] == 1 {
		r.limit = len(first) - headerSize
	} else {
		r.readUnusualHeader()
	}
	message.DecodeCDR(r)
	err := r.err
	r.piece, r.rest, r.limit, r.swaps, r.err = nil, nil, 0, false, nil
	readers.Put(r)
	if err != nil {
		return fmt.Errorf("%w: it is no %s: %w", ErrBadPayload, message.ROSType().Name, err)
	}
	return nil
}

func (r *Reader) readUnusualHeader() {
	var header [headerSize]byte
	r.position = -headerSize
	r.readSlowly(header[:], 1)
	if header[0] != 0 || header[1] > 1 {
		r.fail("it starts with % x, which is not plain CDR", header[:2])
	}
	if header[1] == 0 {
		r.swaps, r.limit = true, 0
	}
}

func (r *Reader) fail(format string, arguments ...any) {
	if r.err == nil {
		r.err, r.limit = fmt.Errorf(format, arguments...), 0
	}
}

// take passes size bytes, at least one, and points to them. It is nil if they need readSlowly.
func (r *Reader) take(size, width int) unsafe.Pointer {
	begin := (r.position + width - 1) & -width
	if begin+size > r.limit {
		return nil
	}
	r.position = begin + size
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(r.piece)), begin-r.start)
}

func (r *Reader) readSlowly(out []byte, width int) {
	begin := (r.position + width - 1) & -width
	if begin+len(out) > r.size {
		r.fail("it ends after %d bytes, where at least %d are needed", headerSize+r.size, headerSize+begin+len(out))
	}
	if r.err != nil {
		clear(out)
		return
	}
	for done := 0; done < len(out); done += copy(out[done:], r.piece[begin+done-r.start:]) {
		for begin+done >= r.start+len(r.piece) {
			r.start, r.piece, r.rest = r.start+len(r.piece), r.rest[0], r.rest[1:]
		}
	}
	r.position = begin + len(out)
	if !r.swaps {
		r.limit = r.start + len(r.piece)
	} else if width > 1 {
		for number := range slices.Chunk(out, width) {
			slices.Reverse(number)
		}
	}
}

// Read is for generated code: T must be nothing but numbers of that width.
func Read[T any](r *Reader, value *T, width int) {
	size := int(unsafe.Sizeof(*value))
	if source := r.take(size, width); source != nil {
		*value = *(*T)(source)
	} else {
		r.readSlowly(unsafe.Slice((*byte)(unsafe.Pointer(value)), size), width)
	}
}

// ReadSlice reads a sequence of the same. A bound of 0 is none.
func ReadSlice[T any](r *Reader, elements *[]T, width, bound int) {
	size := int(unsafe.Sizeof(*new(T)))
	Resize(r, elements, size, bound)
	if bytes := bytesOf(*elements); len(bytes) == 0 {
		return
	} else if source := r.take(len(bytes), width); source != nil {
		copy(bytes, unsafe.Slice((*byte)(source), len(bytes)))
	} else {
		r.readSlowly(bytes, width)
	}
}

// Resize starts a sequence whose elements each take at least leastSize bytes.
func Resize[T any](r *Reader, elements *[]T, leastSize, bound int) {
	if count := r.count(leastSize, bound); count <= cap(*elements) {
		*elements = (*elements)[:count]
	} else {
		*elements = make([]T, count)
	}
}

func (r *Reader) count(leastSize, bound int) int {
	var number uint32
	if source := r.take(4, 4); source != nil {
		number = *(*uint32)(source)
	} else {
		Read(r, &number, 4)
	}
	count, remaining := int(number), r.size-r.position
	if count != 0 && (leastSize > remaining || count*leastSize > remaining || (bound != 0 && count > bound)) {
		r.fail("a length of %d is over its bound, or too long for the %d bytes that remain", count, remaining)
		return 0
	}
	return count
}

func (r *Reader) Bool(value *bool) {
	var number uint8
	Read(r, &number, 1)
	*value = number != 0
}

// String keeps the bytes as they are, also if they are not UTF-8.
func (r *Reader) String(text *string) {
	var bytes []byte
	position := r.position
	if length := r.take(4, 4); length != nil && *(*uint32)(length) != 0 && r.position+int(*(*uint32)(length)) <= r.limit {
		bytes = unsafe.Slice((*byte)(unsafe.Add(length, 4)), *(*uint32)(length))
		r.position += len(bytes)
	} else {
		r.position = position
		bytes = r.unusualString()
	}
	if last := len(bytes) - 1; last >= 0 && bytes[last] == 0 {
		bytes = bytes[:last]
	}
	if *text != string(bytes) {
		*text = string(bytes)
	}
}

func (r *Reader) unusualString() []byte {
	size := r.count(1, 0)
	if size == 0 {
		return nil
	}
	bytes := make([]byte, size)
	r.readSlowly(bytes, 1)
	return bytes
}

func (r *Reader) WString(text *string) {
	units := make([]uint16, r.count(4, 0))
	for i := range units {
		var wide uint32
		Read(r, &wide, 4)
		if wide > 0xFFFF {
			r.fail("a wstring holds %#x, which is no UTF-16 code unit", wide)
		}
		units[i] = uint16(wide)
	}
	*text = string(utf16.Decode(units))
}
