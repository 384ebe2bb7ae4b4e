use super::{Field, HEADER_SIZE, Plain, copy_short};
use crate::{Error, ErrorKind, Result, sys};

const MOST_PADDING: usize = 8;
const BULK_BYTES: usize = 16 << 10;

/// Makes little-endian CDR.
pub struct Writer<'a> {
    buffer: Vec<u8>,
    /// Where in the buffer position 0 would be, if the borrowed arrays were in it. It may wrap.
    origin: usize,
    /// Large arrays that were left where they are, each with its place in the buffer.
    borrowed: Vec<(usize, &'a [u8])>,
    may_borrow: bool,
    error: Option<Error>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub(crate) fn new(mut buffer: Vec<u8>, may_borrow: bool) -> Self {
        buffer.clear();
        buffer.extend_from_slice(&[0, 1, 0, 0]);
        Self {
            buffer,
            origin: HEADER_SIZE,
            borrowed: Vec::new(),
            may_borrow,
            error: None,
        }
    }

    /// Gives the buffer back, and the payload's pieces to `send`.
    #[inline]
    pub(crate) fn finish(
        self,
        buffer: &mut Vec<u8>,
        send: impl FnOnce(&[sys::Bytes]) -> Result<()>,
    ) -> Result<()> {
        *buffer = self.buffer;
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.borrowed.is_empty() {
            return send(&[sys::Bytes::of(buffer)]);
        }
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (offset, bytes) in self.borrowed {
            pieces.extend([&buffer[done..offset], bytes].map(sys::Bytes::of));
            done = offset;
        }
        pieces.push(sys::Bytes::of(&buffer[done..]));
        send(&pieces)
    }

    #[inline(always)]
    pub fn field<T: Field>(&mut self, value: &'a T) {
        value.write(self);
    }

    /// Fails if a sequence or a string is too long for its field.
    #[inline]
    pub fn bound(&mut self, length: usize, most: usize, field: &str) {
        if length > most {
            self.refuse(length, most, field);
        }
    }

    #[cold]
    fn refuse(&mut self, length: usize, most: usize, field: &str) {
        let reason = format!("{field} has the length {length}, over its bound of {most}");
        self.error
            .get_or_insert(Error::new(ErrorKind::BadValue, reason));
    }

    /// Appends zeroed padding for numbers of that width, and then the parts.
    #[inline(always)]
    fn append<const N: usize>(&mut self, width: usize, parts: [&[u8]; N]) {
        let size: usize = parts.iter().map(|part| part.len()).sum();
        self.buffer.reserve(size + MOST_PADDING);
        let (start, mut end) = (self.buffer.as_mut_ptr(), self.buffer.len());
        // SAFETY: there is room for all that is written, and it leaves no gap.
        unsafe {
            start.add(end).write_bytes(0, MOST_PADDING);
            end += self.origin.wrapping_sub(end) & (width - 1);
            for part in parts {
                copy_short(part, start.add(end));
                end += part.len();
            }
            self.buffer.set_len(end);
        }
    }

    #[inline(always)]
    pub(super) fn plain<T: Plain>(&mut self, value: &T) {
        self.append(T::WIDTH, [bytes_of(std::slice::from_ref(value))]);
    }

    #[inline(always)]
    pub(super) fn plain_list<T: Plain>(&mut self, elements: &'a [T]) {
        let bytes = bytes_of(elements);
        if bytes.len() >= BULK_BYTES && self.may_borrow {
            self.append(T::WIDTH, []);
            self.borrowed.push((self.buffer.len(), bytes));
            self.origin = self.origin.wrapping_sub(bytes.len());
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
        self.append(
            4,
            [
                &(text.len() as u32).wrapping_add(1).to_le_bytes(),
                text.as_bytes(),
                &[0],
            ],
        );
    }
}

#[inline(always)]
fn bytes_of<T: Plain>(elements: &[T]) -> &[u8] {
    // SAFETY: a `Plain` has no padding.
    unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}
