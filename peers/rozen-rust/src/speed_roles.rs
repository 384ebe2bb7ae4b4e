use std::time::{Duration, Instant};

use rozen::msgs::{sensor_msgs::msg::Image, std_msgs::msg::Header};
use rozen::{Message, Node, Qos, Result};

use crate::{FOREVER, argument, idle, number};

const WARM_UP_LAPS: usize = 10;

pub fn play(node: &Node) -> Result<()> {
    let size: usize = number("bytes");
    if argument("kind") == "header" {
        let header = Header {
            frame_id: "x".repeat(size - 17),
            ..Header::default()
        };
        play_with(node, header, |message| &mut message.stamp.sec)
    } else {
        let image = Image {
            encoding: "mono8".into(),
            data: vec![1; size],
            ..Image::default()
        };
        play_with(node, image, |message| &mut message.header.stamp.sec)
    }
}

fn play_with<T: Message>(
    node: &Node,
    mut message: T,
    number_in: impl Fn(&mut T) -> &mut i32,
) -> Result<()> {
    let seconds = Duration::from_secs_f64(number("seconds"));
    let (mut received, mut count) = (T::default(), 0);
    let mut is_last = |message: &mut T| {
        count += 1;
        assert_eq!(
            number_in(message).abs(),
            count,
            "a message did not arrive in its turn"
        );
        *number_in(message) < 0
    };
    let matched = |topic, qos| {
        let publisher = node.publisher::<T>(topic, qos)?;
        publisher
            .wait_for_subscribers(1, FOREVER)
            .map(|_| publisher)
    };
    match argument("role").as_str() {
        "ping" => {
            let mut echoes = node.subscribe("pong", Qos::default())?;
            let (out, end, mut times) = (
                matched("ping", Qos::default())?,
                Instant::now() + seconds,
                Vec::new(),
            );
            for lap in 1.. {
                let start = Instant::now();
                *number_in(&mut message) = if start > end && times.len() > 2 * WARM_UP_LAPS {
                    -lap
                } else {
                    lap
                };
                out.publish(&message)?;
                echoes.receive_into(&mut received, FOREVER)?;
                times.push(start.elapsed().as_nanos());
                if is_last(&mut received) {
                    break;
                }
            }
            times.drain(..WARM_UP_LAPS);
            times.sort_unstable();
            println!("{{\"p50\": {}}}", times[times.len() / 2]);
        }
        "pong" => {
            let out = matched("pong", Qos::default())?;
            let mut pings = node.subscribe("ping", Qos::default())?;
            loop {
                pings.receive_into(&mut received, FOREVER)?;
                out.publish(&received)?;
                is_last(&mut received);
            }
        }
        "flood" => {
            let (out, end) = (matched("flood", Qos::keep_all())?, Instant::now() + seconds);
            for sent in 1.. {
                let ends = sent % 256 == 0 && Instant::now() > end;
                *number_in(&mut message) = if ends { -sent } else { sent };
                out.publish(&message)?;
                if ends {
                    idle();
                }
            }
        }
        _ => {
            let mut flood = node.subscribe("flood", Qos::keep_all())?;
            flood.receive_into(&mut received, FOREVER)?;
            let first = Instant::now();
            while !is_last(&mut received) {
                flood.receive_into(&mut received, FOREVER)?;
            }
            println!(
                "{{\"rate\": {}}}",
                f64::from(count - 1) / first.elapsed().as_secs_f64()
            );
        }
    }
    Ok(())
}
