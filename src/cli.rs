//! The commands and their names.

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{commands::*, server};

/// A replay store for browser session evidence.
#[derive(Parser)]
#[command(version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the server
    Serve(server::Options),
    /// Run the server with a sample recording, and print a link that opens it
    Demo(server::Options),
    /// Upload Recording, rrweb, PostHog, Sentry, HAR or Playwright trace files, and wait until they are indexed
    Import(import::Import),
    /// List recordings, newest first
    List(list::List),
    /// Find recordings by text, time, URL, subject, tag, error group, status or signal
    Search(search::Search),
    /// List, show or flush visitors' sessions
    Session(session::Sessions),
    /// Show or set how the project's sites are recorded
    Recorder(recorder::Recorder),
    /// Print a recording's events
    Events(events::Events),
    /// Run a read-only SQL query, or a shell for them
    Sql(sql::Sql),
    /// Write a recording's evidence folder
    Export(export::Export),
    /// Save a thread with all its evidence as a signed tar.gz
    Bundle(bundle::Bundle),
    /// Save a recording or a run as a sanitized Playwright trace
    Trace(trace::Trace),
    /// Check an evidence folder, a bundle or a receipt; needs no server
    Verify(verify::Verify),
    /// Print the key that checks this server's bundles and receipts
    PublicKey(public_key::PublicKey),
    /// List, show or answer threads
    Thread(thread::Thread),
    /// Add, list, save, approve or reject images and videos
    Media(media::Media),
    /// List or save all that a project has of a person, for an access request
    Subject(subject::Subject),
    /// Erase a recording, a thread, a session, a subject or a project; this cannot be undone
    Delete(delete::Delete),
    /// List erasures, or show one and its receipt
    Erasure(erasure::Erasure),
    /// Show or set how long the project keeps what
    Retention(retention::Retention),
    /// Place, list or release legal holds
    Hold(hold::Hold),
    /// Show who read, exported, approved, held or erased what
    Audit(audit::Audit),
    /// Serve the MCP tools on standard input and output
    Mcp(mcp::Mcp),
    /// Print files with their secrets removed; needs no server
    Redact(redact::Redact),
    /// Show, set, test or apply a project's redaction policy
    Policy(policy::Policy),
    /// Make the Parquet files again from the log, and name what the log no longer holds
    Reindex(reindex::Reindex),
    /// Send rejected recordings through the pipeline again
    Retry(retry::Retry),
    /// Show or set how much a project may upload and store
    Quota(quota::Quota),
    /// Check a deployment's back ends, and its catalog against its objects
    Doctor(doctor::Doctor),
    /// Copy the embedded back ends to a folder
    Backup(backup::Backup),
    /// Put a backup into a data folder
    Restore(restore::Restore),
    /// Make, copy, rotate or retire the master keys
    MasterKeys(master_keys::MasterKeys),
    /// Run a scheduler or an executor for large SQL queries
    Ballista(ballista::Ballista),
    /// Run a server's SQL queries; the server starts it
    #[command(hide = true)]
    SqlWorker,
    /// Make, list or revoke keys
    Key(key::Key),
    /// Upload a build's source maps and assets, or list or delete releases
    Release(release::Release),
    /// Add, list, test or remove webhooks
    Webhook(webhook::Webhook),
    /// Make or list projects, or set their origins
    Project(project::Project),
    /// Call any operation with JSON
    Call(call::Call),
}

impl Command {
    /// Whether the command succeeded. One that did not has said why.
    pub(crate) async fn run(self) -> Result<bool> {
        match self {
            Self::Serve(options) => server::serve(options, async |_| Ok(())).await.map(|()| true),
            Self::Demo(options) => server::serve(options, demo::load).await.map(|()| true),
            Self::Import(command) => command.run().await,
            Self::List(command) => command.run().await.map(|()| true),
            Self::Events(command) => command.run().await.map(|()| true),
            Self::Search(command) => command.run().await.map(|()| true),
            Self::Session(command) => command.run().await.map(|()| true),
            Self::Recorder(command) => command.run().await.map(|()| true),
            Self::Sql(command) => command.run().await,
            Self::Reindex(command) => command.run().await,
            Self::Export(command) => command.run().await.map(|()| true),
            Self::Audit(command) => command.run().await.map(|()| true),
            Self::Bundle(command) => command.run().await.map(|()| true),
            Self::Delete(command) => command.run().await.map(|()| true),
            Self::Erasure(command) => command.run().await.map(|()| true),
            Self::Hold(command) => command.run().await.map(|()| true),
            Self::Mcp(command) => command.run().await.map(|()| true),
            Self::Media(command) => command.run().await.map(|()| true),
            Self::PublicKey(command) => command.run().await.map(|()| true),
            Self::Retention(command) => command.run().await.map(|()| true),
            Self::Subject(command) => command.run().await.map(|()| true),
            Self::Thread(command) => command.run().await.map(|()| true),
            Self::Trace(command) => command.run().await.map(|()| true),
            Self::Verify(command) => command.run(),
            Self::Redact(command) => command.run().await,
            Self::Policy(command) => command.run().await,
            Self::Retry(command) => command.run().await,
            Self::Doctor(command) => command.run().await,
            Self::Quota(command) => command.run().await.map(|()| true),
            Self::Backup(command) => command.run().await.map(|()| true),
            Self::Restore(command) => command.run().await.map(|()| true),
            Self::MasterKeys(command) => command.run().await.map(|()| true),
            Self::Ballista(command) => command.run().await.map(|()| true),
            Self::SqlWorker => server::sql_worker::run().await.map(|()| true),
            Self::Key(command) => command.run().await.map(|()| true),
            Self::Release(command) => command.run().await,
            Self::Webhook(command) => command.run().await.map(|()| true),
            Self::Project(command) => command.run().await.map(|()| true),
            Self::Call(command) => command.run().await.map(|()| true),
        }
    }
}

#[cfg(test)]
#[test]
fn the_arguments_do_not_clash() {
    <Cli as clap::CommandFactory>::command().debug_assert();
}
