//! What the roles need of hiroz.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use hiroz::Builder;
use hiroz::context::{ZContext, ZContextBuilder};
use hiroz::entity::EndpointKind;
use hiroz::msg::{CDR_HEADER_LE, NativeCdrSerdes, ZMessage, ZSerializer};
use hiroz::node::ZNode;
use hiroz::pubsub::ZPub;
use hiroz::qos::{QosDurability, QosHistory, QosProfile};
use hiroz::ros_msg::WithTypeInfo;
use hiroz::shm::{ShmConfig, ShmProviderBuilder};
use hiroz_cdr::{CdrDeserialize, CdrSerialize, CdrSerializedSize};
use rozen_peers::{Result, argument};
use tokio::runtime::{self, Runtime};

const LATCHED_DEPTH: NonZeroUsize = NonZeroUsize::new(3).unwrap();
const POOL_BYTES: usize = 48 << 20; // As rmw_zenoh's; hiroz's own 10 MiB holds one large image.

pub trait Message:
    ZMessage<Serdes = NativeCdrSerdes<Self>>
    + WithTypeInfo
    + CdrSerialize
    + CdrDeserialize
    + CdrSerializedSize
{
}
impl<T> Message for T where
    T: ZMessage<Serdes = NativeCdrSerdes<T>>
        + WithTypeInfo
        + CdrSerialize
        + CdrDeserialize
        + CdrSerializedSize
{
}

fn qos_of(delivery: &str) -> Result<QosProfile> {
    let mut qos = QosProfile::default();
    match delivery {
        "default" => {}
        "all" => qos.history = QosHistory::KeepAll,
        "latched" => {
            qos.history = QosHistory::KeepLast(LATCHED_DEPTH);
            qos.durability = QosDurability::TransientLocal;
        }
        _ => return Err(format!("unknown delivery {delivery}").into()),
    }
    Ok(qos)
}

pub struct Publisher<T: Message> {
    inner: ZPub<T, NativeCdrSerdes<T>>,
    pool: Option<ShmConfig>,
}

impl<T: Message> Publisher<T> {
    pub fn publish(&self, message: &T) -> Result {
        let Some(pool) = &self.pool else {
            return self.inner.publish(message);
        };
        // hiroz's `publish` guesses the size from the struct alone, and so never uses the pool.
        let size = CDR_HEADER_LE.len() + message.cdr_serialized_size(0);
        let (bytes, _) = NativeCdrSerdes::serialize_to_shm(message, size, pool.provider())?;
        self.inner.publish_serialized(bytes)
    }

    pub fn wait_for_subscribers(&self, count: usize) -> Result {
        let found = runtime()?.block_on(
            self.inner
                .wait_for_subscription(count, Duration::from_secs(60)),
        );
        found
            .then_some(())
            .ok_or_else(|| "no subscriber came".into())
    }
}

pub struct Stack {
    pub node: ZNode,
    pool: Option<ShmConfig>,
    on_zenoh_thread: bool,
    _context: ZContext,
}

/// A subscription whose handler has yet to say that it is done.
pub type Spin = Box<dyn FnMut() -> Result>;

impl Stack {
    pub fn new(name: &str) -> Result<Self> {
        let variant: String = argument("variant").unwrap_or_default();
        let mut builder = ZContextBuilder::default();
        let mut pool = None;
        match variant.as_str() {
            "" | "callback" => {}
            "shm" => {
                let provider = ShmProviderBuilder::new(POOL_BYTES).build()?;
                let config = pool.insert(ShmConfig::new(Arc::new(provider)));
                builder = builder.with_shm_config(config.clone());
            }
            _ => return Err(format!("unknown variant {variant}").into()),
        }
        let context = builder.build()?;
        Ok(Self {
            node: context.create_node(name).build()?,
            pool,
            on_zenoh_thread: variant == "callback",
            _context: context,
        })
    }

    pub fn publisher<T: Message>(&self, topic: &str, delivery: &str) -> Result<Publisher<T>> {
        let inner = self
            .node
            .create_pub::<T>(topic)
            .with_qos(qos_of(delivery)?)
            .build()?;
        Ok(Publisher {
            inner,
            pool: self.pool.clone(),
        })
    }

    pub fn wait_for_service(&self, name: &str) {
        let graph = self.node.graph();
        while graph.count_by_service(EndpointKind::Service, name) == 0 {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// The result, when called, returns once `handle` has answered true or failed.
    pub fn subscribe<T: Message>(
        &self,
        topic: &str,
        delivery: &str,
        mut handle: impl FnMut(T) -> Result<bool> + Send + 'static,
    ) -> Result<Spin> {
        let builder = self.node.create_sub::<T>(topic).with_qos(qos_of(delivery)?);
        if !self.on_zenoh_thread {
            let subscription = builder.build()?;
            return Ok(Box::new(move || {
                while !handle(subscription.recv()?)? {}
                Ok(())
            }));
        }
        let (finish, finished) = mpsc::channel();
        let handle = Mutex::new(handle);
        let subscription = builder.build_with_callback(move |message| {
            match handle.lock().expect("a handler panicked")(message) {
                Ok(false) => {}
                outcome => drop(finish.send(outcome)),
            }
        })?;
        Ok(Box::new(move || {
            let _alive = &subscription;
            finished.recv()?.map(drop)
        }))
    }
}

/// Runs futures on the calling thread.
pub fn runtime() -> Result<Runtime> {
    Ok(runtime::Builder::new_current_thread()
        .enable_time()
        .build()?)
}

/// Until a signal ends the process.
pub fn idle() -> Result {
    loop {
        std::thread::park();
    }
}
