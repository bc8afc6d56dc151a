//! The `sudomill` command, run as a user runs it. Each test has a scratch folder of its own.
#![cfg(all(unix, feature = "cli"))]

mod columns;
mod commands;
mod damage;
mod encodings;
mod layouts;
mod limits;
mod outputs;
mod processes;
mod samples;
mod sizes;
mod solve;
mod support;
mod text_safety;
