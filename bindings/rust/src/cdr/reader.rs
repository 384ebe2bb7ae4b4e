use super::{Field, HEADER_SIZE, Plain, copy_short};
use crate::{Error, ErrorKind, Message, Result, sys};

/// Reads CDR of either byte order across the pieces of a payload. After an error it gives zeros.
pub struct Reader<'a> {
    /// Positions count from the start of the header.
    position: usize,
    size: usize,
    piece: &'a [u8],
    /// The position of the piece, which is never past `position`.
    start: usize,
    /// Where it ends; 0 if the bytes need swapping, or after an error.
    limit: usize,
    rest: &'a [sys::Bytes],
    swaps: bool,
    error: Option<String>,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn decode<T: Message>(pieces: &'a [sys::Bytes], message: &mut T) -> Result<()> {
        let (piece, rest) = pieces
            .split_first()
            .map_or((&[][..], pieces), |(first, rest)| (first.get(), rest));
        let size = piece.len() + rest.iter().map(|piece| piece.size).sum::<usize>();
        let mut reader = Self {
            position: HEADER_SIZE,
            size,
            piece,
            start: 0,
            limit: piece.len(),
            rest,
            swaps: false,
            error: None,
        };
        if !matches!(piece, [0, 1, _, _, ..]) {
            reader.read_unusual_header();
        }
        message.read(&mut reader);
        match reader.error {
            None => Ok(()),
            Some(reason) => Err(Error::new(
                ErrorKind::BadPayload,
                format!("the payload is no {}: {reason}", T::NAME),
            )),
        }
    }

    #[cold]
    fn read_unusual_header(&mut self) {
        let mut header = [0u8; HEADER_SIZE];
        self.position = 0;
        header.read(self);
        match header {
            [0, 1, ..] => {}
            [0, 0, ..] => (self.swaps, self.limit) = (true, 0),
            [first, second, ..] => self.fail(format!(
                "it starts with {first:02x} {second:02x}, which is not plain CDR"
            )),
        }
    }

    #[cold]
    fn fail(&mut self, reason: String) {
        self.error.get_or_insert(reason);
        self.limit = 0;
    }

    #[inline(always)]
    pub fn field<T: Field>(&mut self, value: &mut T) {
        value.read(self);
    }

    /// A bound of 0 is none.
    #[inline]
    pub fn sequence<T: Field + Default>(&mut self, elements: &mut Vec<T>, bound: usize) {
        let count = self.count(T::MIN_SIZE, bound);
        T::read_vec(elements, count, self);
    }

    #[inline(always)]
    fn aligned(&self, width: usize) -> usize {
        self.position + (HEADER_SIZE.wrapping_sub(self.position) & (width - 1))
    }

    /// Passes that many bytes and gives them, unless they need `fill_slowly`.
    #[inline(always)]
    fn take(&mut self, size: usize, width: usize) -> Option<&'a [u8]> {
        let begin = self.aligned(width);
        (begin + size <= self.limit).then(|| {
            self.position = begin + size;
            // SAFETY: the piece reaches from `start` to `limit`.
            unsafe { std::slice::from_raw_parts(self.piece.as_ptr().add(begin - self.start), size) }
        })
    }

    /// Sets every byte.
    ///
    /// # Safety
    /// `out` must have room for `size` bytes.
    #[inline(always)]
    pub(super) unsafe fn fill(&mut self, out: *mut u8, size: usize, width: usize) {
        if size == 0 {
            return;
        }
        // SAFETY: the caller's.
        unsafe {
            match self.take(size, width) {
                Some(bytes) => copy_short(bytes, out),
                None => self.fill_slowly(out, size, width),
            }
        }
    }

    #[cold]
    unsafe fn fill_slowly(&mut self, out: *mut u8, size: usize, width: usize) {
        let begin = self.aligned(width);
        if self.error.is_none() && begin + size > self.size {
            self.fail(format!(
                "it ends after {} bytes, where at least {} are needed",
                self.size,
                begin + size
            ));
        }
        if self.error.is_some() {
            // SAFETY: as for `fill`.
            return unsafe { out.write_bytes(0, size) };
        }
        let mut done = 0;
        while done < size {
            while begin + done >= self.start + self.piece.len() {
                (self.start, self.piece, self.rest) = (
                    self.start + self.piece.len(),
                    self.rest[0].get(),
                    &self.rest[1..],
                );
            }
            let left = &self.piece[begin + done - self.start..];
            let count = left.len().min(size - done);
            // SAFETY: the same.
            unsafe { out.add(done).copy_from_nonoverlapping(left.as_ptr(), count) };
            done += count;
        }
        self.position = begin + size;
        if !self.swaps {
            self.limit = self.start + self.piece.len();
        } else if width > 1 {
            // SAFETY: they have all been set.
            let bytes = unsafe { std::slice::from_raw_parts_mut(out, size) };
            bytes.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
    }

    #[inline(always)]
    pub(super) fn number<T: Plain + Default>(&mut self) -> T {
        let mut number = T::default();
        number.read(self);
        number
    }

    /// The length of a sequence, checked against the bytes that remain.
    #[inline(always)]
    pub(super) fn count(&mut self, least_size: usize, bound: usize) -> usize {
        let count = self.number::<u32>() as usize;
        let remaining = self.size.saturating_sub(self.position);
        if count.saturating_mul(least_size) > remaining || (bound != 0 && count > bound) {
            self.refuse_count(count, remaining);
            return 0;
        }
        count
    }

    #[cold]
    fn refuse_count(&mut self, count: usize, remaining: usize) {
        self.fail(format!("a length of {count} is over its bound, or too long for the {remaining} bytes that remain"));
    }

    #[inline]
    pub(super) fn string(&mut self, text: &mut String) {
        let size = self.count(1, 0);
        match self.take(size, 1) {
            Some(bytes) => assign(text, bytes),
            None => self.string_slowly(text, size),
        }
    }

    #[cold]
    fn string_slowly(&mut self, text: &mut String, size: usize) {
        let mut bytes = Vec::new();
        u8::read_vec(&mut bytes, size, self);
        assign(text, &bytes);
    }

    pub(super) fn wide_unit(&mut self) -> u16 {
        let wide = self.number::<u32>();
        wide.try_into().unwrap_or_else(|_| {
            self.fail(format!(
                "a wstring holds {wide:#x}, which is no UTF-16 code unit"
            ));
            0
        })
    }
}

/// The standard one goes byte by byte through a short string.
#[inline(always)]
fn is_ascii(bytes: &[u8]) -> bool {
    let high_bits = match bytes.last_chunk() {
        Some(last) => bytes
            .as_chunks()
            .0
            .iter()
            .fold(u64::from_ne_bytes(*last), |all, word| {
                all | u64::from_ne_bytes(*word)
            }),
        None => bytes.iter().fold(0, |all, &byte| all | u64::from(byte)),
    };
    high_bits & 0x8080_8080_8080_8080 == 0
}

#[inline(always)]
fn assign(text: &mut String, bytes: &[u8]) {
    let bytes = bytes.strip_suffix(&[0]).unwrap_or(bytes);
    text.clear();
    if !is_ascii(bytes) {
        return text.push_str(&String::from_utf8_lossy(bytes));
    }
    text.reserve(bytes.len());
    // SAFETY: there is room for them, and ASCII is UTF-8.
    unsafe {
        copy_short(bytes, text.as_mut_vec().as_mut_ptr());
        text.as_mut_vec().set_len(bytes.len());
    }
}
