//! The scheduler's list of reasons, in the wording of every era. Spaces and case are ignored, so wrapping does no harm.

use crate::input::words::pattern;
use crate::model::Reason::*;
use crate::model::{Name, Reason, Rejections, Tally, name};

/// Each phrase as it is written back; the longest match at a position wins.
const PHRASES: &[(&str, Reason)] = &[
    ("node(s) were unschedulable", Cordoned),
    ("NodeUnschedulable", Cordoned),
    ("node(s) were not ready", NotReady),
    ("NodeNotReady", NotReady),
    ("node(s) had memory pressure", NotReady),
    ("node(s) had disk pressure", NotReady),
    ("node(s) had pid pressure", NotReady),
    ("node(s) had unavailable network", NotReady),
    ("node(s) were out of disk space", NotReady),
    ("node(s) had unknown conditions", NotReady),
    ("NodeUnderMemoryPressure", NotReady),
    ("NodeUnderDiskPressure", NotReady),
    ("NodeUnderPIDPressure", NotReady),
    ("NodeNetworkUnavailable", NotReady),
    ("NodeOutOfDisk", NotReady),
    ("NodeUnknownCondition", NotReady),
    ("node(s) didn't match the requested node name", NodeName),
    ("node(s) didn't match the requested hostname", NodeName),
    ("node(s) didn't satisfy plugin(s) [NodeAffinity]", NodeName),
    ("node is filtered out by the prefilter result", NodeName),
    ("node(s) had untolerated taint", Taint),
    ("node(s) had taints that the pod didn't tolerate", Taint),
    ("node(s) had taint", Taint),
    ("PodToleratesNodeTaints", Taint),
    ("node(s) didn't match scheduler-enforced node affinity", EnforcedAffinity),
    ("node(s) didn't match Pod's node affinity/selector", NodeAffinity),
    ("node(s) didn't match Pod's node affinity", NodeAffinity),
    ("node(s) didn't match node selector", NodeAffinity),
    // People retype a message from memory.
    ("node(s) didn't match Pod's node selector", NodeAffinity),
    ("node(s) didn't match node affinity", NodeAffinity),
    ("node(s) didn't have the requested labels", NodeAffinity),
    ("node(s) didn't match service affinity", NodeAffinity),
    ("pod affinity terms conflict", NodeAffinity),
    ("MatchNodeSelector", NodeAffinity),
    ("CheckServiceAffinity", NodeAffinity),
    ("node(s) didn't have free ports for the requested pod ports", HostPort),
    ("node(s) didn't have free ports", HostPort),
    ("PodFitsHostPorts", HostPort),
    ("PodFitsPorts", HostPort),
    ("Too many pods", TooManyPods),
    ("node(s) pod number exceeded", TooManyPods),
    ("PodExceedsMaxPodNumber", TooManyPods),
    ("Insufficient", Insufficient),
    ("Node didn't have enough resource:", Insufficient),
    ("PodFitsResources", Insufficient),
    ("node(s) resource fit failed", Insufficient),
    ("PodExceedsFree", Insufficient),
    ("node(s) had no available disk", DiskInUse),
    ("NoDiskConflict", DiskInUse),
    ("PersistentVolumeClaim with the same name and ReadWriteOncePod access mode", ExclusiveClaim),
    ("node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode", ExclusiveClaim),
    ("node(s) exceed max volume count", VolumeCount),
    ("MaxVolumeCount", VolumeCount),
    ("CSI driver is not installed on the node", DriverMissing),
    ("node(s) didn't match Pod's required features", Features),
    ("running PreScore plugin \"NodeAffinity\":", UnparsablePreference),
    ("persistentvolumeclaim \"", ClaimMissing),
    ("pod has unbound immediate PersistentVolumeClaims", ClaimUnbound),
    ("pod has unbound PersistentVolumeClaims", ClaimUnbound),
    ("PersistentVolumeClaim is not bound:", ClaimUnbound),
    ("binding volumes:", ClaimUnbound),
    ("failed to bind volumes", ClaimUnbound),
    ("node(s) had volume node affinity conflict", VolumeAffinity),
    ("node(s) didn't match PersistentVolume's node affinity", VolumeAffinity),
    ("VolumeNodeAffinityConflict", VolumeAffinity),
    ("NoVolumeNodeConflict", VolumeAffinity),
    ("node(s) didn't find available persistent volumes to bind", NoVolumeToBind),
    ("VolumeBindingNoMatch", NoVolumeToBind),
    ("node(s) did not have enough free storage", NoStorageCapacity),
    ("pvc(s) bound to non-existent pv(s)", VolumeMissing),
    ("persistentvolume \"", VolumeMissing),
    ("node(s) had no available volume zone", VolumeZone),
    ("NoVolumeZoneConflict", VolumeZone),
    ("node(s) didn't match pod topology spread constraints (missing required label)", SpreadLabel),
    ("node(s) didn't match pod topology spread constraints", Spread),
    ("node(s) didn't match pod affinity/anti-affinity", AnyPodAffinity),
    ("MatchInterPodAffinity", AnyPodAffinity),
    ("node(s) didn't match pod affinity rules", PodAffinity),
    ("PodAffinityRulesNotMatch", PodAffinity),
    ("node(s) didn't match pod anti-affinity rules", PodAntiAffinity),
    ("PodAntiAffinityRulesNotMatch", PodAntiAffinity),
    ("node(s) didn't satisfy existing pods anti-affinity rules", ExistingAntiAffinity),
    ("ExistingPodsAntiAffinityRulesNotMatch", ExistingAntiAffinity),
    ("cannot allocate all claims", NoDevices),
    ("waiting for dynamic resource controller to create the resourceclaim \"", DeviceClaim),
    ("resourceclaim \"", DeviceClaim),
    ("waiting for resource driver to allocate resource", DeviceClaim),
    ("device class", DeviceClaim),
    ("resourceclaim not available on the node", DevicesElsewhere),
    ("resourceclaim cannot be allocated for the node", NoDevices),
    ("timed out trying to allocate devices", NoDevices),
];

