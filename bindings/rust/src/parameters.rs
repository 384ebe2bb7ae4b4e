use crate::callbacks::{Callbacks, on_parameter};
use crate::ffi::{Owned, call, list_at, open, text};
use crate::{Error, ErrorKind, Handle, Node, Result, sys};

macro_rules! values {
    ($($variant:ident($held:ty))*) => {
        /// A parameter's value. `From` and `TryFrom` lead to and from what it holds.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub enum Value {
            #[default]
            NotSet,
            $($variant($held),)*
        }

        $(impl From<$held> for Value {
            fn from(held: $held) -> Self {
                Self::$variant(held)
            }
        }

        impl TryFrom<Value> for $held {
            type Error = Error;

            fn try_from(value: Value) -> Result<Self> {
                match value {
                    Value::$variant(held) => Ok(held),
                    other => Err(Error::new(ErrorKind::BadValue, format!("{other:?} is no {}", stringify!($variant)))),
                }
            }
        })*
    };
}

values! {
    Bool(bool) Integer(i64) Double(f64) String(String)
    Bytes(Vec<u8>) Bools(Vec<bool>) Integers(Vec<i64>) Doubles(Vec<f64>) Strings(Vec<String>)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl Value {
    fn lend<T>(&self, call: impl FnOnce(sys::Value) -> T) -> T {
        fn list<E>(number: i32, elements: &[E]) -> sys::Value {
            sys::Value {
                r#type: number,
                elements: elements.as_ptr().cast(),
                count: elements.len(),
            }
        }
        let texts = |all: &[String]| {
            all.iter()
                .map(|text| sys::Bytes::of(text.as_bytes()))
                .collect::<Vec<_>>()
        };
        match self {
            Self::NotSet => call(list::<u8>(0, &[])),
            Self::Bool(one) => call(list(1, &[*one])),
            Self::Integer(one) => call(list(2, &[*one])),
            Self::Double(one) => call(list(3, &[*one])),
            Self::String(one) => call(list(4, &texts(std::slice::from_ref(one)))),
            Self::Bytes(all) => call(list(5, all)),
            Self::Bools(all) => call(list(6, all)),
            Self::Integers(all) => call(list(7, all)),
            Self::Doubles(all) => call(list(8, all)),
            Self::Strings(all) => call(list(9, &texts(all))),
        }
    }

    fn of(value: &sys::Value) -> Self {
        fn list<E>(value: &sys::Value) -> &[E] {
            // SAFETY: below, each type has the elements that the header gives it.
            unsafe { list_at(value.elements.cast(), value.count) }
        }
        let string = |text: &sys::Bytes| String::from_utf8_lossy(text.get()).into_owned();
        match value.r#type {
            1 => Self::Bool(list(value)[0]),
            2 => Self::Integer(list(value)[0]),
            3 => Self::Double(list(value)[0]),
            4 => Self::String(string(&list(value)[0])),
            5 => Self::Bytes(list(value).to_vec()),
            6 => Self::Bools(list(value).to_vec()),
            7 => Self::Integers(list(value).to_vec()),
            8 => Self::Doubles(list(value).to_vec()),
            9 => Self::Strings(list(value).iter().map(string).collect()),
            _ => Self::NotSet,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ParameterOptions {
    pub description: String,
    pub read_only: bool,
    /// The least and the most: `Integers` or `Doubles` of two.
    pub range: Value,
}

/// A node's own, or another's, for whose reply each call blocks.
pub struct Parameters {
    handle: Owned<sys::Parameters>,
    node: Node,
}

impl Node {
    pub fn parameters(&self) -> Result<Parameters> {
        Ok(Parameters {
            handle: open!(rozen_parameters_open(self.raw(), std::ptr::null()))?,
            node: self.clone(),
        })
    }

    pub fn remote_parameters(&self, node: &str) -> Result<Parameters> {
        let owner = text(node)?;
        Ok(Parameters {
            handle: open!(rozen_parameters_open(self.raw(), owner.as_ptr()))?,
            node: self.clone(),
        })
    }

    /// Gives the value in effect, which may be an override.
    pub fn declare<T: Into<Value> + TryFrom<Value, Error = Error>>(
        &self,
        name: &str,
        standard: T,
        options: &ParameterOptions,
    ) -> Result<T> {
        let (own, name, description) =
            (self.parameters()?, text(name)?, text(&options.description)?);
        let value = options.range.lend(|range| {
            let options = sys::ParameterOptions {
                description: description.as_ptr(),
                range,
                read_only: options.read_only,
            };
            standard.into().lend(|standard| {
                open!(rozen_parameter_declare(
                    own.handle.raw(),
                    name.as_ptr(),
                    &standard,
                    &options
                ))
            })
        })?;
        Value::of(&value).try_into()
    }
}

impl Parameters {
    pub fn get(&self, name: &str) -> Result<Value> {
        let name = text(name)?;
        Ok(Value::of(&*open!(rozen_parameter_get(
            self.handle.raw(),
            name.as_ptr()
        ))?))
    }

    /// Fails with `BadValue` if the node refuses.
    pub fn set(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        let name = text(name)?;
        value.into().lend(|value| {
            call!(rozen_parameter_set(
                self.handle.raw(),
                name.as_ptr(),
                &value
            ))
        })
    }

    pub fn names(&self) -> Result<Vec<String>> {
        Value::of(&*open!(rozen_parameter_names(self.handle.raw()))?).try_into()
    }

    /// Calls back for each new value, while both the handle and these parameters exist.
    pub fn watch(&self, on_change: impl Fn(&str, Value) + Send + Sync + 'static) -> Result<Handle> {
        let tell = move |name: String, value: &sys::Value| on_change(&name, Value::of(value));
        let user = Callbacks {
            on_parameter: Some(Box::new(tell)),
            ..Default::default()
        }
        .into_user();
        Ok(self.node.keep(open!(rozen_parameters_watch(
            self.handle.raw(),
            Some(on_parameter),
            user
        ))?))
    }
}
