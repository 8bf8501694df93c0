//! Tests of the `playhead` binary from outside. They share one executable, because each link is slow.

mod access;
mod bad_input;
mod commands;
mod durability;
mod evidence;
mod harness;
mod layout;
mod old_formats;
mod policies;
mod reads;
mod samples;
mod startup;
mod stored;
