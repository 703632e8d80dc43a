//! CEL device selectors, with the part of Kubernetes' library that they commonly use.

use std::collections::HashMap;
use std::sync::Arc;

use cel::extractors::This;
use cel::objects::Opaque;
use cel::parser::PrattParser;
use cel::{Context, ExecutionError, IdedExpr, Value};

use crate::limits;
use crate::model::*;

/// A quantity or a version: something that `compareTo` can order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Ordered {
    Quantity(Quantity),
    Version(Vec<u64>),
}

impl Opaque for Ordered {
    fn runtime_type_name(&self) -> &str {
        "ordered"
    }
}

impl Ordered {
    fn version(text: &str) -> Option<Self> {
        text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>().map(Self::Version)
    }

    fn value(self) -> Value {
        Value::Opaque(Arc::new(self))
    }
}

pub struct DeviceSelectors {
    library: Context<'static, 'static>,
    compiled: HashMap<Name, Option<IdedExpr>>,
}

impl DeviceSelectors {
    pub fn new() -> Option<Self> {
        type Outcome<T> = Result<T, ExecutionError>;
        fn unreadable<T>(value: Option<T>) -> Outcome<T> {
            value.ok_or_else(|| ExecutionError::function_error("compare", "not a quantity or version"))
        }
        fn compare(This(left): This<Value>, right: Value) -> Outcome<i64> {
            let (Value::Opaque(left), Value::Opaque(right)) = (left, right) else { return unreadable(None) };
            unreadable(
                left.downcast_ref::<Ordered>().zip(right.downcast_ref::<Ordered>()).map(|(l, r)| l.cmp(r) as i64),
            )
        }
        let mut library = Context::default();
        let quantity = |text: Arc<String>| unreadable(Quantity::parse(&text).map(|q| Ordered::Quantity(q).value()));
        library.add_function("quantity", quantity).ok()?;
        library
            .add_function("semver", |text: Arc<String>| unreadable(Ordered::version(&text).map(Ordered::value)))
            .ok()?;
        library.add_function("compareTo", compare).ok()?;
        library
            .add_function("isGreaterThan", |left: This<Value>, right: Value| compare(left, right).map(|o| o > 0))
            .ok()?;
        library
            .add_function("isLessThan", |left: This<Value>, right: Value| compare(left, right).map(|o| o < 0))
            .ok()?;
        library.add_function("lowerAscii", |This(text): This<Arc<String>>| text.to_ascii_lowercase()).ok()?;
        Some(Self { library, compiled: HashMap::new() })
    }

    /// Unknown for an expression that fails, or that uses what is not provided here.
    pub fn matches(&mut self, expression: Name, driver: Name, device: &Device) -> Truth {
        let Some(program) = self.compiled.entry(expression).or_insert_with(|| compile(&expression)) else {
            return Truth::Unknown;
        };
        let mut scope = self.library.new_inner_scope();
        scope.add_variable_from_value("device", describe(driver, device));
        match scope.resolve(program) {
            Ok(Value::Bool(matches)) => matches.into(),
            _ => Truth::Unknown,
        }
    }
}

fn compile(expression: &str) -> Option<IdedExpr> {
    let count = |needles: &[&str]| needles.iter().map(|needle| expression.matches(needle).count()).sum::<usize>();
    let compact: String = expression.split_whitespace().collect();
    let loops = ["all(", "exists(", "exists_one(", "existsOne(", "map(", "filter("];
    // Evaluation recurses once for each operator, so their number bounds the depth of the tree.
    let affordable = expression.len() <= limits::CEL_BYTES
        && loops.iter().map(|call| compact.matches(call).count()).sum::<usize>() <= limits::CEL_LOOPS
        && count(&["(", "[", "{", ".", "+", "-", "*", "/", "%", "?", "!", "=", "<", ">", "&&", "||", ",", " in"])
            <= limits::NESTING;
    affordable.then(|| PrattParser::new().parse(expression).ok()).flatten()
}

/// An attribute without a domain belongs to the driver's.
pub fn qualified(attribute: &str, driver: Name) -> (&str, &str) {
    attribute.split_once('/').unwrap_or((driver.as_str(), attribute))
}

fn describe(driver: Name, device: &Device) -> Value {
    let by_domain = |entries: Vec<(Name, Value)>| {
        let mut domains = HashMap::<String, HashMap<String, Value>>::from([(driver.to_string(), HashMap::new())]);
        for (key, value) in entries {
            let (domain, key) = qualified(&key, driver);
            domains.entry(domain.into()).or_default().insert(key.into(), value);
        }
        Value::from(domains)
    };
    let attribute = |&(key, attribute): &(Name, Attribute)| match attribute {
        Attribute::Int(number) => (key, Value::Int(number)),
        Attribute::Bool(flag) => (key, Value::Bool(flag)),
        Attribute::Text(text) => (key, Value::from(text.as_str())),
        Attribute::Version(text) => (key, Ordered::version(&text).map_or(Value::Null, Ordered::value)),
    };
    let capacity = device.capacity.iter().map(|&(key, quantity)| (key, Ordered::Quantity(quantity).value()));
    Value::from(HashMap::from([
        ("driver", Value::from(driver.as_str())),
        ("attributes", by_domain(device.attributes.iter().map(attribute).collect())),
        ("capacity", by_domain(capacity.collect())),
    ]))
}
