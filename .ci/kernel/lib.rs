#![cfg(test)]
#![allow(unused, reason = "only the solver's tests use these modules here")]

#[path = "../../src/cancel.rs"]
mod cancel;
#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/escape.rs"]
mod escape;
#[path = "../../src/grid/mod.rs"]
mod grid;
#[path = "../../src/names.rs"]
mod names;
#[path = "../../src/prefetch.rs"]
mod prefetch;
#[path = "../../src/random.rs"]
mod random;
#[path = "../../src/solver/mod.rs"]
mod solver;