/// Text without spaces or capitals, and the offset in the original of each byte.
struct Squeezed<'a> {
    original: &'a str,
    text: String,
    offsets: Vec<usize>,
}

fn squeeze(original: &str) -> Squeezed<'_> {
    let kept =
        original.bytes().enumerate().filter(|(_, byte)| byte.is_ascii_graphic() && !matches!(byte, b'\\' | b'\''));
    let (mut offsets, text): (Vec<_>, String) =
        kept.map(|(offset, byte)| (offset, byte.to_ascii_lowercase() as char)).unzip();
    offsets.push(original.len());
    Squeezed { original, text, offsets }
}

/// Whether the text announces a list of reasons.
pub fn has_envelope(text: &str) -> bool {
    let text = squeeze(text).text;
    let envelopes =
        ["nodesareavailable", "nodesavailable:", "nodesareunavailable", "failedtofit", "fitfailure", "failedforreason"];
    envelopes.iter().any(|envelope| text.contains(envelope))
}

pub fn parse(text: &str) -> Rejections {
    static SQUEEZED: std::sync::LazyLock<Vec<(String, &str, Reason)>> = std::sync::LazyLock::new(|| {
        // People quote a reason without its first words.
        let spellings = |&(words, reason): &(&'static str, Reason)| {
            let short = words.strip_prefix("node(s) ").map(|rest| rest.trim_start_matches("had "));
            let short = short.filter(|rest| rest.split(' ').count() > 3 || rest.starts_with("untolerated"));
            [words].into_iter().chain(short).map(move |spelt| (squeeze(spelt).text, words, reason))
        };
        PHRASES.iter().flat_map(spellings).collect()
    });
    let all = squeeze(text);
    let end = all.text.find("preemption:").unwrap_or(all.text.len());
    let mut rejections = Rejections { nodes: node_count(&all, end), ..Rejections::default() };
    let (mut position, one_node_a_line) = (0, all.text.contains("fitfailureonnode"));
    while position < end {
        let here = SQUEEZED.iter().filter(|phrase| all.text[position..end].starts_with(&phrase.0));
        let Some((squeezed, words, reason)) = here.max_by_key(|phrase| phrase.0.len()) else {
            position += 1;
            continue;
        };
        let (before, after) = (&text[..all.offsets[position]], &text[all.offsets[position + squeezed.len() - 1] + 1..]);
        // The driver's name stands between the count and this phrase.
        let before = if *reason == DriverMissing && count_before(before).is_none() {
            before.trim_end().trim_end_matches(|c| c != ' ')
        } else {
            before
        };
        position += squeezed.len();
        // Volcano names the plugin before its reason.
        if before.ends_with("plugin ") {
            continue;
        }
        let Some((mut tally, length)) = tally(words, *reason, after) else { continue };
        position = all.offsets.partition_point(|&offset| offset < text.len() - after.len() + length).max(position);
        tally.count = count_before(before).or_else(|| count_after(&after[length..])).or(one_node_a_line.then_some(1));
        rejections.old_order |=
            words.ends_with("match node selector") || !words.contains(' ') && *words != "Insufficient";
        match rejections.tallies.iter_mut().find(|known| known.words == tally.words) {
            Some(known) if one_node_a_line => known.count = known.count.map(|count| count.saturating_add(1)),
            Some(_) => {}
            None => rejections.tallies.push(tally),
        }
    }
    // A message that is cut inside a reason may still show which one it is.
    let tail = all.text[..end].trim_end_matches(['.', '"', '`']);
    let known = rejections.tallies.len();
    if let Some(start) = tail.rfind("node(s)").filter(|_| rejections.unaccounted() > 0 && end == all.text.len()) {
        let mut begun = SQUEEZED
            .iter()
            .filter(|phrase| phrase.0.len() > tail.len() - start && phrase.0.starts_with(&tail[start..]));
        if let Some(&(_, words, reason)) = begun.next()
            && begun.all(|other| other.2 == reason)
            && rejections.tallies.iter().all(|known| known.reason != reason)
        {
            let count = count_before(&text[..all.offsets[start]]);
            rejections.tallies.push(Tally {
                count,
                reason,
                detail: Name::default(),
                value: Name::default(),
                words: words.into(),
            });
        }
    }
    let list = text[..all.offsets[end]].trim_end();
    let items = pattern!(r"[:,] \d+ \w").find_iter(list.split_once("vailable").map_or(list, |split| split.1)).count();
    rejections.is_partial =
        rejections.unaccounted() > 0 && (items > known || list.ends_with(['…', ',']) || list.ends_with("..."));
    // A log has one such line for each node.
    rejections.is_partial |= rejections.nodes.is_none() && !one_node_a_line && text.contains(" on node ");
    // Up to 1.21 this vague reason was counted beside the exact one.
    if rejections.tallies.iter().any(|tally| (PodAffinity..=ExistingAntiAffinity).contains(&tally.reason)) {
        rejections.tallies.retain(|tally| tally.reason != AnyPodAffinity);
    }
    rejections
}

