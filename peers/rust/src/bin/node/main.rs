//! The roles of peers/common on hiroz, with the same arguments and output.
//!
//! `variant=callback` handles messages on Zenoh's own thread, and `variant=shm` encodes them straight
//! into shared memory. `ZENOH_CONFIG_OVERRIDE` names the router.

mod interop_roles;
mod speed_roles;
mod stack;
mod whole_node_roles;

use std::time::Duration;
use std::{process, thread};

use rozen_peers::ros::{sensor_msgs, std_msgs};
use rozen_peers::{Result, argument};

const LONGEST_LIFE: Duration = Duration::from_secs(120);

fn main() -> Result {
    thread::spawn(|| {
        thread::sleep(LONGEST_LIFE);
        process::exit(1)
    });
    let role: String = argument("role")?;
    let stack = stack::Stack::new(&format!("hiroz_{role}"))?;
    let Ok(kind) = argument::<String>("kind") else {
        return whole_node_roles::play(&stack, &role);
    };
    match (role.as_str(), kind.as_str()) {
        ("talk" | "listen", "string") => interop_roles::play::<std_msgs::String>(&stack, &role),
        ("talk" | "listen", "joints") => {
            interop_roles::play::<sensor_msgs::JointState>(&stack, &role)
        }
        ("talk" | "listen", "image") => interop_roles::play::<sensor_msgs::Image>(&stack, &role),
        ("call", "echo") => speed_roles::call(&stack),
        ("answer", "echo") => speed_roles::answer(&stack),
        (_, "header") => speed_roles::play::<std_msgs::Header>(&stack, &role),
        (_, "image") => speed_roles::play::<sensor_msgs::Image>(&stack, &role),
        (_, kind) => Err(format!("unknown kind {kind}").into()),
    }
}
