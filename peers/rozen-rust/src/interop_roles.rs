use std::sync::mpsc;
use std::time::Duration;

use rozen::msgs::builtin_interfaces::msg::Time;
use rozen::msgs::example_interfaces::action::{
    Fibonacci, Fibonacci_Feedback, Fibonacci_Goal, Fibonacci_Result,
};
use rozen::msgs::example_interfaces::srv::{AddTwoInts, AddTwoInts_Request, AddTwoInts_Response};
use rozen::msgs::sensor_msgs::msg::{Image, JointState};
use rozen::msgs::std_msgs;
use rozen::{
    BufferGroup, CancelCode, ClientOptions, Judges, Message, Node, Qos, Result, Task, TopicOptions,
};

use crate::{FOREVER, argument, idle, number};

const PAUSE: Duration = Duration::from_millis(20);

pub fn play(node: &Node) -> Result<()> {
    let header = |sec| std_msgs::msg::Header {
        stamp: Time {
            sec,
            nanosec: 999_999_999,
        },
        frame_id: "base".into(),
    };
    match (argument("role").as_str(), argument("kind").as_str()) {
        ("add_server", _) => {
            let _service = node.service::<AddTwoInts>("add_two_ints", |it| {
                Ok(AddTwoInts_Response { sum: it.a + it.b })
            })?;
            println!("ready");
            idle()
        }
        ("add_client", _) => {
            let client = node.client::<AddTwoInts>("add_two_ints", ClientOptions::default())?;
            client.wait_for_server(FOREVER)?;
            println!(
                "sum {}",
                client
                    .call(&AddTwoInts_Request {
                        a: number("a"),
                        b: number("b")
                    })?
                    .sum
            );
            Ok(())
        }
        ("fibonacci_server", _) => {
            let judges = Judges::<Fibonacci> {
                accept_goal: Box::new(|goal| goal.order <= 46),
                ..Judges::default()
            };
            let _server = node.action_server("fibonacci", judges, execute)?;
            println!("ready");
            idle()
        }
        ("fibonacci_client", _) => send_goal(node),
        (_, "string") => talk_or_listen(node, |n| std_msgs::msg::String {
            data: format!("Hello World: {n}"),
        }),
        (_, "joints") => talk_or_listen(node, |n| JointState {
            header: header(n),
            name: ["shoulder", "", "Ellbogengelenk über"]
                .map(Into::into)
                .into(),
            position: vec![0.5 * f64::from(n), -1e-300, 0.1],
            velocity: vec![],
            effort: vec![-2.25 * f64::from(n)],
        }),
        _ => talk_or_listen(node, |n| Image {
            header: header(n),
            height: 480,
            width: 640,
            encoding: "rgb8".into(),
            is_bigendian: 0,
            step: 3 * 640,
            data: (0..480 * 640 * 3)
                .map(|at| ((at + n) % 251) as u8)
                .collect(),
        }),
    }
}

fn talk_or_listen<T: Message + PartialEq>(node: &Node, sample: impl Fn(i32) -> T) -> Result<()> {
    let qos = match argument("delivery").as_str() {
        "all" => Qos::keep_all(),
        "latched" => Qos::latched(3),
        _ => Qos::default(),
    };
    if argument("role") == "talk" {
        let publisher = node.publisher(&argument("topic"), qos)?;
        println!("ready");
        publisher.wait_for_subscribers(number("subscribers"), FOREVER)?;
        for next in 1..=number("count") {
            publisher.publish(&sample(next))?;
            std::thread::sleep(PAUSE);
        }
        println!("sent");
        idle()
    }
    let buffer_group = if argument("group") == "off" {
        BufferGroup::Off
    } else {
        BufferGroup::Auto
    };
    let mut subscription = node.subscribe(
        &argument("topic"),
        TopicOptions {
            buffer_group,
            ..qos.into()
        },
    )?;
    println!("ready");
    for next in number("first")..=number("last") {
        assert!(
            subscription.receive(FOREVER)? == Some(sample(next)),
            "what arrived is not sample {next}"
        );
    }
    println!("heard");
    idle()
}

fn execute(task: Task<Fibonacci>) -> Result<()> {
    let (order, mut sequence) = (task.goal.order, vec![0, 1]);
    for at in 2..=order.max(0) as usize {
        sequence.push(sequence[at - 1] + sequence[at - 2]);
    }
    while order == 0 && !task.wait_for_stop(PAUSE) {
        task.feedback(&Fibonacci_Feedback {
            sequence: sequence.clone(),
        })?;
    }
    let result = Fibonacci_Result { sequence };
    match order {
        ..0 => task.abort(&result),
        0 => task.canceled(&result),
        _ => task.succeed(&result),
    }
}

fn send_goal(node: &Node) -> Result<()> {
    let words = |numbers: Vec<i32>| {
        numbers
            .iter()
            .map(i32::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let client = node.action_client::<Fibonacci>("fibonacci", ClientOptions::default())?;
    client.wait_for_server(FOREVER)?;
    let (order, (tell, heard)) = (number("order"), mpsc::channel());
    let goal = client.send(&Fibonacci_Goal { order }, move |feedback| {
        drop(tell.send(feedback))
    })?;
    if !goal.accepted()?.get()? {
        println!("rejected");
        return Ok(());
    }
    if order == 0 {
        println!(
            "feedback {}",
            words(heard.recv().expect("feedback").sequence)
        );
        println!(
            "canceling {}",
            u8::from(goal.cancel()?.get()? == CancelCode::Accepted)
        );
    }
    let (status, result) = goal.result()?.get()?;
    println!("status {} result {}", status as u8, words(result.sequence));
    Ok(())
}
