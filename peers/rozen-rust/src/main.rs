mod codec;
mod interop_roles;
mod speed_roles;

use std::str::FromStr;
use std::time::Duration;

use rozen::{Context, Options, Result};

const FOREVER: Duration = Duration::MAX;

/// The value of one `name=value` on the command line, or empty.
fn argument(name: &str) -> String {
    let value = |word: String| Some(word.strip_prefix(name)?.strip_prefix('=')?.to_owned());
    std::env::args().find_map(value).unwrap_or_default()
}

fn number<T: FromStr>(name: &str) -> T {
    argument(name)
        .parse()
        .unwrap_or_else(|_| panic!("{name}= takes a number"))
}

fn idle() -> ! {
    loop {
        std::thread::park();
    }
}

fn main() -> Result<()> {
    // It ends even if whoever started it is gone.
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(120));
        std::process::exit(1);
    });
    if !argument("operation").is_empty() {
        return codec::time();
    }
    let options = Options {
        shared_memory: argument("variant") == "shm",
        ..Options::default()
    };
    let node = Context::open(&options)?.node(&format!("rust_{}", argument("role")))?;
    if argument("bytes").is_empty() {
        interop_roles::play(&node)
    } else {
        speed_roles::play(&node)
    }
}
