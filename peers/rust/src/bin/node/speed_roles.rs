//! The roles of the benchmarks: see peers/common/speed_roles.hpp.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use hiroz::Builder;
use rozen_peers::ros::peer_msgs::{EchoRequest, EchoResponse, srv::Echo};
use rozen_peers::ros::{sensor_msgs::Image, std_msgs::Header};
use rozen_peers::{Result, argument, percentile};

use crate::stack::{Message, Publisher, Stack, idle, runtime};

const WARM_UP_LAPS: i32 = 10;
const FEWEST_LAPS: usize = 10;
const BETWEEN_CLOCK_READS: i32 = 256;

pub trait Probe: Message {
    fn of_size(bytes: usize) -> Self;
    fn number(&mut self) -> &mut i32;
}

impl Probe for Header {
    fn of_size(bytes: usize) -> Self {
        const ALL_BUT_THE_TEXT: usize = 17;
        Self {
            frame_id: "x".repeat(bytes - ALL_BUT_THE_TEXT),
            ..Self::default()
        }
    }

    fn number(&mut self) -> &mut i32 {
        &mut self.stamp.sec
    }
}

impl Probe for Image {
    fn of_size(bytes: usize) -> Self {
        Self {
            encoding: "mono8".into(),
            data: vec![1; bytes].into(),
            ..Self::default()
        }
    }

    fn number(&mut self) -> &mut i32 {
        self.header.number()
    }
}

#[derive(Default)]
struct Tally {
    count: i32,
}

impl Tally {
    /// True for the last message.
    fn add(&mut self, number: i32) -> Result<bool> {
        self.count += 1;
        if number.abs() != self.count {
            return Err(format!("message {} did not arrive in its turn", self.count).into());
        }
        Ok(number < 0)
    }
}

fn duration() -> Result<Duration> {
    Ok(Duration::from_secs_f64(argument("seconds")?))
}

/// Times messages that are sent one at a time.
struct Laps {
    duration: Duration,
    tally: Tally,
    start: Instant,
    end: Instant,
    times: Vec<f64>,
}

impl Laps {
    fn new() -> Result<Self> {
        Ok(Self {
            duration: duration()?,
            tally: Tally::default(),
            start: Instant::now(),
            end: Instant::now(),
            times: Vec::new(),
        })
    }

    /// The number of the message to send now.
    fn start(&mut self) -> i32 {
        self.start = Instant::now();
        if self.tally.count == WARM_UP_LAPS {
            self.end = self.start + self.duration;
        }
        let number = self.tally.count + 1;
        let last = self.start > self.end && self.times.len() >= FEWEST_LAPS;
        if last { -number } else { number }
    }

    /// True for the last lap, after which it prints the figures.
    fn stop(&mut self, number: i32) -> Result<bool> {
        let time = self.start.elapsed();
        let last = self.tally.add(number)?;
        if self.tally.count > WARM_UP_LAPS {
            self.times.push(time.as_secs_f64() * 1e9);
        }
        if last {
            let [p50, p99] = [50, 99].map(|percent| percentile(&mut self.times, percent));
            println!(r#"{{"p50": {p50}, "p99": {p99}}}"#);
        }
        Ok(last)
    }
}

struct Pinger<T: Probe> {
    publisher: Publisher<T>,
    message: T,
    laps: Laps,
}

impl<T: Probe> Pinger<T> {
    fn send(&mut self) -> Result {
        *self.message.number() = self.laps.start();
        self.publisher.publish(&self.message)
    }

    fn receive(&mut self, number: i32) -> Result<bool> {
        let last = self.laps.stop(number)?;
        if !last {
            self.send()?;
        }
        Ok(last)
    }
}

fn ping<T: Probe>(stack: &Stack) -> Result {
    let pinger = Arc::new(Mutex::new(Pinger {
        publisher: stack.publisher("ping", "default")?,
        message: T::of_size(argument("bytes")?),
        laps: Laps::new()?,
    }));
    let shared = pinger.clone();
    let mut spin = stack.subscribe("pong", "default", move |mut echo: T| {
        shared
            .lock()
            .expect("sending panicked")
            .receive(*echo.number())
    })?;
    {
        let mut pinger = pinger.lock().expect("receiving panicked");
        pinger.publisher.wait_for_subscribers(1)?;
        pinger.send()?;
    }
    spin()
}

fn pong<T: Probe>(stack: &Stack) -> Result {
    let mut tally = Tally::default();
    let publisher = stack.publisher("pong", "default")?;
    publisher.wait_for_subscribers(1)?;
    let mut spin = stack.subscribe("ping", "default", move |mut message: T| {
        publisher.publish(&message)?;
        tally.add(*message.number())
    })?;
    spin()?;
    idle()
}

fn flood<T: Probe>(stack: &Stack) -> Result {
    let mut message = T::of_size(argument("bytes")?);
    let publisher = stack.publisher("flood", "all")?;
    publisher.wait_for_subscribers(1)?;
    let end = Instant::now() + duration()?;
    for number in 1..=i32::MAX {
        let last = number % BETWEEN_CLOCK_READS == 0 && Instant::now() > end;
        *message.number() = if last { -number } else { number };
        publisher.publish(&message)?;
        if last {
            break;
        }
    }
    idle()
}

fn drain<T: Probe>(stack: &Stack) -> Result {
    let mut tally = Tally::default();
    let mut first = None;
    stack.subscribe("flood", "all", move |mut message: T| {
        let first = first.get_or_insert_with(Instant::now);
        let last = tally.add(*message.number())?;
        if last {
            let rate = f64::from(tally.count - 1) / first.elapsed().as_secs_f64();
            println!(r#"{{"rate": {rate}}}"#);
        }
        Ok(last)
    })?()
}

pub fn call(stack: &Stack) -> Result {
    const ALL_BUT_THE_DATA: usize = 12;
    let mut request = EchoRequest {
        number: 0,
        data: vec![1; argument::<usize>("bytes")? - ALL_BUT_THE_DATA].into(),
    };
    let mut laps = Laps::new()?;
    let client = stack.node.create_client::<Echo>("echo").build()?;
    stack.wait_for_service("/echo");
    runtime()?.block_on(async {
        loop {
            request.number = laps.start();
            if laps.stop(client.call(&request).await?.number)? {
                return Ok(());
            }
        }
    })
}

pub fn answer(stack: &Stack) -> Result {
    let mut server = stack.node.create_service::<Echo>("echo").build()?;
    loop {
        let (EchoRequest { number, data }, reply) = server.take_request()?.into_parts();
        reply.reply_blocking(&EchoResponse { number, data })?;
    }
}

pub fn play<T: Probe>(stack: &Stack, role: &str) -> Result {
    match role {
        "ping" => ping::<T>(stack),
        "pong" => pong::<T>(stack),
        "flood" => flood::<T>(stack),
        "drain" => drain::<T>(stack),
        _ => Err(format!("unknown role {role}").into()),
    }
}
