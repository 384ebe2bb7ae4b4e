//! Times hiroz-cdr, and the cdr crate with serde_json. `bench/operation.hpp` has the arguments.

use std::fs;
use std::hint::black_box;
use std::time::{Duration, Instant};

use hiroz::msg::{NativeCdrSerdes, ZDeserializer, ZSerializer};
use hiroz_cdr::{CdrDeserialize, CdrSerialize, CdrSerializedSize};
use rozen_peers::{Result, argument, for_type, percentile};
use serde::Serialize;
use serde::de::DeserializeOwned;

const SHORTEST_BATCH: Duration = Duration::from_micros(200);

fn print_time(mut work: impl FnMut() -> Result) -> Result {
    let mut batch = |calls: u32| -> Result<Duration> {
        let start = Instant::now();
        (0..calls).try_for_each(|_| work())?;
        Ok(start.elapsed())
    };
    // The first calls fault their memory in.
    let warm = Instant::now() + Duration::from_millis(50);
    for _ in (0..8).take_while(|_| Instant::now() < warm) {
        batch(1)?;
    }
    let end = Instant::now() + Duration::from_secs_f64(argument("seconds")?);
    let mut calls = 1;
    let mut times = Vec::new();
    while times.is_empty() || Instant::now() < end {
        match batch(calls)? {
            short if short < SHORTEST_BATCH => calls *= 2,
            time => times.push(time.as_secs_f64() * 1e9 / f64::from(calls)),
        }
    }
    println!(r#"{{"time": {}}}"#, percentile(&mut times, 50));
    Ok(())
}

/// Returns what the operation produced, for the harness to check.
fn measure<T>(operation: &str, payload: &[u8]) -> Result<Vec<u8>>
where
    T: CdrSerialize + CdrDeserialize + CdrSerializedSize + Serialize + DeserializeOwned,
{
    let mut message = NativeCdrSerdes::<T>::deserialize(payload)?;
    let mut output = Vec::new();
    match operation {
        "encode" => print_time(|| {
            NativeCdrSerdes::serialize_to_buf(black_box(&message), black_box(&mut output));
            Ok(())
        })?,
        "decode-new" => {
            print_time(|| {
                black_box(&NativeCdrSerdes::<T>::deserialize(black_box(payload))?);
                Ok(())
            })?;
            NativeCdrSerdes::serialize_to_buf(&message, &mut output);
        }
        // Through a tree of values, as zenoh-mcp does, but compact and into a reused buffer.
        "json" => print_time(|| {
            message = cdr::deserialize(black_box(payload))?;
            output.clear();
            Ok(serde_json::to_writer(
                &mut output,
                &serde_json::to_value(&message)?,
            )?)
        })?,
        _ => return Err(format!("unknown operation {operation}").into()),
    }
    Ok(output)
}

type Measure = fn(&str, &[u8]) -> Result<Vec<u8>>;

fn main() -> Result {
    let name: String = argument("type")?;
    let found: Option<Measure> = for_type!(name.as_str(), measure);
    let measure = found.ok_or_else(|| format!("{name} is not compiled in"))?;
    let payload = fs::read(argument::<String>("input")?)?;
    let output = measure(&argument::<String>("operation")?, &payload)?;
    if let Ok(path) = argument::<String>("output") {
        fs::write(path, output)?;
    }
    Ok(())
}
