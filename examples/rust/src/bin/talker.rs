//! Publishes "Hello World: N" on /chatter each second.

use std::time::Duration;

use rozen::msgs::std_msgs;
use rozen::{Context, Level, Options, Qos};

fn main() -> rozen::Result<()> {
    let node = Context::open(&Options::from_args())?.node("talker")?;
    let chatter = node.publisher("chatter", Qos::default())?;
    for count in 1u64.. {
        std::thread::sleep(Duration::from_secs(1));
        let message = std_msgs::msg::String {
            data: format!("Hello World: {count}"),
        };
        node.log(Level::Info, format!("Publishing: '{}'", message.data));
        chatter.publish(&message)?;
    }
    Ok(())
}
