//! The service and action roles of peers/common/whole_node_roles.hpp, without introspection.
//!
//! Nor do they cancel: hiroz 0.2.0 has another hash for `CancelGoal` than ROS.

use std::time::Duration;

use hiroz::Builder;
use hiroz::action::server::ExecutingGoal;
use rozen_peers::ros::example_interfaces::{
    AddTwoIntsRequest, AddTwoIntsResponse, FibonacciGoal, FibonacciResult, action::Fibonacci,
    srv::AddTwoInts,
};
use rozen_peers::{Result, argument};

use crate::stack::{Stack, runtime};

fn add_server(stack: &Stack) -> Result {
    let builder = stack.node.create_service::<AddTwoInts>("add_two_ints");
    let mut server = builder.build()?;
    println!("ready");
    loop {
        let (AddTwoIntsRequest { a, b }, reply) = server.take_request()?.into_parts();
        reply.reply_blocking(&AddTwoIntsResponse { sum: a + b })?;
    }
}

async fn add_client(stack: &Stack) -> Result {
    let builder = stack.node.create_client::<AddTwoInts>("add_two_ints");
    let client = builder.build()?;
    stack.wait_for_service("/add_two_ints");
    let (a, b) = (argument("a")?, argument("b")?);
    println!(
        "sum {}",
        client.call(&AddTwoIntsRequest { a, b }).await?.sum
    );
    Ok(())
}

fn pursue(goal: ExecutingGoal<Fibonacci>) -> Result {
    let order = goal.goal().order;
    let mut sequence = vec![0, 1];
    for at in 2..=usize::try_from(order).unwrap_or(0) {
        sequence.push(sequence[at - 1] + sequence[at - 2]);
    }
    let result = FibonacciResult { sequence };
    match order {
        ..0 => goal.abort(result),
        _ => goal.succeed(result),
    }
}

/// A hiroz server with a handler accepts every goal.
async fn fibonacci_server(stack: &Stack) -> Result {
    let builder = stack.node.create_action_server::<Fibonacci>("fibonacci");
    let _server = builder
        .build()?
        .with_handler(|goal| async { pursue(goal).expect("a goal failed") });
    println!("ready");
    std::future::pending().await
}

fn words(numbers: &[i32]) -> String {
    numbers.iter().map(|number| format!(" {number}")).collect()
}

async fn fibonacci_client(stack: &Stack) -> Result {
    let builder = stack.node.create_action_client::<Fibonacci>("fibonacci");
    let client = builder.build()?;
    if !client.wait_for_server(Duration::from_secs(60)).await {
        return Err("no server came".into());
    }
    let order = argument("order")?;
    let mut goal = match client.send_goal(FibonacciGoal { order }).await {
        Err(error) if error.to_string().contains("rejected") => {
            println!("rejected");
            return Ok(());
        }
        outcome => outcome?,
    };
    // hiroz keeps the status of the result's reply to itself, so it comes from the status topic.
    let mut watch = goal.status_watch().ok_or("no status")?;
    let status = *watch.wait_for(|status| status.is_terminal()).await?;
    let result = goal.result().await?;
    println!("status {} result{}", status as i8, words(&result.sequence));
    Ok(())
}

pub fn play(stack: &Stack, role: &str) -> Result {
    match role {
        "add_server" => add_server(stack),
        "add_client" => runtime()?.block_on(add_client(stack)),
        "fibonacci_server" => runtime()?.block_on(fibonacci_server(stack)),
        "fibonacci_client" => runtime()?.block_on(fibonacci_client(stack)),
        _ => Err(format!("unknown role {role}").into()),
    }
}
