use super::{Field, HEADER_SIZE, Plain, copy_short};
use crate::{Error, ErrorKind, Message, Result, sys};

/// Reads CDR of either byte order across the pieces of a payload. After an error it gives zeros.
///
/// As in `Writer`, the rare paths get only the `Input`, so that the rest stays in registers.
pub struct Reader<'a> {
    window: Window,
    /// Positions count from the end of the header.
    position: usize,
    input: &'a mut Input<'a>,
}

/// What can be read in place.
#[derive(Clone, Copy)]
struct Window {
    /// Where position 0 would be in the current piece's memory. It may lie outside.
    origin: *const u8,
    /// Where that piece ends.
    limit: usize,
}

/// For bytes that need swapping, and after an error.
const SHUT: Window = Window {
    origin: std::ptr::null(),
    limit: 0,
};

struct Input<'a> {
    /// From the current one on.
    pieces: &'a [sys::Bytes],
    /// Of the current piece in the payload, which like `size` has the header.
    offset: usize,
    size: usize,
    swaps: bool,
    error: &'a mut Option<Box<str>>,
}

impl Input<'_> {
    #[cold]
    #[inline(never)]
    fn read_unusual_header(&mut self) {
        let mut header = [0u8; HEADER_SIZE];
        // SAFETY: it has that much room.
        unsafe { self.copy(0, header.as_mut_ptr(), HEADER_SIZE) };
        match header {
            [0, order @ (0 | 1), ..] => self.swaps = order == 0,
            [first, second, ..] => self.fail(format!(
                "it starts with {first:02x} {second:02x}, which is not plain CDR"
            )),
        }
    }

    #[cold]
    fn fail(&mut self, reason: String) {
        self.error.get_or_insert(reason.into());
    }

    /// Sets every byte.
    ///
    /// # Safety
    /// `out` must have room for `size` bytes, and `offset` must never go back.
    unsafe fn copy(&mut self, offset: usize, out: *mut u8, size: usize) {
        if self.error.is_none() && offset + size > self.size {
            self.fail(format!(
                "it ends after {} bytes, where at least {} are needed",
                self.size,
                offset + size
            ));
        }
        if self.error.is_some() {
            // SAFETY: the caller's.
            return unsafe { out.write_bytes(0, size) };
        }
        let mut done = 0;
        while done < size {
            while offset + done >= self.offset + self.pieces[0].size {
                self.offset += self.pieces[0].size;
                self.pieces = &self.pieces[1..];
            }
            let left = &self.pieces[0].get()[offset + done - self.offset..];
            let count = left.len().min(size - done);
            // SAFETY: the same.
            unsafe { out.add(done).copy_from_nonoverlapping(left.as_ptr(), count) };
            done += count;
        }
    }

    /// Like `copy`, for numbers of that width. Gives the window for what follows them.
    #[cold]
    #[inline(never)]
    unsafe fn fill(&mut self, position: usize, out: *mut u8, size: usize, width: usize) -> Window {
        // SAFETY: the caller's.
        unsafe { self.copy(HEADER_SIZE + position, out, size) };
        if self.swaps {
            // SAFETY: they have all been set.
            let bytes = unsafe { std::slice::from_raw_parts_mut(out, size) };
            bytes.chunks_exact_mut(width).for_each(<[u8]>::reverse);
        }
        if self.swaps || self.error.is_some() {
            return SHUT;
        }
        let piece = self.pieces[0].get();
        Window {
            origin: piece
                .as_ptr()
                .wrapping_add(HEADER_SIZE)
                .wrapping_sub(self.offset),
            limit: self.offset + piece.len() - HEADER_SIZE,
        }
    }

    #[inline(always)]
    fn remaining(&self, position: usize) -> usize {
        self.size.saturating_sub(HEADER_SIZE + position)
    }

    #[cold]
    #[inline(never)]
    fn refuse_count(&mut self, count: usize, position: usize) {
        let remaining = self.remaining(position);
        self.fail(format!("a length of {count} is over its bound, or too long for the {remaining} bytes that remain"));
    }

    #[cold]
    #[inline(never)]
    fn string(&mut self, position: usize, size: usize, text: &mut String) -> Window {
        if size > self.remaining(position) {
            self.refuse_count(size, position);
            return SHUT;
        }
        let mut bytes = vec![0; size];
        // SAFETY: it has that much room.
        let window = unsafe { self.fill(position, bytes.as_mut_ptr(), size, 1) };
        assign(text, &bytes);
        window
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn decode<T: Message>(pieces: &[sys::Bytes], message: &mut T) -> Result<()> {
        let mut error = None;
        let mut input = Input {
            pieces,
            offset: 0,
            size: pieces.iter().map(|piece| piece.size).sum(),
            swaps: false,
            error: &mut error,
        };
        let window = if let Some([0, 1, _, _, rest @ ..]) = pieces.first().map(sys::Bytes::get) {
            Window {
                origin: rest.as_ptr(),
                limit: rest.len(),
            }
        } else {
            input.read_unusual_header();
            SHUT
        };
        message.read(&mut Reader {
            window,
            position: 0,
            input: &mut input,
        });
        error.map_or(Ok(()), |reason| Err(bad_payload(T::NAME, &reason)))
    }

    #[inline(always)]
    pub fn field<T: Field>(&mut self, value: &mut T) {
        value.read(self);
    }

    /// A bound of 0 is none.
    #[inline(always)]
    pub fn sequence<T: Field + Default>(&mut self, elements: &mut Vec<T>, bound: usize) {
        let count = self.count(T::MIN_SIZE, bound);
        T::read_vec(elements, count, self);
    }

    /// Passes that many bytes. Gives them, or else their position if they cannot be read in place.
    #[inline(always)]
    fn take(&mut self, size: usize, width: usize) -> std::result::Result<&'a [u8], usize> {
        let begin = (self.position + width - 1) & !(width - 1);
        self.position = begin + size;
        if self.position > self.window.limit {
            return Err(begin);
        }
        // SAFETY: the piece reaches from before `begin` to `limit`. As a size of 0 comes only after
        // a count, the window is open then too.
        Ok(unsafe { std::slice::from_raw_parts(self.window.origin.wrapping_add(begin), size) })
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
                Ok(bytes) => copy_short(bytes, out),
                Err(position) => self.window = self.input.fill(position, out, size, width),
            }
        }
    }

    #[inline(always)]
    pub(super) fn number<T: Plain + Default>(&mut self) -> T {
        // SAFETY: there are that many bytes, and any make a `Plain`.
        unsafe {
            match self.take(size_of::<T>(), T::WIDTH) {
                Ok(bytes) => bytes.as_ptr().cast::<T>().read_unaligned(),
                Err(position) => {
                    let mut number = T::default();
                    let out = (&raw mut number).cast();
                    self.window = self.input.fill(position, out, size_of::<T>(), T::WIDTH);
                    number
                }
            }
        }
    }

    /// The length of a sequence, checked against the bytes that remain.
    #[inline(always)]
    pub(super) fn count(&mut self, least_size: usize, bound: usize) -> usize {
        let count = self.number::<u32>() as usize;
        let fits = count.saturating_mul(least_size) <= self.input.remaining(self.position);
        if fits && (bound == 0 || count <= bound) {
            return count;
        }
        self.input.refuse_count(count, self.position);
        self.window = SHUT;
        0
    }

    #[inline(always)]
    pub(super) fn string(&mut self, text: &mut String) {
        let size = self.number::<u32>() as usize;
        match self.take(size, 1) {
            Ok(bytes) => assign(text, bytes),
            Err(position) => self.window = self.input.string(position, size, text),
        }
    }

    pub(super) fn wide_unit(&mut self) -> u16 {
        let wide = self.number::<u32>();
        wide.try_into().unwrap_or_else(|_| {
            self.input.fail(format!(
                "a wstring holds {wide:#x}, which is no UTF-16 code unit"
            ));
            self.window = SHUT;
            0
        })
    }
}

