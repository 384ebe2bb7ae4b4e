//! The program of bench/operation.hpp.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rozen::msgs::{diagnostic_msgs, nav_msgs, sensor_msgs, std_msgs, tf2_msgs, visualization_msgs};
use rozen::{Message, Result, cdr};

use crate::{argument, number};

#[inline(never)]
fn print_time(mut work: impl FnMut() -> Result<()>) -> Result<()> {
    (0..8).try_for_each(|_| work())?;
    let end = Instant::now() + Duration::from_secs_f64(number("seconds"));
    let (mut times, mut calls) = (Vec::new(), 1);
    while times.is_empty() || Instant::now() < end {
        let start = Instant::now();
        (0..calls).try_for_each(|_| work())?;
        match start.elapsed().as_nanos() {
            ..200_000 => calls *= 2,
            took => times.push(took as f64 / f64::from(calls)),
        }
    }
    times.sort_by(f64::total_cmp);
    println!("{{\"time\": {}}}", times[times.len() / 2]);
    Ok(())
}

fn time_if_named<T: Message>() -> Result<()> {
    if T::NAME != argument("type") {
        return Ok(());
    }
    let payload = std::fs::read(argument("input")).expect("the input");
    let (mut message, mut encoded) = (T::default(), Vec::new());
    cdr::decode(&payload, &mut message)?;
    if argument("operation") == "encode" {
        print_time(|| cdr::encode(black_box(&message), black_box(&mut encoded)))?;
    } else {
        print_time(|| cdr::decode(black_box(&payload), black_box(&mut message)))?;
    }
    if !argument("output").is_empty() {
        std::fs::write(argument("output"), cdr::to_vec(&message)?).expect("the output");
    }
    Ok(())
}

pub fn time() -> Result<()> {
    time_if_named::<std_msgs::msg::String>()?;
    time_if_named::<sensor_msgs::msg::Imu>()?;
    time_if_named::<sensor_msgs::msg::JointState>()?;
    time_if_named::<tf2_msgs::msg::TFMessage>()?;
    time_if_named::<nav_msgs::msg::Odometry>()?;
    time_if_named::<sensor_msgs::msg::LaserScan>()?;
    time_if_named::<nav_msgs::msg::Path>()?;
    time_if_named::<visualization_msgs::msg::MarkerArray>()?;
    time_if_named::<diagnostic_msgs::msg::DiagnosticArray>()?;
    time_if_named::<sensor_msgs::msg::Image>()?;
    time_if_named::<sensor_msgs::msg::PointCloud2>()
}
