//! Ownership and errors at the boundary.

use std::ffi::{CStr, CString, c_char};
use std::ops::Deref;
use std::ptr::NonNull;
use std::time::{Duration, SystemTime};

use crate::{Error, ErrorKind, Result, sys};

/// Calls a function of the header. Each argument must be valid for the call, as those from `Owned`,
/// from references and from `text` are: the library keeps none but a `User`.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        // SAFETY: see above.
        unsafe { $crate::ffi::check($crate::sys::$function($($argument),*)) }
    };
}

/// The same for one whose last argument is a number or a flag that it sets.
macro_rules! get {
    ($function:ident($($argument:expr),*)) => {{
        let mut result = Default::default();
        $crate::ffi::call!($function($($argument,)* &raw mut result)).map(|()| result)
    }};
}

/// The same for one whose last argument gets an object.
macro_rules! open {
    ($function:ident($($argument:expr),*)) => {{
        let mut made = std::ptr::null_mut();
        // SAFETY: on success, the object is ours.
        $crate::ffi::call!($function($($argument,)* &raw mut made)).map(|()| unsafe { $crate::ffi::Owned::new(made) })
    }};
}

pub(crate) use {call, get, open};

/// An object of the library's.
pub(crate) struct Owned<T>(NonNull<T>);

// SAFETY: the header lets any thread use and free them. The two that change, a batch and a
// responder, are reached only through `&mut self` or `self`.
unsafe impl<T> Send for Owned<T> {}
// SAFETY: the same.
unsafe impl<T> Sync for Owned<T> {}

impl<T> Owned<T> {
    /// # Safety
    /// The library must have given the object to the caller.
    pub unsafe fn new(pointer: *mut T) -> Self {
        Self(NonNull::new(pointer).expect("rozen gave no object"))
    }

    pub fn raw(&self) -> *mut T {
        self.0.as_ptr()
    }

    pub fn close(&self) {
        // SAFETY: it takes any object, while others use it.
        unsafe { sys::rozen_close(self.raw().cast()) }
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: it lives until the drop.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: nothing else can be using it.
        unsafe { sys::rozen_free(self.raw().cast()) }
    }
}

/// # Safety
/// It must be what a call returned.
#[inline]
pub(crate) unsafe fn check(error: *mut sys::Error) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    // SAFETY: an error is the caller's.
    let error = unsafe { Owned::new(error) };
    // SAFETY: its message lasts as long as it does.
    Err(Error::from_status(error.status, unsafe {
        string_at(error.message)
    }))
}

pub(crate) fn text(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| {
        Error::new(
            ErrorKind::InvalidArgument,
            format!("{text:?} holds a zero byte"),
        )
    })
}

/// For a message to people, which is better sent than refused.
pub(crate) fn any_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// # Safety
/// It must point to a C string.
pub(crate) unsafe fn string_at(text: *const c_char) -> String {
    // SAFETY: the caller's.
    unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned()
}

/// # Safety
/// As for `slice::from_raw_parts`, but an empty list may be null.
#[inline]
pub(crate) unsafe fn list_at<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if count == 0 {
        return &[];
    }
    // SAFETY: the caller's.
    unsafe { std::slice::from_raw_parts(first, count) }
}

impl sys::Bytes {
    pub fn of(bytes: &[u8]) -> Self {
        Self {
            data: bytes.as_ptr(),
            size: bytes.len(),
        }
    }

    #[inline]
    pub fn get(&self) -> &[u8] {
        // SAFETY: none outlives its bytes.
        unsafe { list_at(self.data, self.size) }
    }
}

impl sys::Payload {
    #[inline]
    pub fn get(&self) -> &[sys::Bytes] {
        // SAFETY: none outlives its slices.
        unsafe { list_at(self.slices, self.slice_count) }
    }
}

pub(crate) fn nanoseconds(duration: Duration) -> i64 {
    duration.as_nanos().try_into().unwrap_or(i64::MAX)
}

/// For an option, in which 0 stands for the default.
pub(crate) fn optional_nanoseconds(duration: Option<Duration>) -> i64 {
    duration.map_or(0, |duration| nanoseconds(duration).max(1))
}

pub(crate) fn time(nanoseconds: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_nanos(nanoseconds.try_into().unwrap_or(0))
}
