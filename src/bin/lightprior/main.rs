//! The command line and the server.

mod export;
mod fit;
mod interpret;
#[cfg(test)]
mod reference;
mod rehearse;
mod reproduce;
mod serve;
mod simulate;
mod smallest;
mod streams;
mod withdraw;

use std::process::ExitCode;

use clap::Parser;

/// Measure where a person's visual system assumes that light comes from.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Fit priors to trial files, folders or zips
    Fit(fit::Args),
    /// Write trial files of simulated observers
    Simulate(simulate::Args),
    /// Find how many people a study needs, by simulating it and its analysis many times
    Rehearse(rehearse::Args),
    /// Serve the app and collect trials
    Serve(serve::Args),
    /// Write collected trials as trial files
    Export(export::Args),
    /// Erase one participant from the server's database
    Withdraw(withdraw::Args),
    /// Apply the maximum-depth rule, and Bayes, to an image
    Interpret(interpret::Args),
    /// Redraw the figures of Stone, Kerrigan and Porrill (2009) from simulated observers
    Reproduce(reproduce::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Fit(args) => fit::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Rehearse(args) => rehearse::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Export(args) => export::run(args),
        Command::Withdraw(args) => withdraw::run(args),
        Command::Interpret(args) => interpret::run(args),
        Command::Reproduce(args) => reproduce::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
