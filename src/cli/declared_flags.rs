//! The flags that come from the packs' declarations, such as `--matches` and `--where`.

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::Job;
use crate::declarations::{Declarations, FileFlag};

/// The settings that every command takes.
const GLOBAL_FLAGS: [&str; 5] = ["config", "server", "nats-url", "redis-url", "help"];

/// It cannot be the id of one of the command's own flags.
fn id(name: &str) -> String {
    format!("declared {name}")
}

/// A flag whose name is taken is left out. `--file` and `--input` still reach it.
pub(super) fn add_to(mut command: Command, declarations: &Declarations) -> Command {
    let files = declarations.file_flags();
    let mut flags: Vec<_> = files.iter().map(file_flag).collect();
    for input in declarations.input_flags() {
        let value_name = input.flag_value.as_deref().unwrap_or_default();
        let flag = flag(&input.name, value_name, input.many).help(input.description.to_string());
        flags.push(flag.help_heading("Inputs"));
    }
    for flag in flags {
        let is_global = flag.get_long().is_some_and(|name| GLOBAL_FLAGS.contains(&name));
        let is_taken = command.get_arguments().any(|own| own.get_long() == flag.get_long());
        if !is_global && !is_taken {
            command = command.arg(flag);
        }
    }
    command
}

fn file_flag(file: &FileFlag) -> Arg {
    let value_name = if file.is_shared() { "[ROLE=]PATH" } else { "PATH" };
    let many = file.is_shared() || file.roles[0].many;
    flag(file.name, value_name, many).help(file.help()).help_heading("Files")
}

fn flag(name: &str, value_name: &str, many: bool) -> Arg {
    // Clap wants static names, and the command is built once.
    let keep = |text: String| &*text.leak();
    Arg::new(keep(id(name)))
        .long(keep(name.to_owned()))
        .value_name(keep(value_name.to_owned()))
        .action(if many { ArgAction::Append } else { ArgAction::Set })
}

/// A job with only what these flags gave.
pub(super) fn read(matches: &ArgMatches, declarations: &Declarations) -> Job {
    let values = |name: &str| -> Vec<String> {
        let given = matches.try_get_many::<String>(&id(name)).ok().flatten();
        given.into_iter().flatten().cloned().collect()
    };
    let mut job = Job::default();
    for flag in declarations.file_flags() {
        job.files.extend(values(flag.name).iter().map(|text| flag.file(text)));
    }
    for input in declarations.input_flags() {
        match &values(&input.name)[..] {
            [] => {}
            [only] if !input.many => job = job.input(&*input.name, only.as_str()),
            several => job = job.input(&*input.name, several),
        }
    }
    job
}
