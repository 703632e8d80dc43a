//! Makes a link, and checks that it opens to the same diagnosis.

use serde::{Deserialize, Serialize};

use super::{Question, Session};
use crate::cluster::Cluster;
use crate::diagnose::{Case, WhatIf};
use crate::report::{Diagnosis, refused_line};
use crate::{share, write};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    pub link: String,
    /// All that the link holds, as YAML.
    pub contents: String,
    /// These three are made from the link's contents, so they hold nothing that it does not.
    pub markdown: String,
    pub text: String,
    pub json: String,
    /// The link gives the same outcome, node verdicts and finding codes as the input.
    pub faithful: bool,
    /// The diagnosis did not survive trimming, so the link holds the scheduling fields of every object.
    pub untrimmed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub text: String,
    pub question: Question,
}

pub fn is_link(text: &str) -> bool {
    share::find(text).is_some()
}

/// `None` if the text is not a link.
pub fn open_link(text: &str) -> Option<Result<Opened, String>> {
    let payload = share::decode::<Question>(share::find(text)?);
    Some(payload.map(|payload| Opened { text: write::documents(&payload.objects), question: payload.question }))
}

/// What must survive. Names are left out, since they may be replaced.
fn fingerprint(case: &Case) -> impl PartialEq + use<> {
    let mut verdicts: Vec<_> = case
        .attempt
        .fits
        .iter()
        .enumerate()
        .map(|(node, fit)| (*fit, case.attempt.columns.iter().filter(|c| c.unmet(node)).count()))
        .collect();
    verdicts.sort();
    (
        case.outcome,
        verdicts,
        Diagnosis::brief(case, &[]).findings.into_iter().map(|finding| finding.code).collect::<Vec<_>>(),
    )
}

/// A link, opened again.
struct Trial {
    link: String,
    opened: Opened,
    session: Session,
    faithful: bool,
}

impl Session {
    /// `base` is the address of a podfit site. `None` if there is nothing to share.
    pub fn share(&mut self, question: &Question, base: &str, anonymise: bool) -> Option<Shared> {
        let (world, (_, case)) = (self.world(question), self.focus_case(question)?);
        let (_, unchanged) = self.focus_case(&Question { what_if: Vec::new(), ..question.clone() })?;
        let version = question.version.clone().or_else(|| Some(super::version(&self.reading(), question).to_string()));
        let question = Question {
            pod: Some(case.subject.id.to_string()).filter(|id| !id.is_empty()),
            version,
            ..question.clone()
        };
        let named: Vec<_> = question
            .what_if
            .iter()
            .filter_map(|change| if let WhatIf::RemovePod { pod } = change { Some(pod.clone()) } else { None })
            .collect();
        let attempt = |mut cluster: Cluster| {
            share::redact(&mut cluster);
            let (mut objects, mut asked) = (write::all(&cluster), serde_json::to_value(&question).ok()?);
            if anonymise {
                let details: Vec<_> = cluster
                    .events
                    .iter()
                    .filter_map(|event| Some(event.signal()?.1.as_str()))
                    .filter(|detail| !detail.contains('/'))
                    .collect();
                share::anonymise(&mut objects, &mut asked, &details);
            }
            let link = format!("{}{}", base.split('#').next().unwrap_or_default(), share::encode(&objects, asked));
            let opened = open_link(&link)?.ok()?;
            let mut session = Session::from_text(&opened.text);
            let faithful =
                session.focus_case(&opened.question).is_some_and(|again| fingerprint(&again.1) == fingerprint(&case));
            Some(Trial { link, opened, session, faithful })
        };
        let trimmed = attempt(share::trim(&world, &unchanged, &named))?;
        let whole =
            (!trimmed.faithful).then(|| attempt(world.cluster.clone())).flatten().filter(|whole| whole.faithful);
        let (untrimmed, Trial { link, opened, mut session, faithful }) = (whole.is_some(), whole.unwrap_or(trimmed));
        // A link holds the model, and a mistake that kept something out of the model is lost with it.
        let lost = refused_line(&case, &self.reading().notes);
        let warning = lost.map_or_else(String::new, |line| format!("The manifest has a mistake on line {line}, for which kubectl would refuse it. What follows leaves that aside.\n\n"));
        let report = session.explain(&opened.question);
        let json = serde_json::to_string_pretty(&report).ok()?;
        Some(Shared {
            markdown: warning.clone() + &report.to_markdown(&link),
            text: warning + &report.to_text(false),
            json,
            link,
            contents: opened.text,
            faithful: faithful && lost.is_none(),
            untrimmed,
        })
    }
}
