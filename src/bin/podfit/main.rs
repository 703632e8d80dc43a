//! The `podfit` command.

mod args;
mod input;
mod simulate;

use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::{CommandFactory, Parser};
use podfit::internal::{LONG_LINK, LinkOptions, Question, Report, Session, Severity, Shared, Status, printable};

use args::{Cli, Command, Options, Sharing};

fn main() -> ExitCode {
    let written = run(Cli::parse().command).and_then(|(output, status)| {
        let mut out = stdout().lock();
        match out.write_all(output.as_bytes()).and_then(|()| out.flush()) {
            // A closed pipe is the reader's choice.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(format!("the output could not be written: {error}"))
            }
            _ => Ok(status),
        }
    });
    ExitCode::from(written.unwrap_or_else(|problem| {
        warn(&problem);
        Status::Unreadable
    }) as u8)
}

/// With standard error closed there is nobody to tell, and the exit status still counts.
fn warn(text: &str) {
    text.lines().for_each(|line| drop(writeln!(stderr(), "podfit: {}", printable(line))));
}

fn run(command: Command) -> Result<(String, Status), String> {
    match command {
        Command::Explain { inputs, options, json, markdown, reply, sharing, timings } => {
            let start = Instant::now();
            let clock = || start.elapsed().as_secs_f64() * 1000.0;
            let (mut session, question) = ask(&inputs, options)?;
            let loaded = clock();
            let mut report = session.explain_timed(&question, &clock);
            report.timings.take_if(|_| !timings);
            report.timings.iter_mut().for_each(|timings| timings.read_ms += loaded);
            check(&report, &question)?;
            let output = match () {
                () if json => serde_json::to_string_pretty(&report).map_err(|error| error.to_string())? + "\n",
                () if (markdown || reply) && report.diagnoses.is_empty() => {
                    report.headline.clone().unwrap_or_default() + "\n"
                }
                () if markdown => share(&mut session, &report, &question, &sharing)?.markdown,
                () if reply => share(&mut session, &report, &question, &sharing)?.reply,
                () => report.to_text(wants_colour()),
            };
            // Freeing a large cluster piece by piece takes longer than exiting does.
            std::mem::forget(session);
            Ok((output, report.status))
        }
        Command::Simulate(arguments) => simulate::run(arguments),
        Command::Fix { input, pick, options } => fix(input.as_deref().unwrap_or(Path::new("-")), pick.into(), options),
        Command::Share { inputs, options, sharing } => {
            let (mut session, question) = ask(&inputs, options)?;
            let report = session.explain(&question);
            let link = share(&mut session, &report, &question, &sharing)?.link;
            if link.len() > LONG_LINK {
                warn(&format!(
                    "this link has {} characters, and trackers may cut it; saved to a file, it opens by dropping it on the page",
                    link.len()
                ));
            }
            Ok((link + "\n", Status::Fine))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "podfit", &mut script);
            Ok((String::from_utf8_lossy(&script).into_owned(), Status::Fine))
        }
    }
}

/// Flags override what a link came with.
fn question(options: Options, linked: Question) -> Question {
    Question {
        pod: options.pod.or(linked.pod),
        version: options.reading.kube_version.or(linked.version),
        complete: options.complete || linked.complete,
        ..linked
    }
}

fn ask(inputs: &[PathBuf], options: Options) -> Result<(Session, Question), String> {
    let (mut session, linked) = input::load(inputs)?;
    options.reading.namespace.iter().for_each(|namespace| session.set_namespace(namespace));
    Ok((session, question(options, linked)))
}

/// Fails if the report has nothing to show.
fn check(report: &Report, question: &Question) -> Result<(), String> {
    if !report.diagnoses.is_empty() || report.status != Status::Unreadable {
        return Ok(());
    }
    let notes: String = report.notes.iter().map(|note| format!("{}{}\n", report.place_of(note), note.text)).collect();
    Err(match &question.pod {
        _ if report.headline.is_some() && !report.read.is_empty() => notes,
        Some(pod) => format!("{notes}the input has no pod or workload named {pod}"),
        None => notes + "the input holds no pod, workload, node or event; `kubectl describe pod NAME` is a good start",
    })
}

/// For output that has no room for notes.
fn warn_of_unread(report: &Report) {
    if report.headline.is_some() && report.status != Status::Fine {
        let errors = report.notes.iter().filter(|note| note.severity == Severity::Error);
        errors.for_each(|note| warn(&format!("{}{}", report.place_of(note), note.text)));
    }
}

fn share(session: &mut Session, report: &Report, question: &Question, sharing: &Sharing) -> Result<Shared, String> {
    check(report, question)?;
    warn_of_unread(report);
    if let Some(headline) = report.headline.as_ref().filter(|_| report.diagnoses.is_empty()) {
        return Err(format!("there is no diagnosis to share. {headline}"));
    }
    let options = LinkOptions { base: sharing.base.clone(), anonymise: sharing.anonymise, ..LinkOptions::default() };
    let shared = session.share(question, &options).ok_or("the diagnosis is too large for a link")?;
    if shared.untrimmed {
        warn("to give the same diagnosis, the link holds the scheduling fields of every object in the input");
    }
    if !shared.faithful {
        warn("the link's diagnosis differs from this one, because it depends on something that links leave out");
    }
    Ok(shared)
}

fn fix(path: &Path, pick: usize, options: Options) -> Result<(String, Status), String> {
    let mut session = Session::default();
    options.reading.namespace.iter().for_each(|namespace| session.set_namespace(namespace));
    let question = question(options, Question::default());
    input::add(&mut session, path, true);
    let report = session.explain(&question);
    check(&report, &question)?;
    if session.only_text().is_none() {
        warn_of_unread(&report);
        return Err("a fix can be written only into one whole text file".into());
    }
    let first = report
        .diagnoses
        .first()
        .ok_or_else(|| format!("there is nothing to fix. {}", report.headline.clone().unwrap_or_default()))?;
    let fixed = session.fixed_text(&question, pick - 1).ok_or_else(|| {
        format!("there is no fix {pick}: {} {}, and {} were found", first.name(), first.verdict, first.fixes.len())
    })?;
    Ok((fixed, Status::Fine))
}

fn wants_colour() -> bool {
    stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
