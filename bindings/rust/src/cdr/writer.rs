use super::{Field, HEADER_SIZE, Plain, copy_short};
use crate::{Error, ErrorKind, Result, sys};

const MOST_PADDING: usize = 8;
const BULK_BYTES: usize = 16 << 10;

/// Makes little-endian CDR.
///
/// A write of bytes might change any memory whose address has been given away, as far as a compiler
/// knows. So the rare paths never get the writer, which then stays in registers.
pub struct Writer<'a, 'o> {
    room: Room,
    /// Counts from the end of the header.
    position: usize,
    /// How much of that is not in the buffer.
    borrowed_size: usize,
    /// Large arrays that were left where they are, each with its place in the buffer.
    borrowed: Option<&'o mut Vec<(usize, &'a [u8])>>,
    buffer: &'o mut Vec<u8>,
    error: &'o mut Option<Error>,
}

#[derive(Clone, Copy)]
struct Room {
    /// Where position 0 would be, if the borrowed arrays were in the buffer. It may lie outside.
    origin: *mut u8,
    /// The position at which the buffer ends.
    limit: usize,
}

impl Room {
    /// The buffer has room for a header.
    #[inline(always)]
    fn of(buffer: &mut Vec<u8>, borrowed_size: usize) -> Self {
        let body = buffer.as_mut_ptr().wrapping_add(HEADER_SIZE);
        Self {
            origin: body.wrapping_sub(borrowed_size),
            limit: buffer.capacity() - HEADER_SIZE + borrowed_size,
        }
    }
}

/// # Safety
/// The first `length` bytes must have been written.
#[cold]
#[inline(never)]
unsafe fn grow(buffer: &mut Vec<u8>, length: usize, more: usize) {
    // SAFETY: the caller's.
    unsafe { buffer.set_len(length) };
    buffer.reserve(more);
}

#[cold]
#[inline(never)]
fn refuse(error: &mut Option<Error>, length: usize, most: usize, field: &str) {
    let reason = format!("{field} has the length {length}, over its bound of {most}");
    error.get_or_insert(Error::new(ErrorKind::BadValue, reason));
}

/// Replaces the buffer's contents with the payload, less what it lists in `borrowed`.
#[inline(always)]
pub(super) fn write<'a, T: Field>(
    message: &'a T,
    buffer: &mut Vec<u8>,
    borrowed: Option<&mut Vec<(usize, &'a [u8])>>,
) -> Result<()> {
    let mut error = None;
    // SAFETY: there is room for the header, and a writer leaves no gap.
    unsafe {
        if buffer.capacity() < HEADER_SIZE {
            grow(buffer, 0, HEADER_SIZE);
        }
        let room = Room::of(buffer, 0);
        room.origin
            .sub(HEADER_SIZE)
            .cast::<[u8; HEADER_SIZE]>()
            .write([0, 1, 0, 0]);
        let mut writer = Writer {
            room,
            position: 0,
            borrowed_size: 0,
            borrowed,
            buffer,
            error: &mut error,
        };
        message.write(&mut writer);
        writer.buffer.set_len(writer.length());
    }
    error.map_or(Ok(()), Err)
}

/// Gives `send` the payload in pieces, of which the large arrays are the message's own.
#[inline]
pub(crate) fn lend<T: Field>(
    message: &T,
    buffer: &mut Vec<u8>,
    send: impl FnOnce(&[sys::Bytes]) -> Result<()>,
) -> Result<()> {
    let mut borrowed = Vec::new();
    write(message, buffer, Some(&mut borrowed))?;
    if borrowed.is_empty() {
        return send(&[sys::Bytes::of(buffer)]);
    }
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (offset, bytes) in borrowed {
        pieces.extend([&buffer[done..offset], bytes].map(sys::Bytes::of));
        done = offset;
    }
    pieces.push(sys::Bytes::of(&buffer[done..]));
    send(&pieces)
}

impl<'a> Writer<'a, '_> {
    #[inline(always)]
    pub fn field<T: Field>(&mut self, value: &'a T) {
        value.write(self);
    }

    /// Fails if a sequence or a string is too long for its field.
    #[inline(always)]
    pub fn bound(&mut self, length: usize, most: usize, field: &str) {
        if length > most {
            refuse(self.error, length, most, field);
        }
    }

    /// Of what is in the buffer.
    #[inline(always)]
    fn length(&self) -> usize {
        HEADER_SIZE + self.position - self.borrowed_size
    }

    /// Appends zeroed padding for numbers of that width, and then the parts.
    #[inline(always)]
    fn append<const N: usize>(&mut self, width: usize, parts: [&[u8]; N]) {
        let size = MOST_PADDING + parts.iter().map(|part| part.len()).sum::<usize>();
        // SAFETY: there is room for all that is written, and it leaves no gap.
        unsafe {
            if self.position + size > self.room.limit {
                grow(self.buffer, self.length(), size);
                self.room = Room::of(self.buffer, self.borrowed_size);
            }
            let origin = self.room.origin;
            if width > 1 {
                origin.wrapping_add(self.position).write_bytes(0, width);
                self.position = (self.position + width - 1) & !(width - 1);
            }
            for part in parts {
                copy_short(part, origin.wrapping_add(self.position));
                self.position += part.len();
            }
        }
    }

    #[inline(always)]
    pub(super) fn plain<T: Plain>(&mut self, value: &T) {
        self.append(T::WIDTH, [bytes_of(std::slice::from_ref(value))]);
    }

    #[inline(always)]
    pub(super) fn plain_list<T: Plain>(&mut self, elements: &'a [T]) {
        let bytes = bytes_of(elements);
        if bytes.len() >= BULK_BYTES && self.borrowed.is_some() {
            self.append(T::WIDTH, []);
            let loan = (self.length(), bytes);
            if let Some(borrowed) = &mut self.borrowed {
                borrowed.push(loan);
            }
            self.borrowed_size += bytes.len();
            self.position += bytes.len();
            self.room = Room::of(self.buffer, self.borrowed_size);
        } else if !bytes.is_empty() {
            self.append(T::WIDTH, [bytes]);
        }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, count: usize) {
        self.bound(count, u32::MAX as usize, "a sequence");
        self.plain(&(count as u32));
    }

    #[inline(always)]
    pub(super) fn string(&mut self, text: &str) {
        self.bound(text.len(), u32::MAX as usize - 1, "a string");
        let count = (text.len() as u32).wrapping_add(1);
        self.append(4, [&count.to_le_bytes(), text.as_bytes(), &[0]]);
    }
}

#[inline(always)]
fn bytes_of<T: Plain>(elements: &[T]) -> &[u8] {
    // SAFETY: a `Plain` has no padding.
    unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}
