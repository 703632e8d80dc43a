//! Why Karpenter or the cluster autoscaler adds no node, in their own words.
//! A refusal is rebuilt from its known clauses alone, so that reading that phrase again gives the same objections.

use super::failed_scheduling;
use crate::input::words::pattern;
use crate::model::*;

pub struct Refusal {
    /// Where it begins in the text.
    pub start: usize,
    pub signal: Signal,
    /// The first pool that it names.
    pub pool: Name,
    pub phrase: String,
    pub objections: Vec<Objection>,
    /// The scheduler's filter that a new node would fail, with the resource or the taint's key.
    pub reason: Option<(Reason, Name)>,
}

/// One of them is in each message, which spares other lines the patterns.
const NEEDLES: [&str; 14] = [
    "no instance type ",
    "predicate failed: ",
    " schedule pod",
    "incompatible with ",
    "exceed limits for ",
    "have been exhausted",
    "filtered out all",
    "does not have known values",
    "nodepools found",
    "t trigger scale-up",
    "predicate checking error",
    "max size reached",
    "not ready for scaleup",
    "Max total nodes",
];

pub fn refusal(text: &str) -> Option<Refusal> {
    NEEDLES.iter().any(|needle| text.contains(needle)).then_some(())?;
    by_cluster_autoscaler(text).or_else(|| by_karpenter(text))
}

fn by_cluster_autoscaler(text: &str) -> Option<Refusal> {
    let said = |start: usize, pool: &str, phrase: String, grounds: Vec<Ground>, reason| Refusal {
        start,
        signal: Signal::NoScaleUp,
        pool: name(pool),
        phrase,
        objections: grounds.into_iter().map(|ground| Objection { pool: name(pool), ground }).collect(),
        reason,
    };
    let of_group = pattern!(
        r"(?:Skipping node|Node) group (?:\S*/)?([\w.-]+) (- max size reached|is not ready for scaleup(?: - \w+)?)"
    );
    if let Some(found) = of_group.captures(text) {
        let (verb, ground) = match &found[2] {
            "- max size reached" => ("Skipping node", Ground::AtMaximum),
            why if why.ends_with("backoff") => ("Node", Ground::Backoff),
            _ => ("Node", Ground::NotReady),
        };
        let phrase = format!("{verb} group {} {}", &found[1], &found[2]);
        return Some(said(found.get(0)?.start(), &found[1], phrase, vec![ground], None));
    }
    if let Some(found) = pattern!(r"Max total nodes in cluster reached(?:: \d+)?").find(text) {
        return Some(said(
            found.start(),
            "",
            found.as_str().into(),
            vec![Ground::ClusterLimit(vec![name("nodes")])],
            None,
        ));
    }
    let found = pattern!(
        r"pod didn'?t trigger scale-up(?: \([a-z' ]+\))?(?:: (?:\d+ (?:[^,.]|\.\w)+(?:, (?:that the pod didn.t tolerate,? ?)?)?)+)?|predicate (?:checking error|failed): .*"
    )
    .find(text)?;
    let rest = &text[found.start()..];
    let fixed = [
        ("max node group size reached", Ground::AtMaximum),
        ("max limit reached", Ground::AtMaximum),
        ("in backoff after failed scale-up", Ground::Backoff),
        ("not ready for scale-up", Ground::NotReady),
    ];
    let mut own: Vec<_> =
        fixed.into_iter().filter(|own| rest.contains(own.0)).map(|own| (own.0.to_owned(), own.1)).collect();
    let totals = pattern!(
        r#"max cluster ((?:[a-z./-]+, )*[a-z./-]+) limit reached|exceeded quota: \\?"cluster-wide\\?", resources: ((?:[a-z./-]+, )*[a-z./-]*[a-z])"#
    );
    own.extend(totals.captures(rest).and_then(|found| found.get(1).or(found.get(2))).map(|list| {
        (
            format!("max cluster {} limit reached", list.as_str()),
            Ground::ClusterLimit(list.as_str().split(", ").map(name).collect()),
        )
    }));
    // A list of resources has commas of its own, and reasons may follow it.
    let tallies = failed_scheduling::parse(if own.is_empty() { found.as_str() } else { rest }).tallies;
    let furthest = tallies.iter().max_by_key(|tally| (tally.reason, tally.detail.contains('/')));
    let reason = furthest.map(|tally| (tally.reason, tally.detail));
    let words = own.iter().map(|own| &own.0).chain(tallies.iter().map(|tally| &tally.words));
    let phrase =
        format!("pod didn't trigger scale-up: {}", words.map(|own| format!("1 {own}")).collect::<Vec<_>>().join(", "));
    Some(said(found.start(), "", phrase.trim_end().into(), own.into_iter().map(|own| own.1).collect(), reason))
}

