//! The `podfit` command.

mod args;
mod input;

use std::io::{IsTerminal, Read, Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use podfit::internal::{LONG_LINK, LinkOptions, Outcome, Question, Report, Session, Shared, decode, printable};

use args::{Cli, Command, Options, Sharing};

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok((output, status)) => {
            // A closed pipe is the reader's choice.
            let _ = stdout().write_all(output.as_bytes());
            ExitCode::from(status)
        }
        Err(problem) => {
            problem.lines().for_each(|line| eprintln!("podfit: {}", printable(line)));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<(String, u8), String> {
    match command {
        Command::Explain { inputs, options, json, markdown, sharing, timings } => {
            let start = Instant::now();
            let clock = || start.elapsed().as_secs_f64() * 1000.0;
            let (mut session, question) = ask(&inputs, options)?;
            let loaded = clock();
            let mut report = session.explain_timed(&question, &clock);
            report.timings.take_if(|_| !timings);
            report.timings.iter_mut().for_each(|timings| timings.read_ms += loaded);
            let status = status(&report, &question)?;
            let output = match () {
                () if json => serde_json::to_string_pretty(&report).map_err(|error| error.to_string())? + "\n",
                () if markdown => share(&mut session, &question, &sharing)?.markdown,
                () => report.to_text(
                    stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
                ),
            };
            // Freeing a large cluster piece by piece takes longer than exiting does.
            std::mem::forget(session);
            Ok((output, status))
        }
        Command::Fix { input, pick, options } => {
            fix(input.as_deref().unwrap_or(Path::new("-")), pick.into(), options).map(|text| (text, 0))
        }
        Command::Share { inputs, options, sharing } => {
            let (mut session, question) = ask(&inputs, options)?;
            let link = share(&mut session, &question, &sharing)?.link;
            if link.len() > LONG_LINK {
                eprintln!(
                    "podfit: this link has {} characters, and trackers may cut it; saved to a file, it opens by dropping it on the page",
                    link.len()
                );
            }
            Ok((link + "\n", 0))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "podfit", &mut script);
            Ok((String::from_utf8_lossy(&script).into_owned(), 0))
        }
    }
}

/// Flags override what a link came with.
fn question(options: Options, linked: Question) -> Question {
    Question {
        pod: options.pod.or(linked.pod),
        version: options.kube_version.or(linked.version),
        complete: options.complete || linked.complete,
        ..linked
    }
}

fn ask(inputs: &[PathBuf], options: Options) -> Result<(Session, Question), String> {
    input::load(inputs).map(|(session, linked)| (session, question(options, linked)))
}

fn status(report: &Report, question: &Question) -> Result<u8, String> {
    let any = |test: fn(Outcome) -> bool| report.diagnoses.iter().any(|diagnosis| test(diagnosis.outcome));
    if report.diagnoses.is_empty() {
        let place = |note: &podfit::internal::Note| {
            format!("{}:{}:{}", report.files[usize::from(note.at.file)], note.at.line, note.at.column)
        };
        let notes: String = report.notes.iter().map(|note| format!("{}: {}\n", place(note), note.text)).collect();
        return Err(notes
            + &question.pod.as_ref().map_or_else(
                || {
                    "the input holds no pod, workload, node or event; `kubectl describe pod NAME` is a good start"
                        .into()
                },
                |pod| format!("the input has no pod or workload named {pod}"),
            ));
    }
    Ok(if any(Outcome::is_blocked) {
        1
    } else if any(|outcome| outcome == Outcome::Unknown) {
        3
    } else {
        0
    })
}

fn share(session: &mut Session, question: &Question, sharing: &Sharing) -> Result<Shared, String> {
    status(&session.explain(question), question)?;
    let options = LinkOptions { base: sharing.base.clone(), anonymise: sharing.anonymise, every_cause: false };
    let shared = session.share(question, &options).ok_or("the diagnosis is too large for a link")?;
    if shared.untrimmed {
        eprintln!(
            "podfit: to give the same diagnosis, the link holds the scheduling fields of every object in the input"
        );
    }
    if !shared.faithful {
        eprintln!(
            "podfit: the link's diagnosis differs from this one, because it depends on something that links leave out"
        );
    }
    Ok(shared)
}

fn fix(path: &Path, pick: usize, options: Options) -> Result<String, String> {
    let mut bytes = Vec::new();
    input::open(path)?.read_to_end(&mut bytes).map_err(|error| format!("{}: {error}", path.display()))?;
    let (mut session, question) = (Session::default(), question(options, Question::default()));
    input::add(&mut session, path, bytes.as_slice(), false);
    let Some(fixed) = session.fixed_text(&question, pick - 1) else {
        let report = session.explain(&question);
        status(&report, &question)?;
        return Err(format!(
            "there is no fix {pick}: {} {}, and {} were found",
            report.diagnoses[0].name(),
            report.diagnoses[0].verdict,
            report.diagnoses[0].fixes.len()
        ));
    };
    // A streamed file is not edited: the changed objects follow it, and supersede their first versions.
    Ok(if session.only_text().is_some() { fixed } else { decode(&bytes, usize::MAX)?.unwrap_or_default() + &fixed })
}