fn node_count(all: &Squeezed, end: usize) -> Option<u32> {
    let envelope = all.text[..end].find("nodesareavailable").or_else(|| all.text[..end].find("nodesareunavailable"))?;
    all.original[..all.offsets[envelope]].rsplit_once('/')?.1.trim().parse().ok()
}

fn count_before(text: &str) -> Option<u32> {
    // Volcano puts the plugin between the count and its reason.
    let text = text
        .trim_end()
        .strip_suffix(" predicates failed")
        .and_then(|text| text.rsplit_once("plugin "))
        .map_or(text, |split| split.0);
    let fillers = ["node has pod using", "node(s) unavailable due to one or more", "node(s)", "nodes", "node"];
    let text =
        fillers.iter().fold(text.trim_end(), |text, filler| text.strip_suffix(filler).unwrap_or(text).trim_end());
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    text[before.len()..].parse().ok().filter(|_| before.is_empty() || before.ends_with([' ', ',', ':', '"', '\'', '`']))
}

fn count_after(text: &str) -> Option<u32> {
    text.trim_start().strip_prefix('(')?.split_once(')')?.0.parse().ok()
}

/// Reads the name that follows a phrase, and tells how much of `after` that took. `None` if it is no reason after all.
fn tally(words: &str, reason: Reason, after: &str) -> Option<(Tally, usize)> {
    let mut tally = Tally { count: None, reason, detail: Name::default(), value: Name::default(), words: words.into() };
    let word =
        |text: &str| text.find(|c: char| !c.is_ascii_alphanumeric() && !"./-_".contains(c)).unwrap_or(text.len());
    let skipped = after.len() - after.trim_start_matches([' ', '"', '\\']).len();
    let rest = &after[skipped..];
    // Argo leaves a placeholder that it cannot fill in as it is.
    let placeholder = rest.starts_with("{{").then(|| pattern!(r"^\{\{[\w.-]+\}\}").find(rest)).flatten();
    let detail = placeholder.map_or_else(|| rest[..word(rest)].trim_end_matches('.'), |found| found.as_str());
    let mut length = skipped + detail.len();
    match reason {
        Taint if rest.starts_with('{') => {
            let inner = rest[1..].split_once('}').map_or(&rest[1..=word(&rest[1..])], |split| split.0);
            let (key, value) = inner.split_once(':').unwrap_or((inner, ""));
            let compact = |text: &str| name(&text.split_whitespace().collect::<String>());
            (tally.detail, tally.value, length) = (compact(key), compact(value), skipped + 1 + inner.len());
            tally.words = format!("{words} {{{}: {}}}", tally.detail, tally.value);
        }
        Insufficient if words != "PodFitsResources" && !words.starts_with("node(s)") => {
            let resource =
                if detail.contains('/') || detail.contains('-') { detail.to_owned() } else { detail.to_lowercase() };
            let is_cut = resource.len() > 1 && rest[detail.len()..].trim_matches(['.', '…', ' ']).is_empty();
            let whole =
                ["cpu", "memory", "ephemeral-storage"].into_iter().find(|own| is_cut && own.starts_with(&resource));
            let resource = whole.map_or(resource, String::from);
            let is_resource = ["cpu", "memory", "pods", "podcount", "nvidiagpu", "gpu"].contains(&resource.as_str())
                || resource.contains(['/', '-']);
            is_resource.then_some(())?;
            (tally.detail, tally.words) = (name(&resource), format!("Insufficient {resource}"));
            tally.reason = if resource.starts_with("pod") { TooManyPods } else { Insufficient };
        }
        _ if words.ends_with('"') || words.ends_with("bound:") || words == "device class" => {
            let state = rest[detail.len()..].trim_start_matches(['"', '\\', ' ']);
            let endings = [
                ("not found", reason),
                ("does not exist", reason),
                ("is being deleted", ClaimUnusable),
                ("bound to non-existent", VolumeMissing),
            ];
            let ending = endings.into_iter().find(|ending| state.starts_with(ending.0));
            let (ending, refined) =
                ending.or((words.starts_with("waiting") || reason == ClaimUnbound).then_some(("", reason)))?;
            (tally.detail, tally.reason) = (name(detail), if reason == DeviceClaim { reason } else { refined });
            tally.words = format!("{} \"{detail}\" {ending}", words.trim_end_matches([' ', '"'])).trim_end().into();
            if let Some(volume) = state.strip_prefix("bound to non-existent persistentvolume") {
                let volume = volume.trim_start_matches(['"', '\\', ' ']);
                (tally.value, length) = (name(&volume[..word(volume)]), after.len() - volume.len() + word(volume));
                tally.words += &format!(" persistentvolume \"{}\"", tally.value);
            }
        }
        _ => length = 0,
    }
    Some((tally, length))
}

