//! `service server` serves /add_two_ints, and `service client` asks it for 2 + 3.

use std::time::Duration;

use rozen::msgs::example_interfaces::srv::{AddTwoInts, AddTwoInts_Request, AddTwoInts_Response};
use rozen::{ClientOptions, Context, Level, Options};

fn main() -> rozen::Result<()> {
    let context = Context::open(&Options::from_args())?;
    if std::env::args().nth(1).as_deref() == Some("server") {
        let _service = context.node("add_two_ints_server")?.service::<AddTwoInts>(
            "add_two_ints",
            |request| {
                let sum = request
                    .a
                    .checked_add(request.b)
                    .ok_or("the sum does not fit in 64 bits")?;
                Ok(AddTwoInts_Response { sum })
            },
        )?;
        loop {
            std::thread::park();
        }
    }
    let node = context.node("add_two_ints_client")?;
    let client = node.client::<AddTwoInts>("add_two_ints", ClientOptions::default())?;
    client.wait_for_server(Duration::MAX)?;
    let response = client.call(&AddTwoInts_Request { a: 2, b: 3 })?;
    node.log(
        Level::Info,
        format!("Result of add_two_ints: {}", response.sum),
    );
    Ok(())
}
