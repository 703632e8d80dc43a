//! Labels, and the selectors that match them.

use std::fmt;

use super::{Name, Place, Truth};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const BETA_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
pub const BETA_REGION: &str = "failure-domain.beta.kubernetes.io/region";
pub const ROLE_PREFIX: &str = "node-role.kubernetes.io/";
/// Held the role as its value, before `ROLE_PREFIX`.
pub const OLD_ROLE: &str = "kubernetes.io/role";
/// Stands for a value that was not shown. No real label can have it.
pub const UNSEEN_VALUE: &str = "?";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub key: Name,
    pub value: Name,
    pub at: Place,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.value.is_empty() || self.value == UNSEEN_VALUE {
            f.write_str(&self.key)
        } else {
            write!(f, "{}={}", self.key, self.value)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Is(Name),
    Absent,
    NotShown,
}

impl Seen {
    pub fn value(self) -> Option<Name> {
        if let Seen::Is(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    pub pairs: Vec<Label>,
    /// `pairs` is the whole set.
    pub whole: bool,
    /// Keys known to be missing from a partial set. One that ends in `/` stands for every key under it.
    pub absent: Vec<Name>,
}

impl Labels {
    pub fn whole(pairs: Vec<Label>) -> Self {
        Self { pairs, whole: true, absent: Vec::new() }
    }

    pub fn label(&self, key: Name) -> Option<&Label> {
        self.pairs.iter().find(|label| label.key == key)
    }

    pub fn get(&self, key: Name) -> Seen {
        let covers = |absent: &Name| *absent == key || absent.ends_with('/') && key.starts_with(absent.as_str());
        match self.label(key) {
            Some(label) if !self.whole && label.value == UNSEEN_VALUE => Seen::NotShown,
            Some(label) => Seen::Is(label.value),
            None if self.whole || self.absent.iter().any(covers) => Seen::Absent,
            None => Seen::NotShown,
        }
    }

    /// For keys that are written in the code rather than read from the input.
    pub fn value_of(&self, key: &str) -> Option<Name> {
        self.pairs.iter().find(|label| label.key == key).map(|label| label.value)
    }

    pub fn set(&mut self, label: Label) {
        match self.pairs.iter_mut().find(|known| known.key == label.key) {
            Some(known) => *known = label,
            None => self.pairs.push(label),
        }
    }

    /// Adds what another partial view of the same object knows.
    pub fn fill_from(&mut self, other: &Labels) {
        if self.whole {
            return;
        }
        for label in &other.pairs {
            if self.get(label.key) == Seen::NotShown {
                self.set(*label);
            }
        }
        self.absent.extend(&other.absent);
        self.whole = other.whole;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
    /// This and the next are Karpenter's, and only a NodePool may use them.
    Gte,
    Lte,
    Unknown(Name),
}

pub fn is_label_value(text: &str) -> bool {
    let has_plain_ends = text.starts_with(char::is_alphanumeric) && text.ends_with(char::is_alphanumeric);
    text.is_empty()
        || text.len() <= 63 && has_plain_ends && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

impl Operator {
    pub const KNOWN: [Operator; 6] = [Self::In, Self::NotIn, Self::Exists, Self::DoesNotExist, Self::Gt, Self::Lt];

    pub fn named(text: Name) -> Self {
        Self::KNOWN.into_iter().find(|known| text == known.as_str()).unwrap_or(Self::Unknown(text))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::In => "In",
            Self::NotIn => "NotIn",
            Self::Exists => "Exists",
            Self::DoesNotExist => "DoesNotExist",
            Self::Gt => "Gt",
            Self::Lt => "Lt",
            Self::Gte => "Gte",
            Self::Lte => "Lte",
            Self::Unknown(text) => text.as_str(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: Name,
    pub operator: Operator,
    pub values: Vec<Name>,
    pub at: Place,
}

impl Requirement {
    pub fn equal_to(label: &Label) -> Self {
        Self { key: label.key, operator: Operator::In, values: vec![label.value], at: label.at }
    }

    pub fn test(&self, seen: Seen) -> Truth {
        if seen == Seen::NotShown {
            return Truth::Unknown;
        }
        let value = seen.value();
        let numbers = || Some((value?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        Truth::from(match self.operator {
            Operator::In => value.is_some_and(|value| self.values.contains(&value)),
            Operator::NotIn => !value.is_some_and(|value| self.values.contains(&value)),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(has, bound)| has > bound),
            Operator::Lt => numbers().is_some_and(|(has, bound)| has < bound),
            Operator::Gte => numbers().is_some_and(|(has, bound)| has >= bound),
            Operator::Lte => numbers().is_some_and(|(has, bound)| has <= bound),
            Operator::Unknown(_) => return Truth::Unknown,
        })
    }

    pub fn matches(&self, labels: &Labels) -> Truth {
        self.test(labels.get(self.key))
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (key, values) = (self.key, self.values.iter().map(Name::as_str).collect::<Vec<_>>().join(", "));
        match (self.operator, self.values.len()) {
            (Operator::In, 1) if values.is_empty() => write!(f, "{key}"),
            (Operator::In, 1) => write!(f, "{key}={values}"),
            (Operator::NotIn, 1) => write!(f, "{key}!={values}"),
            (Operator::In, _) => write!(f, "{key} in ({values})"),
            (Operator::NotIn, _) => write!(f, "{key} notin ({values})"),
            (Operator::Exists, _) => write!(f, "{key}"),
            (Operator::DoesNotExist, _) => write!(f, "!{key}"),
            (Operator::Gt, _) => write!(f, "{key} > {values}"),
            (Operator::Lt, _) => write!(f, "{key} < {values}"),
            (Operator::Gte, _) => write!(f, "{key} >= {values}"),
            (Operator::Lte, _) => write!(f, "{key} <= {values}"),
            (Operator::Unknown(operator), _) => write!(f, "{key} {operator} ({values})"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    pub labels: Vec<Label>,
    pub expressions: Vec<Requirement>,
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty() && self.expressions.is_empty()
    }

    pub fn matches(&self, labels: &Labels) -> Truth {
        let equal = self.labels.iter().map(|wanted| has_label(labels, wanted));
        Truth::all(equal.chain(self.expressions.iter().map(|expression| expression.matches(labels))))
    }

    /// A key and values of which every match must carry one, so that an index can narrow the search.
    pub fn anchors(&self) -> impl Iterator<Item = (Name, &[Name])> {
        let listed = self.expressions.iter().filter(|expression| expression.operator == Operator::In);
        let equal = self.labels.iter().map(|label| (label.key, std::slice::from_ref(&label.value)));
        equal.chain(listed.map(|expression| (expression.key, expression.values.as_slice())))
    }

    /// Narrowed by the owner's own values of `keys`, as `matchLabelKeys` and `mismatchLabelKeys` do.
    pub fn with_label_keys(mut self, keys: &[Name], operator: Operator, owner: &Labels) -> Self {
        let own = keys.iter().filter_map(|&key| owner.label(key));
        self.expressions.extend(own.map(|label| Requirement { operator, ..Requirement::equal_to(label) }));
        self
    }

    /// As `kubectl -l` takes it, such as `pool=general,zone in (a,b),!spot`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut is_in_list = false;
        let terms = text.split(|letter| {
            is_in_list = letter == '(' || is_in_list && letter != ')';
            letter == ',' && !is_in_list
        });
        Some(Self { labels: Vec::new(), expressions: terms.map(parse_term).collect::<Option<_>>()? })
    }
}

fn parse_term(term: &str) -> Option<Requirement> {
    let term = term.trim();
    let listed = |word: &str| {
        let (opening, values) = term.strip_suffix(')')?.split_once('(')?;
        Some((opening.trim_end().strip_suffix(word)?, values.split(',').collect()))
    };
    let ((key, values), operator) = match () {
        () if let Some(parts) = listed(" in") => (parts, Operator::In),
        () if let Some(parts) = listed(" notin") => (parts, Operator::NotIn),
        () if let Some((key, value)) = term.split_once("!=") => ((key, vec![value]), Operator::NotIn),
        () if let Some((key, value)) = term.split_once("==").or(term.split_once('=')) => {
            ((key, vec![value]), Operator::In)
        }
        () if let Some(key) = term.strip_prefix('!') => ((key, Vec::new()), Operator::DoesNotExist),
        () => ((term, Vec::new()), Operator::Exists),
    };
    let (key, values) = (key.trim(), values.into_iter().map(|value| Name::from(value.trim())).collect());
    let is_key = !key.is_empty() && key.chars().all(|own| own.is_ascii_alphanumeric() || "-_./".contains(own));
    is_key.then(|| Requirement { key: Name::from(key), operator, values, at: Place::default() })
}

pub fn has_label(labels: &Labels, wanted: &Label) -> Truth {
    match labels.get(wanted.key) {
        Seen::NotShown => Truth::Unknown,
        seen => Truth::from(seen == Seen::Is(wanted.value)),
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = self.labels.iter().map(Label::to_string).chain(self.expressions.iter().map(Requirement::to_string));
        f.write_str(&parts.collect::<Vec<_>>().join(", "))
    }
}

/// One alternative of a node affinity: all its parts must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeTerm {
    pub expressions: Vec<Requirement>,
    /// On `metadata.name`, the only field that can be selected.
    pub fields: Vec<Requirement>,
}

impl NodeTerm {
    pub fn matches(&self, name: Seen, labels: &Labels) -> Truth {
        if self.expressions.is_empty() && self.fields.is_empty() {
            return Truth::No;
        }
        let fields = self.fields.iter().map(|field| field.test(name));
        Truth::all(self.expressions.iter().map(|expression| expression.matches(labels)).chain(fields))
    }
}

/// Alternatives, of which one must hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeAffinity {
    pub terms: Vec<NodeTerm>,
    pub at: Place,
}

impl NodeAffinity {
    pub fn matches(&self, name: Seen, labels: &Labels) -> Truth {
        Truth::any(self.terms.iter().map(|term| term.matches(name, labels)))
    }

    /// As the volume binder sees a node: labels only, so a term on the name holds everywhere.
    pub fn matches_labels(&self, labels: &Labels) -> Truth {
        Truth::any(self.terms.iter().map(|term| match term.expressions.as_slice() {
            [] => Truth::from(!term.fields.is_empty()),
            expressions => Truth::all(expressions.iter().map(|expression| expression.matches(labels))),
        }))
    }

    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.terms.iter().flat_map(|term| &term.expressions)
    }
}

impl fmt::Display for NodeAffinity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let term = |term: &NodeTerm| {
            term.expressions.iter().chain(&term.fields).map(Requirement::to_string).collect::<Vec<_>>().join(", ")
        };
        f.write_str(&self.terms.iter().map(term).collect::<Vec<_>>().join(" or "))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weighted<T> {
    pub weight: i64,
    pub term: T,
}
