use super::Description;
use crate::input::fields::parts::annotated_namespace;
use crate::input::notes::Notes;
use crate::model::*;

/// A namespace's description holds its quotas and limits too, so all three are read alike.
pub fn read(description: &Description, kind: &str, meta: Meta, cluster: &mut Cluster, notes: &Notes) {
    let scoped = if kind == "Namespace" {
        Meta { id: Id::new(meta.id.name, meta.id.name), ..meta.clone() }
    } else {
        meta.clone()
    };
    let (mut hard, mut used, mut rules) = (ResourceList::default(), ResourceList::default(), Vec::<LimitRule>::new());
    for line in description.lines {
        match line.head().split_whitespace().collect::<Vec<_>>()[..] {
            [key, now, most] => {
                let Some((now, most)) = Quantity::parse(now).zip(Quantity::parse(most)) else { continue };
                used.set(Resource::named(key), now, line.at);
                hard.set(Resource::named(key), most, line.at);
            }
            [scope @ ("Container" | "Pod"), resource, min, max, request, limit, ratio] => {
                let entry = |text| {
                    Some(ResourceEntry {
                        resource: Resource::named(resource),
                        quantity: Quantity::parse(text)?,
                        at: line.at,
                    })
                };
                let [min, max, default_request, default_limit, max_ratio] =
                    [min, max, request, limit, ratio].map(|text| ResourceList(entry(text).into_iter().collect()));
                rules.push(LimitRule { scope: name(scope), min, max, default_limit, default_request, max_ratio });
            }
            _ => {}
        }
    }
    if !hard.is_empty() && !description.lines.iter().any(|line| line.trimmed().starts_with("Scopes:")) {
        cluster.policies.quotas.push(Quota { meta: scoped.clone(), hard, used: Some(used), scopes: Vec::new() });
    }
    if !rules.is_empty() {
        cluster.policies.limit_ranges.push(LimitRange { meta: scoped, rules });
    }
    if kind == "Namespace" {
        cluster.namespaces.insert(meta.id.name, annotated_namespace(meta, notes, |key| description.annotation(key)));
    }
}
