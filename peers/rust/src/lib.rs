//! What the two programs share.

use std::error::Error;
use std::str::FromStr;

#[allow(unused, clippy::all)]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/generated.rs"));
}
pub use generated::ros;
include!(concat!(env!("OUT_DIR"), "/for_type.rs"));

/// The generated code expects this trait here.
pub mod size_estimation {
    pub trait SizeEstimation {
        fn estimated_cdr_size(&self) -> usize;
    }
}

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The value of the program's argument `name=value`.
pub fn argument<T: FromStr>(name: &str) -> Result<T> {
    std::env::args()
        .find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
        .ok_or_else(|| format!("the argument {name}=... is missing or malformed").into())
}

pub fn percentile(values: &mut [f64], percent: usize) -> f64 {
    *values
        .select_nth_unstable_by(values.len() * percent / 100, f64::total_cmp)
        .1
}