/// The rejections in the scheduler's manner, without anything that stood around it.
pub fn phrase(rejections: &Rejections) -> String {
    let entry =
        |tally: &Tally| tally.count.map_or_else(|| tally.words.clone(), |count| format!("{count} {}", tally.words));
    let reasons = rejections.tallies.iter().map(entry).collect::<Vec<_>>().join(", ");
    rejections.nodes.map_or_else(
        || format!("No nodes are available: {reasons}."),
        |nodes| format!("0/{nodes} nodes are available: {reasons}."),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_read_among_others_and_so_is_its_rewriting() {
        for &(words, reason) in PHRASES {
            let ending = match words {
                "Insufficient" | "Node didn't have enough resource:" => " cpu",
                "PodExceedsFree" => "Memory",
                "device class" => " gpu does not exist",
                "PersistentVolumeClaim is not bound:" => " \"data\"",
                _ if words.ends_with('"') => "data\" not found",
                _ => "",
            };
            let driver = if reason == DriverMissing { "disk.example.com " } else { "" };
            let message =
                format!("0/5 nodes are available: 3 {driver}{words}{ending}, 2 Insufficient example.com/dongle.");
            let read = parse(&message);
            for rejections in [parse(&phrase(&read)), read] {
                let found: Vec<_> = rejections.tallies.iter().map(|tally| (tally.count, tally.reason)).collect();
                assert_eq!(found, [(Some(3), reason), (Some(2), Insufficient)], "{message}");
            }
        }
    }
}
