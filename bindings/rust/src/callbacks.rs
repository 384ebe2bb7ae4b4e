//! How the library calls closures. No panic crosses into it.

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::ffi::{Owned, string_at};
use crate::sys;

macro_rules! callbacks {
    ($($name:ident($($argument:ident: $raw:ty => $given:ty = $convert:expr),*) $(-> $result:ty)?;)*) => {
        /// What the library may call for one handle.
        #[derive(Default)]
        pub(crate) struct Callbacks {
            $(pub $name: Option<Box<dyn Fn($($given),*) $(-> $result)? + Send + Sync>>,)*
        }

        $(pub(crate) unsafe extern "C" fn $name(data: *mut c_void $(, $argument: $raw)*) $(-> $result)? {
            // SAFETY: `data` is from `into_user`, and the arguments are as the header says.
            let (callbacks, $($argument,)*) = unsafe { (&*data.cast::<Callbacks>(), $($convert,)*) };
            let call = || callbacks.$name.as_ref().map(|callback| callback($($argument),*));
            catch_unwind(AssertUnwindSafe(call)).ok().flatten().unwrap_or_default()
        })*
    };
}

callbacks! {
    on_wake();
    on_event(event: *const sys::Event => &sys::Event = &*event);
    on_sample(sample: *const sys::Sample => &sys::Sample = &*sample);
    on_request(request: *const sys::Payload => &sys::Payload = &*request,
               responder: *mut sys::Responder => Owned<sys::Responder> = Owned::new(responder));
    on_goal(goal: *const sys::Payload => &sys::Payload = &*goal) -> bool;
    on_accepted(task: *mut sys::Task => Owned<sys::Task> = Owned::new(task));
    on_cancel(id: *const u8 => [u8; 16] = *id.cast()) -> bool;
    on_feedback(feedback: *const sys::Payload => &sys::Payload = &*feedback);
    on_parameter(name: *const c_char => String = string_at(name),
                 value: *const sys::Value => &sys::Value = &*value);
}

impl Callbacks {
    /// It must be passed to exactly one call, which releases it.
    pub fn into_user(self) -> sys::User {
        unsafe extern "C" fn release(data: *mut c_void) {
            // SAFETY: the library releases it once, after the last callback.
            let callbacks = unsafe { Box::from_raw(data.cast::<Callbacks>()) };
            let _ = catch_unwind(AssertUnwindSafe(|| drop(callbacks)));
        }
        sys::User {
            data: Box::into_raw(Box::new(self)).cast(),
            release: Some(release),
        }
    }
}

/// A callback that has panicked is called again, as in other languages.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
