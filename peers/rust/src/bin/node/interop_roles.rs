//! The roles of the interop tests: see peers/common/interop_roles.hpp.

use std::thread;
use std::time::Duration;

use rozen_peers::ros::builtin_interfaces::Time;
use rozen_peers::ros::sensor_msgs::{Image, JointState};
use rozen_peers::ros::std_msgs::{self, Header};
use rozen_peers::{Result, argument};

use crate::stack::{Message, Stack, idle};

const PERIOD: Duration = Duration::from_millis(20);

pub trait Sample: Message {
    fn sample(number: i32) -> Self;
}

fn header(number: i32) -> Header {
    Header {
        stamp: Time {
            sec: number,
            nanosec: 999_999_999,
        },
        frame_id: "base".into(),
    }
}

impl Sample for std_msgs::String {
    fn sample(number: i32) -> Self {
        Self {
            data: format!("Hello World: {number}"),
        }
    }
}

impl Sample for JointState {
    fn sample(number: i32) -> Self {
        Self {
            header: header(number),
            name: ["shoulder", "", "Ellbogengelenk über"]
                .map(String::from)
                .into(),
            position: vec![0.5 * f64::from(number), -1e-300, 0.1],
            velocity: vec![],
            effort: vec![-2.25 * f64::from(number)],
        }
    }
}

impl Sample for Image {
    fn sample(number: i32) -> Self {
        let pixels: Vec<u8> = (0..480 * 640 * 3)
            .map(|at| ((at + number) % 251) as u8)
            .collect();
        Self {
            header: header(number),
            height: 480,
            width: 640,
            encoding: "rgb8".into(),
            is_bigendian: 0,
            step: 640 * 3,
            data: pixels.into(),
        }
    }
}

fn talk<T: Sample>(stack: &Stack, topic: &str, delivery: &str) -> Result {
    let publisher = stack.publisher(topic, delivery)?;
    println!("ready");
    publisher.wait_for_subscribers(argument("subscribers")?)?;
    for number in 1..=argument("count")? {
        publisher.publish(&T::sample(number))?;
        thread::sleep(PERIOD);
    }
    println!("sent");
    idle()
}

fn listen<T: Sample>(stack: &Stack, topic: &str, delivery: &str) -> Result {
    let mut next: i32 = argument("first")?;
    let last: i32 = argument("last")?;
    let mut spin = stack.subscribe(topic, delivery, move |message: T| {
        // hiroz's messages have no `==`.
        if message.serialize() != T::sample(next).serialize() {
            return Err(format!("what arrived is not sample {next}").into());
        }
        next += 1;
        Ok(next > last)
    })?;
    println!("ready");
    spin()?;
    println!("heard");
    idle()
}

pub fn play<T: Sample>(stack: &Stack, role: &str) -> Result {
    let play = if role == "talk" {
        talk::<T>
    } else {
        listen::<T>
    };
    play(
        stack,
        &argument::<String>("topic")?,
        &argument::<String>("delivery")?,
    )
}
