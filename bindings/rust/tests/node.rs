use std::io::{BufRead, BufReader};
use std::pin::Pin;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::task::Wake;
use std::time::Duration;

use futures_lite::future::{block_on, poll_once, zip};
use rozen::msgs::example_interfaces::{action::*, srv::*};
use rozen::msgs::sensor_msgs::msg::{Image, Range};
use rozen::msgs::std_msgs::msg::Int64;
use rozen::*;

const PATIENCE: Duration = Duration::from_secs(40);

/// A router of the test's own.
struct Network(Child, String);

impl Network {
    fn new() -> Self {
        let arguments = ["router", "--json", "--listen", "127.0.0.1:0"];
        let mut router = Command::new("rozen")
            .args(arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(router.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self(router, line.split('"').nth(3).unwrap().into())
    }

    fn node_with(&self, name: &str, options: Options) -> Node {
        let options = Options {
            connect: vec![self.1.clone()],
            ignore_environment: true,
            ..options
        };
        Context::open(&options).unwrap().node(name).unwrap()
    }

    fn node(&self, name: &str) -> Node {
        self.node_with(name, Options::default())
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn kind_of<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

#[test]
fn handles_and_futures_cross_threads() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>(
        _: impl FnOnce(&'static mut Subscription<Int64>, &'static Client<AddTwoInts>) -> T,
    ) {
    }
    shared::<(
        Context,
        Node,
        Handle,
        Type,
        Parameters,
        Publisher<Int64>,
        Subscription<Int64>,
    )>();
    shared::<(
        Client<AddTwoInts>,
        ActionClient<Fibonacci>,
        Goal<Fibonacci>,
        Task<Fibonacci>,
        ActionServer,
    )>();
    sent(|numbers, client| {
        (
            numbers.receive_async(),
            client.call_async(&AddTwoInts_Request { a: 0, b: 0 }),
            client.wait_for_server_async(),
        )
    });
}

#[test]
fn messages_are_pulled_awaited_and_iterated() -> Result<()> {
    let network = Network::new();
    let reader = network.node("reader");
    let mut numbers = reader.subscribe::<Int64>("n", Qos::keep_all())?;
    let out = network.node("writer").publisher("n", Qos::keep_all())?;
    assert!(out.wait_for_subscribers(1, PATIENCE)?);
    assert_eq!(numbers.receive(Duration::ZERO)?, None);
    assert!(block_on(poll_once(numbers.receive_async())).is_none());
    let (first, sent) = block_on(zip(numbers.receive_async(), async {
        (0..1000).try_for_each(|data| out.publish(&Int64 { data }))
    }));
    sent?;
    assert_eq!(first?.data, 0);
    assert!(
        numbers
            .by_ref()
            .take(999)
            .map(|message| message.unwrap().data)
            .eq(1..1000)
    );
    assert_eq!(
        (numbers.latest()?, numbers.statistics()?.received),
        (Some(Int64 { data: 999 }), 1000)
    );
    let waiting = std::thread::spawn(move || numbers.count());
    reader.close();
    assert_eq!(waiting.join().unwrap(), 0);
    Ok(())
}

#[test]
fn a_large_image_arrives_whole() -> Result<()> {
    let network = Network::new();
    let mut images = network
        .node("viewer")
        .subscribe::<Image>("image", Qos::keep_all())?;
    let camera = network.node("camera").publisher("image", Qos::keep_all())?;
    assert!(camera.wait_for_subscribers(1, PATIENCE)?);
    let image = Image {
        data: b"odd".repeat(1 << 20),
        ..Image::default()
    };
    camera.publish(&image)?;
    assert!(images.receive(PATIENCE)? == Some(image));
    Ok(())
}

#[test]
fn a_panic_ends_only_its_call() -> Result<()> {
    let network = Network::new();
    let (node, (tell, heard)) = (network.node("n"), mpsc::channel());
    let numbers = node.subscribe_with("n", Qos::default(), move |n: &Int64| {
        tell.send(6 / n.data).unwrap()
    })?;
    let out = node.publisher("n", Qos::default())?;
    [0, 2]
        .into_iter()
        .try_for_each(|data| out.publish(&Int64 { data }))?;
    assert_eq!(heard.recv_timeout(PATIENCE), Ok(3));
    drop(numbers);
    assert_eq!(
        heard.recv_timeout(PATIENCE),
        Err(mpsc::RecvTimeoutError::Disconnected)
    );

    let _service = node.service::<AddTwoInts>("divide", |it| match it.a {
        0 => Err("nothing to divide".into()),
        a => Ok(AddTwoInts_Response { sum: a / it.b }),
    })?;
    let client = network
        .node("client")
        .client::<AddTwoInts>("divide", ClientOptions::default())?;
    block_on(client.wait_for_server_async())?;
    assert_eq!(
        kind_of(client.call(&AddTwoInts_Request { a: 1, b: 0 })),
        Some(ErrorKind::Refused)
    );
    assert!(
        client
            .call(&Default::default())
            .unwrap_err()
            .to_string()
            .contains("nothing to divide")
    );
    assert_eq!(
        block_on(client.call_async(&AddTwoInts_Request { a: 6, b: 2 }))?.sum,
        3
    );
    Ok(())
}

#[test]
fn raw_messages_json_and_bad_payloads() -> Result<()> {
    let network = Network::new();
    let node = network.node("n");
    let known = node.context().find_type("std_msgs/msg/Int64")?;
    let out = node.raw_publisher(
        "n",
        &Type::announced(&known.name(), &known.hash())?,
        Qos::default(),
    )?;
    let mut raw = node.subscribe_raw("n", &node.topic_type("n", PATIENCE)?, Qos::default())?;
    let mut typed = node.subscribe::<Int64>("n", Qos::default())?;
    out.publish(&known.encode_json("data: -7")?)?;
    out.publish(&Raw(vec![0, 1, 0, 0, 1]))?;
    assert_eq!(
        known.to_json(&raw.receive(PATIENCE)?.unwrap().0)?,
        r#"{"data":-7}"#
    );
    assert_eq!(typed.receive(PATIENCE)?, Some(Int64 { data: -7 }));
    assert_eq!(
        kind_of(typed.receive(PATIENCE)),
        Some(ErrorKind::BadPayload)
    );
    assert_eq!(
        kind_of(node.subscribe::<Int64>("a\0b", Qos::default())),
        Some(ErrorKind::InvalidArgument)
    );
    Ok(())
}

#[test]
fn each_context_has_its_distro() -> Result<()> {
    let network = Network::new();
    let old = network.node_with(
        "old",
        Options {
            distro: Some("humble".into()),
            ..Options::default()
        },
    );
    let (tell, events) = mpsc::channel();
    let options = TopicOptions {
        on_event: Some(Box::new(move |event| drop(tell.send(event)))),
        ..Default::default()
    };
    let _modern = network.node("new").subscribe::<Range>("r", options)?;
    let mut ranges = old.subscribe::<Range>("r", Qos::default())?;
    let out = old.publisher("r", Qos::default())?;
    out.publish(&Range {
        range: 2.0,
        variance: 3.0,
        ..Range::default()
    })?;
    // Humble's has no variance.
    assert_eq!(
        ranges.receive(PATIENCE)?,
        Some(Range {
            range: 2.0,
            ..Range::default()
        })
    );
    assert_eq!(
        events.recv_timeout(PATIENCE).unwrap().kind,
        EventKind::IncompatibleType
    );
    block_on(old.context().until(|| {
        Ok(old
            .context()
            .graph()?
            .iter()
            .any(|entity| entity.node == "/new"))
    }))
}

#[test]
fn each_context_has_its_key_format() -> Result<()> {
    let network = Network::new();
    let by_field = Options {
        key_format: Some("ros2dds".into()),
        ..Options::default()
    };
    let by_flag = Options {
        args: vec!["--key-format=ros2dds".into()],
        ..Options::default()
    };
    let (one, other) = (
        network.node_with("one", by_field),
        network.node_with("other", by_flag),
    );
    let out = one.publisher("n", Qos::latched(1))?;
    out.publish(&Int64 { data: 3 })?;
    let mut numbers = other.subscribe::<Int64>("n", Qos::latched(1))?;
    assert_eq!(numbers.receive(PATIENCE)?, Some(Int64 { data: 3 }));
    Ok(())
}

#[test]
fn goals_end_with_their_real_status() -> Result<()> {
    let network = Network::new();
    let (tell, cleaned_up) = mpsc::channel();
    let judges = Judges::<Fibonacci> {
        accept_goal: Box::new(|goal| goal.order >= 0),
        ..Judges::default()
    };
    let server = network
        .node("server")
        .action_server("drive", judges, move |task| {
            assert_eq!(task.goal.order, 0, "this aborts it");
            while !task.wait_for_stop(Duration::from_millis(5)) {
                task.feedback(&Fibonacci_Feedback::default())?;
            }
            tell.send(task.id()).unwrap();
            task.canceled(&Fibonacci_Result { sequence: vec![9] })
        })?;
    let client = network
        .node("client")
        .action_client::<Fibonacci>("drive", ClientOptions::default())?;
    assert!(client.wait_for_server(PATIENCE)?);
    let send = |order| client.send(&Fibonacci_Goal { order }, drop);
    assert_eq!(kind_of(send(-1)?.result()?.get()), Some(ErrorKind::Refused));
    assert_eq!(send(1)?.result()?.get()?.0, GoalStatus::Aborted);

    let goal = send(0)?;
    assert!(block_on(goal.accepted()?)?);
    let (hear, feedback) = mpsc::channel();
    let attached = client.attach(goal.id(), move |message| drop(hear.send(message)))?;
    feedback.recv_timeout(PATIENCE).unwrap();
    assert_eq!(attached.cancel()?.get()?, CancelCode::Accepted);
    assert_eq!(
        block_on(goal.result()?)?,
        (GoalStatus::Canceled, Fibonacci_Result { sequence: vec![9] })
    );
    feedback.iter().for_each(drop); // It must close.
    assert_eq!(cleaned_up.recv_timeout(PATIENCE), Ok(goal.id()));

    let goal = send(0)?;
    assert!(goal.accepted()?.get()?);
    drop(server);
    assert_eq!(cleaned_up.recv_timeout(PATIENCE), Ok(goal.id()));
    Ok(())
}

#[test]
fn goals_clean_up_before_their_node_closes() -> Result<()> {
    let network = Network::new();
    let (node, (tell, braked)) = (network.node("server"), mpsc::channel());
    let brake = node.publisher::<Int64>("brake", Qos::default())?;
    let _server = node.action_server::<Fibonacci>("drive", Judges::default(), move |task| {
        tell.send(None).unwrap();
        task.wait_for_stop(PATIENCE);
        std::thread::sleep(Duration::from_millis(100));
        tell.send(kind_of(brake.publish(&Int64::default())))
            .unwrap();
        Ok(())
    })?;
    let client = node.action_client::<Fibonacci>("drive", ClientOptions::default())?;
    client.send(&Fibonacci_Goal::default(), drop)?;
    braked.recv_timeout(PATIENCE).unwrap();
    node.context().close();
    assert_eq!(braked.try_recv(), Ok(None));
    Ok(())
}

#[test]
fn a_waker_may_be_the_last_owner_of_its_subscription() -> Result<()> {
    struct Orphan(Mutex<Pin<Box<dyn Future<Output = Result<Int64>> + Send>>>);
    #[expect(clippy::manual_noop_waker, reason = "it owns the task")]
    impl Wake for Orphan {
        fn wake(self: Arc<Self>) {}
    }
    let network = Network::new();
    let node = network.node("n");
    let mut numbers = node.subscribe("n", Qos::default())?;
    let task = Arc::new(Orphan(Mutex::new(Box::pin(async move {
        numbers.receive_async().await
    }))));
    let waker = task.clone().into();
    assert!(
        task.0
            .lock()
            .unwrap()
            .as_mut()
            .poll(&mut std::task::Context::from_waker(&waker))
            .is_pending()
    );
    drop((task, waker));
    let (out, (tell, sent)) = (node.publisher("n", Qos::default())?, mpsc::channel());
    std::thread::spawn(move || tell.send(out.publish(&Int64::default())));
    sent.recv_timeout(PATIENCE).unwrap()
}

#[test]
fn parameters_and_timers() -> Result<()> {
    let network = Network::new();
    let args = ["--ros-args", "-p", "gain:=2.5"].map(String::from).into();
    let node = network.node_with(
        "/base/driver",
        Options {
            args,
            ..Options::default()
        },
    );
    let range = ParameterOptions {
        range: vec![0.0, 5.0].into(),
        ..Default::default()
    };
    assert_eq!(node.declare("gain", 1.0, &range)?, 2.5);
    let names = node.declare(
        "names",
        vec!["a".to_owned(), String::new()],
        &Default::default(),
    )?;
    let (own, (tell, changes)) = (node.parameters()?, mpsc::channel());
    let _watch = own.watch(move |name, value| tell.send((name.to_owned(), value)).unwrap())?;
    let remote = network.node("tuner").remote_parameters("/base/driver")?;
    assert_eq!(remote.get("names")?, Value::Strings(names));
    assert_eq!(kind_of(remote.set("gain", 9.0)), Some(ErrorKind::BadValue));
    remote.set("gain", 3.0)?;
    assert_eq!(
        changes.recv_timeout(PATIENCE),
        Ok(("gain".into(), Value::Double(3.0)))
    );
    assert!(remote.names()?.contains(&"use_sim_time".into()));

    let (start, clock, (tick, ticks)) = (node.now()?, node.clone(), mpsc::channel());
    let _timer = node.timer(Duration::from_millis(1), move || {
        drop(tick.send(clock.now()))
    })?;
    assert!(ticks.recv_timeout(PATIENCE).unwrap()? > start);
    Ok(())
}
