//! Logs what it hears on /chatter.

use rozen::msgs::std_msgs;
use rozen::{Context, Level, Options, Qos};

fn main() -> rozen::Result<()> {
    let node = Context::open(&Options::from_args())?.node("listener")?;
    for message in node.subscribe::<std_msgs::msg::String>("chatter", Qos::default())? {
        node.log(Level::Info, format!("I heard: [{}]", message?.data));
    }
    Ok(())
}
