//! The `playhead` binary: the server, and the commands that talk to it. Only this package knows every service.
//!
//! It is a library too, so that the simulation can start a whole [`Node`].

mod allocator;
mod backup;
mod cli;
mod client;
mod commands;
mod input;
mod output;
mod server;
mod staged;

use std::io::ErrorKind;

use clap::Parser;
pub use server::{Node, Options, Settings};

pub fn main() {
    // A panic's message may quote what was being worked on.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map_or_else(|| "an unknown place".into(), ToString::to_string);
        eprintln!("playhead: internal error at {place}");
    }));
    let succeeded = match run(cli::Cli::parse()) {
        Ok(succeeded) => succeeded,
        // The reader has had enough, as with `| head`.
        Err(error) if error.downcast_ref::<output::Error>().is_some_and(|it| it.0.kind() == ErrorKind::BrokenPipe) => {
            true
        }
        Err(error) => {
            output::complain(&format!("{error:#}"));
            false
        }
    };
    playhead_runtime::exit_now(i32::from(!succeeded))
}

fn run(cli: cli::Cli) -> anyhow::Result<bool> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .thread_stack_size(playhead_runtime::STACK_BYTES)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(cli.command.run());
    // A call to a back end that is down must not hold up the exit.
    runtime.shutdown_background();
    outcome
}
