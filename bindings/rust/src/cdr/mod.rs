//! CDR, and what the code from `rozen gen --lang rust` stands on.

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
pub(crate) use writer::lend;

use crate::{Message, Result, sys};

const HEADER_SIZE: usize = 4;

/// Replaces the buffer's contents with the message's payload. It fails if a bound is broken.
#[inline]
pub fn encode<T: Message>(message: &T, buffer: &mut Vec<u8>) -> Result<()> {
    writer::write(message, buffer, None)
}

pub fn to_vec<T: Message>(message: &T) -> Result<Vec<u8>> {
    let mut buffer = Vec::new();
    encode(message, &mut buffer).map(|()| buffer)
}

/// Overwrites the message, and reuses the memory that it holds. Invalid UTF-8 becomes U+FFFD.
#[inline]
pub fn decode<T: Message>(payload: &[u8], message: &mut T) -> Result<()> {
    Reader::decode(&[sys::Bytes::of(payload)], message)
}

/// The same for a payload in pieces.
pub fn decode_pieces<T: Message>(pieces: &[&[u8]], message: &mut T) -> Result<()> {
    Reader::decode(
        &pieces
            .iter()
            .map(|piece| sys::Bytes::of(piece))
            .collect::<Vec<_>>(),
        message,
    )
}

pub(crate) fn read<T: Message>(payload: &sys::Payload) -> Result<T> {
    let mut message = T::default();
    Reader::decode(payload.get(), &mut message).map(|()| message)
}

/// Copies a few bytes with no call, as most strings and lists are short.
///
/// # Safety
/// `out` must have room for them, apart from where they are.
#[inline(always)]
unsafe fn copy_short(bytes: &[u8], out: *mut u8) {
    let (source, size) = (bytes.as_ptr(), bytes.len());
    // SAFETY: both pieces lie within the bytes, and may overlap each other.
    let both_ends = |piece: usize| unsafe {
        out.copy_from_nonoverlapping(source, piece);
        out.add(size - piece)
            .copy_from_nonoverlapping(source.add(size - piece), piece);
    };
    match size {
        // SAFETY: the caller's.
        65.. => unsafe { out.copy_from_nonoverlapping(source, size) },
        33.. => both_ends(32),
        17.. => both_ends(16),
        8.. => both_ends(8),
        4.. => both_ends(4),
        2.. => both_ends(2),
        1 => both_ends(1),
        0 => {}
    }
}

/// What a message can hold. An error sticks to the reader or writer.
pub trait Field: Sized {
    /// The fewest bytes that it takes on the wire.
    const MIN_SIZE: usize;

    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>);
    fn read(&mut self, reader: &mut Reader<'_>);

    #[inline(always)]
    fn write_all<'a>(elements: &'a [Self], writer: &mut Writer<'a, '_>) {
        for element in elements {
            element.write(writer);
        }
    }

    #[inline(always)]
    fn read_all(elements: &mut [Self], reader: &mut Reader<'_>) {
        for element in elements {
            element.read(reader);
        }
    }

    #[inline(always)]
    fn read_vec(elements: &mut Vec<Self>, count: usize, reader: &mut Reader<'_>)
    where
        Self: Default,
    {
        if elements.len() != count {
            resize(elements, count);
        }
        Self::read_all(elements, reader);
    }
}

#[inline(never)]
fn resize<T: Default>(elements: &mut Vec<T>, count: usize) {
    elements.resize_with(count, T::default);
}

/// What lies in memory as on the wire, and so is copied whole.
///
/// # Safety
/// It must be nothing but numbers of `WIDTH` bytes each, with no padding.
pub unsafe trait Plain: Copy {
    const WIDTH: usize;
}

macro_rules! plain {
    ($($number:ty)*) => {$(
        // SAFETY: it is one such number.
        unsafe impl Plain for $number {
            const WIDTH: usize = size_of::<Self>();
        }
    )*};
}

plain!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);

impl<T: Plain> Field for T {
    const MIN_SIZE: usize = size_of::<T>();

    #[inline(always)]
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        writer.plain(self);
    }

    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) {
        Self::read_all(std::slice::from_mut(self), reader);
    }

    #[inline(always)]
    fn write_all<'a>(elements: &'a [Self], writer: &mut Writer<'a, '_>) {
        writer.plain_list(elements);
    }

    #[inline(always)]
    fn read_all(elements: &mut [Self], reader: &mut Reader<'_>) {
        // SAFETY: it has that much room, and any bytes make a `Plain`.
        unsafe {
            reader.fill(
                elements.as_mut_ptr().cast(),
                size_of_val(elements),
                T::WIDTH,
            )
        }
    }

    #[inline(always)]
    fn read_vec(elements: &mut Vec<Self>, count: usize, reader: &mut Reader<'_>)
    where
        Self: Default,
    {
        elements.clear();
        elements.reserve_exact(count);
        // SAFETY: the same, and `fill` sets every byte.
        unsafe {
            reader.fill(
                elements.as_mut_ptr().cast(),
                count * size_of::<T>(),
                T::WIDTH,
            );
            elements.set_len(count);
        }
    }
}

impl Field for bool {
    const MIN_SIZE: usize = 1;

    #[inline(always)]
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        writer.plain(&u8::from(*self));
    }

    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) {
        *self = reader.number::<u8>() != 0;
    }
}

impl Field for String {
    const MIN_SIZE: usize = 4;

    #[inline(always)]
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        writer.string(self);
    }

    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.string(self);
    }
}

/// A `wstring`: UTF-16 code units.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WString(pub Vec<u16>);

impl std::ops::Deref for WString {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0
    }
}

impl From<&str> for WString {
    fn from(text: &str) -> Self {
        Self(text.encode_utf16().collect())
    }
}

impl std::fmt::Display for WString {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&String::from_utf16_lossy(self))
    }
}

impl Field for WString {
    const MIN_SIZE: usize = 4;

    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        writer.count(self.len());
        self.iter().for_each(|&unit| writer.plain(&u32::from(unit)));
    }

    fn read(&mut self, reader: &mut Reader<'_>) {
        self.0 = (0..reader.count(4, 0))
            .map(|_| reader.wide_unit())
            .collect();
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    const MIN_SIZE: usize = N * T::MIN_SIZE;

    #[inline(always)]
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        T::write_all(self, writer);
    }

    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) {
        T::read_all(self, reader);
    }
}

impl<T: Field + Default> Field for Vec<T> {
    const MIN_SIZE: usize = 4;

    #[inline(always)]
    fn write<'a>(&'a self, writer: &mut Writer<'a, '_>) {
        writer.count(self.len());
        T::write_all(self, writer);
    }

    #[inline(always)]
    fn read(&mut self, reader: &mut Reader<'_>) {
        reader.sequence(self, 0);
    }
}
