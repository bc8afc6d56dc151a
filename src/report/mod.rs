//! Views of a job's [`Summary`](crate::jobs::Summary): for a terminal, a program and a browser.
//!
//! ```
//! use sudomill::jobs::{self, Input, Output, Settings, Task};
//! use sudomill::report;
//!
//! let mut settings = Settings::default();
//! (settings.inputs, settings.output) = (vec![Input::Puzzle(".".repeat(81))], Output::Discard);
//! let summary = jobs::run(&Task::Solve, &settings, &mut ())?;
//! assert!(report::text(&summary).contains("1 multiple"));
//! assert!(report::json(&summary).contains(r#""multiple": 1"#));
//! # Ok::<(), jobs::Error>(())
//! ```

mod json;
mod text;
mod units;

pub use self::json::json;
pub use self::text::text;
