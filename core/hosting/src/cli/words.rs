//! Lets flags stand on either side of the command.
//!
//! clap takes a command's own flags only after the command, and forgets `--property A=1` before it once there is another
//! `--property` after it. Moving the command to the front settles both.

use std::ffi::OsString;

use clap::{Arg, Command};

pub struct Words {
    command: Option<OsString>,
    others: Vec<OsString>,
    /// Then the help is shown whatever else is wrong.
    pub asks_for_help: bool,
}

impl Words {
    pub fn arrange(mut words: Vec<OsString>, grammar: &Command) -> Words {
        let mut command_at = None;
        let mut asks_for_help = false;
        let mut asks_for_version = false;
        let mut at = 0;
        while let Some(word) = words.get(at) {
            match word.to_string_lossy().as_ref() {
                "--" => {
                    if command_at.is_none() && at + 1 < words.len() {
                        command_at = Some(at + 1);
                    }
                    break;
                }
                "-h" | "--help" => asks_for_help = true,
                "-V" | "--version" => asks_for_version = true,
                flag if flag.starts_with('-') => {
                    if takes_value(flag, grammar) {
                        at += 1;
                    }
                }
                _ => command_at = command_at.or(Some(at)),
            }
            at += 1;
        }
        if asks_for_version && !asks_for_help {
            return Words { command: None, others: vec!["--version".into()], asks_for_help };
        }
        let command = match command_at {
            // What follows `help` names a command, and no flag may come between them.
            Some(at) if words[at] == "help" => return Words { command: None, others: words, asks_for_help: true },
            // `--help call` asks for the help of the whole program.
            Some(_) if asks_for_help => None,
            Some(at) => Some(words.remove(at)),
            None => None,
        };
        Words { command, others: words, asks_for_help }
    }

    pub fn add_flags(&mut self, flags: Vec<OsString>) {
        self.others.splice(..0, flags);
    }

    /// With the program's name first, as clap wants them.
    pub fn to_vec(&self) -> Vec<OsString> {
        let mut words = vec![OsString::from("sharpscope")];
        words.extend(self.command.clone());
        words.extend(self.others.iter().cloned());
        words
    }
}

/// Whether the next word is this flag's value. It is not for `--flag=value` and `-pvalue`, which name no flag as they stand.
fn takes_value(word: &str, grammar: &Command) -> bool {
    let is_named = |flag: &Arg| match word.strip_prefix("--") {
        Some(name) => flag.get_long() == Some(name) || flag.get_all_aliases().is_some_and(|all| all.contains(&name)),
        None => flag.get_short().is_some_and(|letter| word.chars().eq(['-', letter])),
    };
    let mut flags = grammar.get_arguments().chain(grammar.get_subcommands().flat_map(Command::get_arguments));
    flags.any(|flag| is_named(flag) && flag.get_action().takes_values())
}
