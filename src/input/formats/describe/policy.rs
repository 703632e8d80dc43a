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
    let blank = |meta: Meta| Quota { meta, used: Some(ResourceList::default()), ..Quota::default() };
    let (mut quotas, mut rules) = (vec![blank(scoped.clone())], Vec::<LimitRule>::new());
    for line in description.lines {
        let Some(quota) = quotas.last_mut() else { return };
        match line.head().split_whitespace().collect::<Vec<_>>()[..] {
            ["Name:", own] if line.at != description.lines[0].at => {
                quotas.push(blank(Meta { id: scoped.id.sibling(name(own)), at: line.at, ..scoped.clone() }))
            }
            ["Scopes:", ref scopes @ ..] => {
                let scope = |word: &&str| Requirement {
                    key: name(word.trim_end_matches(',')),
                    operator: Operator::Exists,
                    values: Vec::new(),
                    at: line.at,
                };
                quota.scopes = scopes.iter().map(scope).collect();
            }
            [key, now, most] => {
                let Some((now, most)) = Quantity::parse(now).zip(Quantity::parse(most)) else { continue };
                quota.used.get_or_insert_default().set(Resource::named(key), now, line.at);
                quota.hard.set(Resource::named(key), most, line.at);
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
    cluster.policies.quotas.extend(quotas.into_iter().filter(|quota| !quota.hard.is_empty()));
    if !rules.is_empty() {
        cluster.policies.limit_ranges.push(LimitRange { meta: scoped, rules });
    }
    if kind == "Namespace" {
        cluster.namespaces.insert(meta.id.name, annotated_namespace(meta, notes, |key| description.annotation(key)));
    }
}
