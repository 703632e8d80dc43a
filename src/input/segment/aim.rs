//! How a command chose its cluster, so that the commands that podfit prints go to the same one.

use crate::input::words::pattern;
use crate::quote::{argument, shell};

/// Programs that bring a kubectl and a cluster of their own.
const WRAPPERS: [(&str, &str); 4] = [
    ("microk8s", "microk8s kubectl"),
    ("k3s", "k3s kubectl"),
    ("k0s", "k0s kubectl"),
    ("minikube", "minikube kubectl --"),
];

/// Each part is ready for a shell.
#[derive(Clone, Default)]
pub struct Aim {
    pub kubeconfig_variable: Option<String>,
    program: Option<String>,
    flags: Vec<String>,
}

impl Aim {
    /// `before` is the line up to the end of the program's name. Also returns `after` without the flags that it used.
    pub fn parse(before: &str, after: &str) -> (Self, String) {
        let flag = pattern!(
            r#"\s--(?:kube-)?(context|kubeconfig|cluster|server)(?:=|\s+)((?:"[^"]*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;|])+)"#
        );
        let own = after.split(['|', ';']).next().unwrap_or_default();
        let flags = flag
            .captures_iter(own)
            .map(|found| format!("--{} {}", &found[1], value(&found[2], &found[1].to_uppercase())));
        let words: Vec<_> = before.split([' ', '.', '/', '$', '#']).rev().take(3).collect();
        let wrapper = WRAPPERS.iter().find(|wrapper| words.get(1) == Some(&wrapper.0)).map(|wrapper| wrapper.1);
        // As root, kubectl reads another kubeconfig.
        let program = match words.contains(&"sudo") {
            true => Some(format!("sudo {}", wrapper.unwrap_or("kubectl"))),
            false => wrapper.map(String::from),
        };
        let aim = Self { kubeconfig_variable: kubeconfig_variable(before), program, flags: flags.collect() };
        (aim, flag.replace_all(after, "").into_owned())
    }

    /// What to write in place of `kubectl`, unless that will do.
    pub fn invocation(&self) -> Option<String> {
        let variable = self.kubeconfig_variable.iter().map(|path| format!("KUBECONFIG={path}"));
        let program = self.program.clone().unwrap_or_else(|| "kubectl".into());
        Some(variable.chain([program]).chain(self.flags.clone()).collect::<Vec<_>>().join(" "))
            .filter(|whole| whole != "kubectl")
    }
}

pub fn kubeconfig_variable(text: &str) -> Option<String> {
    let assignment = pattern!(r#"\bKUBECONFIG=((?:"[^"]*"|'[^']*'|\$\([^)]*\)|\\.|[^\s;`])+)"#);
    Some(value(&assignment.captures(text.contains("KUBECONFIG=").then_some(text)?)?[1], "KUBECONFIG"))
}

/// The word again, with its variables and its tilde but nothing else that a shell would act on. A variable that is not
/// set stops the command, which would otherwise go to the default cluster.
fn value(written: &str, stand_in: &str) -> String {
    let required = |variable: &str| format!("\"${{{variable}:?}}\"");
    let Some([word]) = shlex::split(written).and_then(|words| <[String; 1]>::try_from(words).ok()) else {
        return required(stand_in);
    };
    if written.starts_with('\'') {
        return argument(word);
    }
    if word.contains("$(") || word.contains(['`', '<']) {
        return required(stand_in);
    }
    let (mut whole, rest) = match word.strip_prefix("~/").filter(|_| written.starts_with('~')) {
        Some(rest) => ("~/".to_owned(), rest),
        None => (String::new(), word.trim_start_matches('-')),
    };
    let (literal, mut done) = (|text: &str| if text.is_empty() { String::new() } else { shell(text) }, 0);
    for found in pattern!(r"\$(?:\{(\w+)\}|(\w+))").captures_iter(rest) {
        let Some((all, variable)) = found.get(0).zip(found.get(1).or(found.get(2))) else { continue };
        whole += &(literal(&rest[done..all.start()]) + &required(variable.as_str()));
        done = all.end();
    }
    Some(whole + &literal(&rest[done..])).filter(|whole| !whole.is_empty()).unwrap_or_else(|| required(stand_in))
}
