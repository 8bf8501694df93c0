mod build;
mod flags;
mod nesting;
mod page;
mod policy;
mod properties;
mod runs;
mod text;