#[cold]
#[inline(never)]
fn bad_payload(name: &str, reason: &str) -> Error {
    Error::new(
        ErrorKind::BadPayload,
        format!("the payload is no {name}: {reason}"),
    )
}

/// Copies `N` words from each end, and tells whether they are all ASCII.
///
/// # Safety
/// There must be that many bytes or more, and room for them at `out`.
#[inline(always)]
unsafe fn copy_ends<Word: Plain + Into<u64>, const N: usize>(bytes: &[u8], out: *mut u8) -> bool {
    let mut all = 0;
    for offset in [0, bytes.len() - size_of::<[Word; N]>()] {
        // SAFETY: the caller's.
        unsafe {
            let words: [Word; N] = bytes
                .as_ptr()
                .add(offset)
                .cast::<[Word; N]>()
                .read_unaligned();
            out.add(offset).cast::<[Word; N]>().write_unaligned(words);
            all |= words.into_iter().fold(0, |all, word| all | word.into());
        }
    }
    all & 0x8080_8080_8080_8080 == 0
}

/// Most strings are short and ASCII, and are checked as they are copied.
#[inline(always)]
fn assign(text: &mut String, bytes: &[u8]) {
    let bytes = bytes.strip_suffix(&[0]).unwrap_or(bytes);
    // SAFETY: there is room for them, and they become part of the string only if they are ASCII.
    unsafe {
        let buffer = text.as_mut_vec();
        let out = buffer.as_mut_ptr();
        let is_done = bytes.len() <= buffer.capacity()
            && match bytes.len() {
                65.. => false,
                33.. => copy_ends::<u64, 4>(bytes, out),
                17.. => copy_ends::<u64, 2>(bytes, out),
                8.. => copy_ends::<u64, 1>(bytes, out),
                4.. => copy_ends::<u32, 1>(bytes, out),
                2.. => copy_ends::<u16, 1>(bytes, out),
                1 => copy_ends::<u8, 1>(bytes, out),
                0 => true,
            };
        if is_done {
            return buffer.set_len(bytes.len());
        }
        buffer.clear();
    }
    assign_slowly(text, bytes);
}

#[inline(never)]
fn assign_slowly(text: &mut String, bytes: &[u8]) {
    match std::str::from_utf8(bytes) {
        Ok(valid) => text.push_str(valid),
        Err(_) => text.push_str(&String::from_utf8_lossy(bytes)),
    }
}
