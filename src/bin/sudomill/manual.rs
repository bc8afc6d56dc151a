//! Shell completions and the man page, both made from the definition of the flags.

use std::io::{self, Write};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::args::Cli;

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sudomill", &mut script);
    script
}

/// One page, with a section for each command.
pub fn man_page() -> io::Result<Vec<u8>> {
    let (mut command, mut page) = (Cli::command().disable_help_subcommand(true), Vec::new());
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