/// It has a part for each pool, and in newer releases for each taint, with `; ` between them or as a list in JSON.
fn by_karpenter(text: &str) -> Option<Refusal> {
    let opening = pattern!(
        r#"((?:[Cc]ould not|[Ff]ailed to) schedule pod)|incompatible with (?:nodepool|provisioner) \\?"|all available instance types exceed|node limits have been|[Nn]ode[Pp]ool requirements filtered out|(?:incompatible requirements, )?label \S+ does not have known|no (?:dynamic )?nodepools found|no instance type (?:satisfied|met |which |ha[sd] (?:enough|the required))"#
    )
    .captures(text)?;
    let (start, head) = (opening.get(0)?.start(), opening.get(1).map(|head| format!("{}, ", head.as_str())));
    let (mut parts, mut objections, mut pools) = (Vec::new(), Vec::new(), Vec::new());
    for part in text[start..].replace("\\\"", "\"").replace("\"},{\"error\":\"", "; ").split("; ") {
        let named = pattern!(r#"incompatible with (?:nodepool|provisioner) "([\w.-]+)""#).captures(part);
        let clause = clause(part);
        let words: Vec<_> =
            named.iter().map(|found| &found[0]).chain(clause.iter().map(|own| own.0.as_str())).collect();
        let words = words.join(", ");
        let inside = pattern!(
            r#"for (?:nodepool|provisioner)(?:: "| \(NodePool=)([\w.-]+)|karpenter\.sh/nodepool In \[([\w.-]+)\]"#
        );
        let inside = inside.captures(&words).and_then(|found| Some(name(found.get(1).or(found.get(2))?.as_str())));
        // In a message that the pod's own selector of a pool contradicts, the first pool is the pod's.
        let is_about_pools = matches!(clause, Some((_, Ground::Contradiction { .. })));
        let pool = named.map(|found| name(&found[1])).or(inside.filter(|_| !is_about_pools)).unwrap_or_default();
        if !words.is_empty() && !parts.contains(&words) {
            pools.push(pool);
            objections.extend(clause.map(|own| Objection { pool, ground: own.1 }));
            parts.push(words);
        }
    }
    let reason = objections.iter().filter_map(|own| own.ground.reason()).min_by_key(|own| *own == Reason::Taint);
    let reason = reason.map(|reason| (reason, Name::default()));
    let phrase = head.unwrap_or_default() + &parts.join("; ");
    Some(Refusal { start, signal: Signal::PoolRefused, pool: *pools.first()?, phrase, objections, reason })
}

/// The known words of one pool's reason, and what they mean.
fn clause(text: &str) -> Option<(String, Ground)> {
    let group =
        |found: &regex_lite::Captures, nth: usize| found.get(nth).map_or_else(Name::default, |own| name(own.as_str()));
    if let Some(found) =
        pattern!(r#"(?:incompatible requirements, )?label "([\w./-]+)" does not have known values"#).captures(text)
    {
        return Some((found[0].into(), Ground::UndefinedLabel(group(&found, 1))));
    }
    let contradiction = pattern!(
        r"incompatible (volume )?requirements(?:, key [\w./-]+, ([\w./-]+ (?:(?:In|NotIn) \[[\w. -]*\]|Exists|DoesNotExist)(?: [<>]=?\d+)*)(?: minValues \d+)? not in ([\w./-]+ (?:(?:In|NotIn) \[[\w. -]*\]|Exists|DoesNotExist)(?: [<>]=?\d+)*))?"
    );
    if let Some(found) = contradiction.captures(text) {
        let (wanted, allowed, is_of_a_volume) = (group(&found, 2), group(&found, 3), found.get(1).is_some());
        return Some((found[0].into(), Ground::Contradiction { wanted, allowed, is_of_a_volume }));
    }
    if let Some(found) =
        pattern!(r"did not tolerate(?: taint \(taint=([\w=./-]+:\w+)\)| ([\w=./-]+:\w+))?").captures(text)
    {
        return Some((found[0].into(), Ground::Taint(group(&found, if found.get(1).is_some() { 1 } else { 2 }))));
    }
    let topology = pattern!(
        r"(?:unsatisfiable )?topology constraint for (topology spread|pod (?:anti-)?affinity)(?:, key=([\w./-]+))?"
    );
    if let Some(found) = topology.captures(text) {
        let reason = match &found[1] {
            "topology spread" => Reason::Spread,
            "pod affinity" => Reason::PodAffinity,
            _ => Reason::PodAntiAffinity,
        };
        return Some((found[0].into(), Ground::Topology(reason, group(&found, 2))));
    }
    let plain = [
        (
            pattern!(r#"all available instance types exceed limits for \w+(?:: "[\w.-]+"| \(NodePool=[\w.-]+\))?"#),
            Ground::Limits,
        ),
        (pattern!(r"node limits have been exhausted for nodepool(?: \(NodePool=[\w.-]+\))?"), Ground::NodeLimit),
        (
            pattern!(
                r"minValues requirement is not met|[Nn]ode[Pp]ool requirements filtered out [a-z ]+ due to minValues"
            ),
            Ground::MinValues,
        ),
        (
            pattern!(r"[Nn]ode[Pp]ool requirements filtered out all (?:compatible )?(?:available )?instance types"),
            Ground::NoTypeAtAll,
        ),
        (pattern!(r"failed to validate pvc, provisioner is not supported"), Ground::UnusableClaim(true)),
        (pattern!(r"failed to validate pvc"), Ground::UnusableClaim(false)),
        (pattern!(r"no (?:dynamic )?nodepools found"), Ground::NoPools),
    ];
    plain
        .into_iter()
        .find_map(|(words, ground)| Some((words.find(text)?.as_str().into(), ground)))
        .or_else(|| no_instance_type(text))
}

/// What follows `no instance type`. Karpenter's last complaint is what the types that came nearest lack.
const LACKS: [(&str, Lack); 11] = [
    ("which met the scheduling requirements and had enough resources, had a required offering", Lack::Offering),
    ("which met the scheduling requirements and the required offering had the required resources", Lack::Room),
    ("which had enough resources and the required offering met the scheduling requirements", Lack::Room),
    ("met the scheduling requirements", Lack::Match),
    ("met all requirements", Lack::Match),
    ("met the requirements/resources/offering tuple", Lack::Match),
    ("had enough resources", Lack::Room),
    ("has enough resources", Lack::Room),
    ("has the required offering", Lack::Offering),
    ("satisfied resources", Lack::Untold),
    ("", Lack::Match),
];

#[derive(Clone, Copy)]
enum Lack {
    Match,
    Room,
    Offering,
    Untold,
}

fn no_instance_type(text: &str) -> Option<(String, Ground)> {
    // Older releases begin with `no instance type satisfied resources`, and end with the particular complaint.
    let (_, last) = text.rsplit_once("no instance type")?;
    let &(words, lack) = LACKS.iter().find(|known| last.trim_start().starts_with(known.0))?;
    let rules = pattern!(r"(karpenter\.sh/(?:nodepool|capacity-type)|topology\.kubernetes\.io/zone) In \[[\w. -]*\]");
    let rules: Vec<_> = rules.find_iter(text).map(|found| found.as_str()).collect();
    let total = pattern!(r#"resources[ =](?:min=)?(\{(?:"[\w./-]+":"[\w.]+",?)+\})"#)
        .captures(text)
        .map(|found| name(&found[1]));
    let details = [
        (!rules.is_empty()).then(|| format!(", requirements={}", rules.join(", "))),
        total.map(|total| format!(", resources={total}")),
    ];
    let phrase =
        format!("no instance type {words}").trim_end().to_owned() + &details.into_iter().flatten().collect::<String>();
    Some((
        phrase,
        match lack {
            Lack::Match => Ground::NoTypeMeets,
            Lack::Untold => Ground::NoTypeSuits,
            Lack::Room => Ground::TooSmall(total.unwrap_or_default()),
            Lack::Offering => Ground::NoOffering(
                rules.into_iter().filter(|rule| !rule.starts_with(NODE_POOL_LABEL)).map(name).collect(),
            ),
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line is what a message objects to, as `pool: ground` for each pool, and the message.
    const EXAMPLES: &str = include_str!("../../../tests/data/refusals.txt");

    fn examples() -> impl Iterator<Item = (&'static str, &'static str)> {
        EXAMPLES.lines().map(|line| line.split_once(" | ").unwrap())
    }

    fn meaning(refusal: &Refusal) -> String {
        let objections = refusal.objections.iter().map(|own| format!("{}: {:?}", own.pool, own.ground));
        let reason = refusal.reason.filter(|_| refusal.signal == Signal::NoScaleUp);
        let all = objections.chain(reason.map(|own| format!("{:?} {}", own.0, own.1))).collect::<Vec<_>>().join("; ");
        // An interned name is printed as `u!("name")`.
        regex_lite::Regex::new(r"u!\(([^)]*)\)").unwrap().replace_all(&all, "$1").replace(['"', '\\'], "")
    }

    #[test]
    fn every_example_and_its_phrase_give_its_objections() {
        let misread = |(expected, message): (&str, &str)| {
            let first = refusal(message);
            let again = first.as_ref().and_then(|own| refusal(&own.phrase));
            let found = [first, again].map(|own| own.as_ref().map(meaning));
            found.iter().any(|own| own.as_deref() != Some(expected)).then(|| format!("{found:?} | {message}"))
        };
        let misread: Vec<_> = examples().filter_map(misread).collect();
        assert!(misread.is_empty(), "{misread:#?}");
    }

    #[test]
    fn every_needle_lack_and_pattern_is_in_some_example() {
        let source = include_str!("autoscaler.rs").split("#[cfg(test)]").next().unwrap();
        let literals = regex_lite::Regex::new(r##"pattern!\(\s*r(?:#"(.*?)"#|"(.*?)")\s*\)"##).unwrap();
        let patterns = literals.captures_iter(source).map(|found| found.get(1).or(found.get(2)).unwrap().as_str());
        let mut patterns: Vec<_> = patterns.map(String::from).collect();
        assert_eq!(patterns.len(), source.matches("pattern!(").count());
        patterns.extend(NEEDLES.map(regex_lite::escape));
        patterns.extend(LACKS.map(|(words, _)| regex_lite::escape(&format!("no instance type {words}"))));
        patterns.retain(|own| !examples().any(|(_, message)| regex_lite::Regex::new(own).unwrap().is_match(message)));
        assert!(patterns.is_empty(), "{patterns:#?}");
    }
}
