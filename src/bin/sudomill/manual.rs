//! The help, shell completions and the man page, all made from the definition of the flags.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;

/// The commands by purpose.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Solve and check", &["solve", "verify", "count", "solutions"]),
    ("Rate", &["rate", "explain"]),
    ("Build collections", &["generate", "minimize", "neighbours", "filter", "dedupe", "canon", "convert"]),
    ("Train and test models", &["split", "augment", "score"]),
    ("Tools", &["bench", "completions", "man"]),
];

/// The definition of the command line, with its commands grouped in the help.
pub fn command() -> Command {
    let command = Cli::command();
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (purpose, names) in GROUPS {
        template += &format!("\n{heading}{purpose}:{heading:#}\n");
        for (name, about) in
            names.iter().filter_map(|&name| Some((name, command.find_subcommand(name)?.get_about()?)))
        {
            template += &format!("  {literal}{name:<11}{literal:#}  {about}\n");
        }
    }
    template += &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sudomill", &mut script);
    script
}

/// One page, with a section for each command.
pub fn man_page() -> io::Result<Vec<u8>> {
    let (mut command, mut page) = (command().disable_help_subcommand(true), Vec::new());
    command.build();
    let man = Man::new(command.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    for section in std::iter::once(&command).chain(command.get_subcommands()) {
        page.write_all(help_section(section.clone()).as_bytes())?;
    }
    Ok(page)
}

fn help_section(command: Command) -> String {
    let mut roff = Roff::new();
    let heading =
        if command.has_subcommands() { "DESCRIPTION".into() } else { command.get_name().to_uppercase() };
    roff.control("SH", [heading.as_str()]).control("nf", []);
    for line in command.term_width(72).render_help().to_string().lines() {
        roff.text([roman(line)]);
    }
    roff.control("fi", []).render()
}
