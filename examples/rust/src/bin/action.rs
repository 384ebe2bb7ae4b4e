//! `action server` serves /fibonacci, and `action client` sends it a goal, for five seconds at most.

use std::time::Duration;

use rozen::msgs::example_interfaces::action::{
    Fibonacci, Fibonacci_Feedback, Fibonacci_Goal, Fibonacci_Result,
};
use rozen::{ClientOptions, Context, Judges, Options, Task};

const HIGHEST_ORDER_IN_32_BITS: i32 = 46;

fn execute(task: Task<Fibonacci>) -> rozen::Result<()> {
    let mut sequence = vec![0, 1];
    for _ in 1..task.goal.order {
        if task.wait_for_stop(Duration::from_millis(100)) {
            return task.canceled(&Fibonacci_Result { sequence });
        }
        sequence.push(sequence.iter().rev().take(2).sum());
        task.feedback(&Fibonacci_Feedback {
            sequence: sequence.clone(),
        })?;
    }
    task.succeed(&Fibonacci_Result { sequence })
}

fn main() -> rozen::Result<()> {
    let context = Context::open(&Options::from_args())?;
    if std::env::args().nth(1).as_deref() == Some("server") {
        let judges = Judges::<Fibonacci> {
            accept_goal: Box::new(|goal| goal.order <= HIGHEST_ORDER_IN_32_BITS),
            ..Judges::default()
        };
        let _server =
            context
                .node("fibonacci_action_server")?
                .action_server("fibonacci", judges, execute)?;
        loop {
            std::thread::park();
        }
    }
    let client = context
        .node("fibonacci_action_client")?
        .action_client::<Fibonacci>("fibonacci", ClientOptions::default())?;
    client.wait_for_server(Duration::MAX)?;
    let goal = client.send(&Fibonacci_Goal { order: 10 }, |feedback| {
        println!("Feedback: {:?}", feedback.sequence)
    })?;
    let end = goal.result()?;
    if !end.wait(Duration::from_secs(5))? {
        goal.cancel()?.get()?;
    }
    let (status, result) = end.get()?;
    println!("{status:?}: {:?}", result.sequence);
    Ok(())
}
